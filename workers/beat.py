"""Keeping the schedule. It has no state to lose: every periodic job asks the store what is owed."""

import logging
import signal
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

from beat_schedule import SCHEDULE
from core.errors import Unavailable
from infra.logs import log_as
from infra.queue.chore import Nothing
from infra.queue.lease import shutting_down
from infra.queue.sending import backlog, in_background, send

log = logging.getLogger(__name__)

_MOST_WAITING = 200  # while the workers are away, more reminders would only pile up


def run_beat() -> None:
    """Until a signal comes."""
    from infra.queue.app import broker_url  # Celery is slow to import, and a server may need none

    broker_url()  # with none, this process would do the jobs itself
    log_as("beat")
    stopped = threading.Event()
    for stop in (signal.SIGINT, signal.SIGTERM):
        signal.signal(stop, lambda *_: stopped.set())
    log.info("ready")
    keep_schedule(stopped)


def keep_schedule(stopped: threading.Event) -> None:
    due = dict.fromkeys(SCHEDULE, time.monotonic())
    while not stopped.wait(max(0, min(due.values()) - time.monotonic())):
        task = min(due, key=due.__getitem__)
        due[task] = time.monotonic() + SCHEDULE[task]
        try:
            if backlog(task.queue) < _MOST_WAITING:
                send(task, Nothing())
        except Unavailable as error:
            log.warning("%s was not sent: %s", task.name, error)


@contextmanager
def doing_the_chores() -> Iterator[None]:
    """For a server with no broker: be the beat and the workers too, on threads of this process."""
    stopped = threading.Event()
    beat = threading.Thread(target=keep_schedule, args=(stopped,), name="beat", daemon=True)
    try:
        with in_background():
            beat.start()
            try:
                yield
            finally:
                stopped.set()
                beat.join()
                shutting_down.set()  # long jobs hand themselves back, so that the threads can end
    finally:
        shutting_down.clear()
