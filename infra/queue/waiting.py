"""Waiting on the store for work that someone else does."""

import time

from core.errors import Unavailable
from infra.queue.sending import has_workers
from infra.queue.task import Queue
from infra.settings import settings

REMIND_SECONDS = 5
ABSENCE_SECONDS = 20  # long enough for a worker to start, or to restart


class Patience:
    def __init__(self) -> None:
        self._started = self._reminded = self._seen = time.monotonic()

    def wait(self, queue: Queue) -> bool:
        """Pause, and say whether the workers should be reminded. Raises if none has served `queue` lately."""
        time.sleep(min(0.02 + (time.monotonic() - self._started) / 10, 0.5))
        if not has_workers() or time.monotonic() - self._reminded < REMIND_SECONDS:
            return False
        absence = _absence(queue)
        self._reminded = time.monotonic()
        if absence is None:
            self._seen = self._reminded
        elif self._reminded - self._seen > ABSENCE_SECONDS:
            raise Unavailable(f"{absence}. The work is recorded in {settings().store} and waits for one")
        return True


def _absence(queue: Queue) -> str | None:
    from infra.queue.broker import is_served

    try:
        return None if is_served(queue) else f"no {queue} worker is running"
    except Unavailable as error:
        return f"no {queue} worker is within reach ({error})"
