"""Having a task done: by a worker if there is a broker, and otherwise in this process."""

import logging
import threading
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress

from core.errors import MakereadyError, Unavailable
from infra.queue.task import A, Deferred, Queue, Task
from infra.settings import settings

log = logging.getLogger(__name__)
_background: list[ThreadPoolExecutor] = []
_soon: dict[str, threading.Lock] = {}
_SOON_SECONDS = 2


def has_workers() -> bool:
    return settings().broker_url is not None


def send(task: Task[A], argument: A, *, id: str | None = None) -> None:
    """Ask for a task to be run, without waiting for a worker's reply."""
    if has_workers():
        from infra.queue.broker import post  # Celery is slow to import

        post(task.name, task.queue, argument.model_dump(mode="json", exclude_defaults=True), id)
    elif _background:
        _background[-1].submit(_run_unwatched, task, argument, id)
    else:
        with suppress(Deferred):
            task.run_as(id, argument)


def hint(task: Task[A], argument: A, *, id: str | None = None) -> None:
    """Send word of work that the store already records: if the word is lost, a sweep finds the work."""
    try:
        send(task, argument, id=id)
    except Unavailable as error:
        log.warning("%s waits for the next sweep: %s", task.name, error)


def hint_soon(task: Task[A], argument: A) -> None:
    """A hint that waits a moment, so that a stream of events sends few."""
    if not has_workers() and not _background:
        hint(task, argument)
    elif (pending := _soon.setdefault(task.name, threading.Lock())).acquire(blocking=False):

        def now() -> None:
            pending.release()
            hint(task, argument)

        timer = threading.Timer(_SOON_SECONDS, now)
        timer.daemon = True
        timer.start()


def backlog(queue: Queue) -> int:
    if not has_workers():
        return 0
    from infra.queue.broker import depth

    return depth(queue)


def is_idle(queue: Queue) -> bool:
    """Whether no message waits there. Until then, sending hints again would only pile them up."""
    try:
        return backlog(queue) == 0
    except Unavailable:
        return False


@contextmanager
def in_background() -> Iterator[None]:
    """For a server with no broker: what it sends runs on threads of its own."""
    with ThreadPoolExecutor(16, "task") as pool:
        _background.append(pool)
        try:
            yield
        finally:
            _background.remove(pool)
            pool.shutdown(cancel_futures=True)


def _run_unwatched(task: Task[A], argument: A, id: str | None) -> None:
    try:
        with suppress(Deferred):
            task.run_as(id, argument)
    except Exception as error:
        log.error("%s failed: %s", task.name, error, exc_info=not isinstance(error, MakereadyError))
