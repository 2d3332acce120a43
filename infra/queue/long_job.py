"""Long work as a task: held by one worker at a time, resumed after a crash, given up after a few."""

import logging
import threading
import time
import uuid
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

from core.catalogue.settings import Addressed
from core.errors import InvalidInput, MakereadyError, NotFound, Unavailable
from core.progress import Progress, unreported
from infra.catalogue.catalogue import Catalogue, open_catalogue
from infra.queue.lease import Interrupted, Lease
from infra.queue.sending import has_workers, hint
from infra.queue.task import Deferred, Queue, Reply, request_id, task, unless_failed
from infra.queue.waiting import Patience
from infra.settings import settings
from infra.store.jobs import Job
from infra.store.objects import CATALOGUES

log = logging.getLogger(__name__)
J = TypeVar("J", bound=Addressed)

LONG_JOBS: dict[str, "LongJob[Any]"] = {}


@dataclass(frozen=True)
class Run:
    """One attempt at a job. `progress` raises when the attempt should stop."""

    id: str
    catalogue: Catalogue
    progress: Progress


class LongJob(Generic[J]):
    def __init__(
        self,
        kind: str,
        queue: Queue,
        argument: type[J],
        work: Callable[[Run, J], Reply],
        needs_templates: bool,
    ) -> None:
        self.kind, self._work, self._needs_templates = kind, work, needs_templates
        self.task = task(f"makeready.{kind}", queue, argument)(self._serve)
        self._running: dict[str, threading.Lock] = {}
        LONG_JOBS[kind] = self

    def start(self, argument: J, id: str | None = None) -> Job:
        """Record the job in the store and send word of it."""
        job = self._want(argument, id or str(uuid.uuid4()))
        self.remind(argument.catalogue, job)
        return job

    def remind(self, catalogue: str, job: Job) -> None:
        if job.unattended:
            hint(self.task, self._argument(catalogue, job), id=job.id)

    def run(self, argument: J, progress: Progress = unreported) -> Reply:
        """See the job through, here or on a worker, and return its result or raise its error."""
        catalogue, request = open_catalogue(argument.catalogue), str(uuid.uuid4())
        job = self.start(argument, request) if has_workers() else self._want(argument, request)
        patience = Patience(self.task.queue)
        while True:
            job = self._want(argument, request) if has_workers() else self._attend(catalogue, job, progress)
            if job.reply is not None:
                return unless_failed(job.reply)
            if job.progress:
                progress(job.progress.stage, job.progress.done, job.progress.total)
            if patience.wait(taken_up=not job.unattended):
                self.remind(catalogue.name, job)

    def _want(self, argument: J, request: str) -> Job:
        options = argument.model_dump(mode="json", exclude={"catalogue"}, exclude_defaults=True)
        catalogue = open_catalogue(argument.catalogue)
        # Refused here, so that a mistyped name does not become a catalogue by having a job.
        if self._needs_templates and catalogue.read().space is None:
            raise InvalidInput(f"the catalogue {catalogue.name!r} has no templates; import some first")
        if not self._needs_templates and catalogue.name not in catalogue.store.folders(CATALOGUES):
            raise NotFound(f"there is no catalogue {catalogue.name!r}")
        return catalogue.jobs.want(self.kind, request, options)

    def _argument(self, catalogue: str, job: Job) -> J:
        return self.task.argument.parse(job.options | {"catalogue": catalogue})

    def _serve(self, argument: J) -> Reply:
        job = self._want(argument, request_id())
        try:
            job = self._attend(open_catalogue(argument.catalogue), job, unreported)
        except (Unavailable, Interrupted) as error:
            log.warning("%s will be taken up again: %s", self.kind, error)
        if job.reply is None:
            raise Deferred
        if has_workers():
            from infra.queue.broker import reply_to

            with suppress(Unavailable):  # they can ask again, or read `status`
                for request in set(job.requests) - {request_id()}:
                    reply_to(request, job.reply)
        return job.reply

    def _attend(self, catalogue: Catalogue, job: Job, progress: Progress) -> Job:
        """Do the job unless it is held or finished, and return it as it then stands."""
        # A lease can lapse while a long call holds the interpreter; never take over from ourselves.
        running = self._running.setdefault(catalogue.name, threading.Lock())
        if not running.acquire(blocking=False):
            return job
        try:
            holder = uuid.uuid4().hex
            job = catalogue.jobs.claim(job, holder, settings().lease_seconds)
            if job.holder != holder:
                return job
            with Lease(catalogue.jobs, job, holder, progress) as lease:
                reply = dict(self._attempt(Run(job.id, catalogue, lease.progress), job))
            return catalogue.jobs.as_holder(job, holder, lambda job: job.ended(reply))
        finally:
            running.release()

    def _attempt(self, run: Run, job: Job) -> Reply:
        started = time.monotonic()
        log.info("%s of %s begins (attempt %d)", self.kind, run.catalogue.name, job.attempts)
        try:
            return self._work(run, self._argument(run.catalogue.name, job))
        except (Unavailable, Interrupted):
            raise
        except MakereadyError as error:
            return error.reply()
        except Exception as error:
            log.exception("%s failed", self.kind)
            return MakereadyError(f"{self.kind} failed: {type(error).__name__}: {error}").reply()
        finally:
            log.info("%s of %s ends after %.1f s", self.kind, run.catalogue.name, time.monotonic() - started)


def long_job(
    kind: str, queue: Queue, argument: type[J], *, needs_templates: bool = False
) -> Callable[[Callable[[Run, J], Reply]], LongJob[J]]:
    return lambda work: LongJob(kind, queue, argument, work, needs_templates)
