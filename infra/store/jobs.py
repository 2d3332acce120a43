"""Long work, recorded in the store: what is wanted, who holds it, and how it ended."""

import time
from collections.abc import Callable
from typing import Any, Literal

from pydantic import ValidationError

from core.errors import MakereadyError, Unavailable
from core.values import Value
from infra.store.objects import ObjectStore, until_unopposed
from infra.store.versioned import Record

MAX_ATTEMPTS = 3
_JOBS_REMEMBERED = 20


class Stage(Value):
    stage: str
    done: int
    total: int


class Job(Record):
    id: str
    kind: str
    options: dict[str, Any]
    requests: tuple[str, ...]  # all who asked for it: asking while it is open joins it
    state: Literal["queued", "running", "done", "failed"] = "queued"
    attempts: int = 0
    holder: str | None = None
    lease_until: float = 0
    progress: Stage | None = None
    created_at: float
    finished_at: float | None = None
    reply: dict[str, Any] | None = None  # its result, or an error object

    @property
    def open(self) -> bool:
        return self.state in ("queued", "running")

    @property
    def unattended(self) -> bool:
        return self.open and self.lease_until <= time.time()

    def ended(self, reply: dict[str, Any]) -> "Job":
        state = "failed" if "error" in reply else "done"
        return self.but(state=state, reply=reply, finished_at=time.time(), holder=None, progress=None)

    def as_json(self) -> dict[str, Any]:
        return self.model_dump(mode="json", exclude={"requests", "holder", "lease_until"})


class _Jobs(Value):
    jobs: tuple[Job, ...] = ()  # oldest first; only the last can be open


class JobBoard:
    """A catalogue's jobs, one object for each kind."""

    def __init__(self, store: ObjectStore, prefix: str) -> None:
        self._store, self._folder = store, f"{prefix}jobs/"

    def all(self) -> list[Job]:
        kinds = (
            item.key.removeprefix(self._folder).removesuffix(".json")
            for item in self._store.scan(self._folder)
        )
        return [job for kind in kinds for job in self.of_kind(kind)]

    def of_kind(self, kind: str) -> tuple[Job, ...]:
        return self._read(kind)[0]

    def latest(self) -> dict[str, Job]:
        return {job.kind: job for job in self.all()}

    def want(self, kind: str, request: str, options: dict[str, Any]) -> Job:
        """The job that answers this request: one that already does, the open one, or a new one."""

        def change(jobs: tuple[Job, ...]) -> tuple[Job, ...]:
            if any(request in job.requests for job in jobs):
                return jobs
            if jobs and (last := jobs[-1]).open:
                if last.options == options:
                    return (*jobs[:-1], last.but(requests=(*last.requests, request)))
                if not last.unattended:
                    raise Unavailable(f"a {kind} job with other options is running; try again when it ends")
                jobs = (*jobs[:-1], last.ended(MakereadyError("a later request replaced it").reply()))
            new = Job(id=request, kind=kind, options=options, requests=(request,), created_at=time.time())
            return (*jobs, new)[-_JOBS_REMEMBERED:]

        return next(job for job in self._update(kind, change) if request in job.requests)

    def claim(self, job: Job, holder: str, seconds: float) -> Job:
        """Take the job if nobody holds it. Attempts are counted here, where a crash cannot forget them."""

        def change(job: Job) -> Job:
            if not job.unattended:
                return job
            if job.attempts >= MAX_ATTEMPTS:
                where = f", last while {job.progress.stage.lower()}" if job.progress else ""
                cause = f"its worker was killed, ran out of memory or lost the store each time{where}"
                return job.ended(MakereadyError(f"gave up after {job.attempts} attempts: {cause}").reply())
            until = time.time() + seconds
            return job.but(state="running", holder=holder, lease_until=until, attempts=job.attempts + 1)

        return self._change(job, change)

    def as_holder(self, job: Job, holder: str, change: Callable[[Job], Job]) -> Job:
        """Change the job, unless someone else has taken it over."""
        return self._change(job, lambda job: change(job) if job.holder == holder else job)

    def _change(self, job: Job, change: Callable[[Job], Job]) -> Job:
        jobs = self._update(job.kind, lambda jobs: tuple(change(j) if j.id == job.id else j for j in jobs))
        return next(
            (j for j in jobs if j.id == job.id), job.ended(MakereadyError("its record was lost").reply())
        )

    def _update(self, kind: str, change: Callable[[tuple[Job, ...]], tuple[Job, ...]]) -> tuple[Job, ...]:
        def attempt() -> tuple[Job, ...]:
            before, tag = self._read(kind)
            if (after := change(before)) != before:
                self._store.swap(
                    f"{self._folder}{kind}.json", _Jobs(jobs=after).model_dump_json().encode(), tag
                )
            return after

        return until_unopposed(attempt)

    def _read(self, kind: str) -> tuple[tuple[Job, ...], str | None]:
        stored = self._store.get(f"{self._folder}{kind}.json")
        if stored is None:
            return (), None
        try:
            return _Jobs.model_validate_json(stored.data).jobs, stored.tag
        except ValidationError:  # only bookkeeping, and it must not bar every later job
            return (), stored.tag
