"""Holding a job: a heartbeat renews the lease and carries the job's progress to the store."""

import logging
import threading
import time
from contextlib import suppress
from types import TracebackType
from typing import Self

from core.errors import MakereadyError, Unavailable
from core.progress import Progress
from infra.settings import settings
from infra.store.jobs import Job, JobBoard, Stage

log = logging.getLogger(__name__)

shutting_down = threading.Event()


class Interrupted(Exception):
    """The attempt must stop: the process is shutting down, or another has taken the job over."""


class Lease:
    def __init__(self, board: JobBoard, job: Job, holder: str, watcher: Progress) -> None:
        self._board, self._job, self._holder, self._watcher = board, job, holder, watcher
        self._stage = job.progress
        self._ended, self._lost = threading.Event(), threading.Event()
        self._heart = threading.Thread(target=self._beat, name="lease", daemon=True)

    def progress(self, stage: str, done: int, total: int) -> None:
        if shutting_down.is_set() or self._lost.is_set():
            raise Interrupted("another worker took it over" if self._lost.is_set() else "shutting down")
        self._stage = Stage(stage=stage, done=done, total=total)
        self._watcher(stage, done, total)

    def __enter__(self) -> Self:
        self._heart.start()
        return self

    def __exit__(self, kind: type[BaseException] | None, *_: BaseException | TracebackType | None) -> None:
        self._ended.set()
        self._heart.join()
        with suppress(Unavailable):
            if kind is Interrupted:  # handed back in good order, so it costs no attempt
                self._change(state="queued", holder=None, lease_until=0.0, attempts=self._job.attempts - 1)
            elif kind is KeyboardInterrupt:  # ended, or the next server would take it up unasked
                stopped = MakereadyError("it was stopped with Ctrl-C").reply()
                self._board.as_holder(self._job, self._holder, lambda job: job.ended(dict(stopped)))

    def _beat(self) -> None:
        seconds = settings().lease_seconds
        while not self._ended.wait(min(seconds / 4, 1)):
            try:
                if (
                    self._change(lease_until=time.time() + seconds, progress=self._stage).holder
                    != self._holder
                ):
                    self._lost.set()
            except Unavailable as error:
                log.warning("cannot renew the lease on %s: %s", self._job.kind, error)

    def _change(self, **fields: object) -> Job:
        return self._board.as_holder(self._job, self._holder, lambda job: job.but(**fields))
