"""Waiting on the store for a job that a worker does."""

import logging
import time

from core.errors import Unavailable
from infra.queue.sending import has_workers
from infra.queue.task import Queue
from infra.settings import settings

log = logging.getLogger(__name__)

REMIND_SECONDS = 5
ABSENCE_SECONDS = 20  # long enough for a worker to start, or to restart


class Patience:
    def __init__(self, queue: Queue) -> None:
        self._queue = queue
        self._started = self._reminded = self._seen = time.monotonic()
        self._warned = False

    def wait(self, *, taken_up: bool) -> bool:
        """Pause, and say whether the workers should be reminded. Raises if none has been there lately."""
        time.sleep(min(0.02 + (time.monotonic() - self._started) / 10, 0.5))
        if not has_workers() or time.monotonic() - self._reminded < REMIND_SECONDS:
            return False
        absence = None if taken_up else self._absence()
        self._reminded = time.monotonic()
        if absence is None:
            self._seen = self._reminded
        elif self._reminded - self._seen > ABSENCE_SECONDS:
            raise Unavailable(f"{absence}. The job is recorded in {settings().store} and waits for one")
        if not (taken_up or absence or self._warned) and self._reminded - self._started > ABSENCE_SECONDS:
            self._warned = True
            log.warning(
                "No worker has taken the job yet. Are they busy, or is their store not %s?", settings().store
            )
        return True

    def _absence(self) -> str | None:
        from infra.queue.broker import is_served

        try:
            return None if is_served(self._queue) else f"no {self._queue} worker is running"
        except Unavailable as error:
            return f"no {self._queue} worker is within reach ({error})"
