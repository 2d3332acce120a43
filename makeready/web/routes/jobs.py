"""Long work: starting it, and following it."""

from typing import Any, Literal
from urllib.parse import urlencode

from starlette.responses import Response
from typing_extensions import TypedDict

from core.catalogue.settings import DEFAULT_CATALOGUE, Addressed
from core.errors import NotFound, Unavailable
from core.values import Name
from infra.catalogue.catalogue import all_catalogues, open_catalogue
from infra.queue.long_job import LONG_JOBS, LongJob
from infra.queue.task import Reply
from infra.store.jobs import Stage
from makeready.web.failures import Busy
from makeready.web.router import Router, json_response
from tasks.models import Rollback, Train

router = Router(tags=["Jobs"])


class NewJob(Train, Rollback):
    """`steps` and `seed` are for `train`, and `model` is for `rollback`."""

    kind: Literal["train", "recluster", "rollback", "repair"]


class OneJob(Addressed):
    id: Name


class JobState(TypedDict):
    """`reply` is the job's result once it is done, or an error object if it failed."""

    id: str
    kind: str
    options: dict[str, Any]
    state: Literal["queued", "running", "done", "failed"]
    attempts: int
    progress: Stage | None
    created_at: float
    finished_at: float | None
    reply: dict[str, Any] | None


@router.serves("POST", "/v1/jobs", NewJob, {202: JobState})
def start_job(request: NewJob) -> Response:
    """Start a job, or join the same one if it is under way. `Location` says where to follow it."""
    return started(LONG_JOBS[request.kind], request.model_dump(exclude={"kind"}, exclude_defaults=True))


def started(kind: LongJob[Any], fields: dict[str, Any]) -> Response:
    argument = kind.task.argument.parse(fields)
    catalogue = open_catalogue(argument.catalogue)
    try:
        job = kind.start(argument)
    except Unavailable as error:
        if any(other.open for other in catalogue.jobs.of_kind(kind.kind)):
            raise Busy(str(error)) from None
        raise
    query = "" if catalogue.name == DEFAULT_CATALOGUE else f"?{urlencode({'catalogue': catalogue.name})}"
    return json_response(job.as_json(), 202, {"location": f"/v1/jobs/{job.id}{query}"})


@router.serves("GET", "/v1/jobs/{id}", OneJob, {200: JobState})
def job_state(request: OneJob) -> Reply:
    """A job's state and progress. Unless a catalogue is named, each is searched."""
    named = "catalogue" in request.model_fields_set
    for catalogue in [open_catalogue(request.catalogue)] if named else all_catalogues():
        for job in catalogue.jobs.all():
            if request.id in job.requests:
                return job.as_json()
    raise NotFound(f"no job {request.id!r} is remembered")
