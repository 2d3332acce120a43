"""What a worker logs of its messages: each change and job, and never a message's contents."""

import logging
from collections.abc import Mapping
from typing import Any

from celery import signals
from celery.worker.consumer import consumer

from core.catalogue.settings import DEFAULT_CATALOGUE
from infra.queue.task import TASKS, Queue
from workers.health import PROBE

log = logging.getLogger(__name__)

_QUOTING = {
    getattr(consumer, name): cause
    for name, cause in {
        "UNKNOWN_FORMAT": "is not a task",
        "UNKNOWN_TASK_ERROR": "names a task that this worker does not have",
        "INVALID_TASK_ERROR": "is not a valid task",
        "MESSAGE_DECODE_ERROR": "is not JSON",
    }.items()
}


def log_tasks(queue: Queue) -> None:
    logging.getLogger(consumer.__name__).addFilter(_without_contents)
    # Chores run every second, and requests far more often: they have metrics instead.
    changes = {
        task.name
        for task in TASKS.values()
        if task.queue == queue and task.replies and not task.name.startswith(("makeready.recommend", PROBE))
    }

    def ended(task: Any, task_id: str, args: Any, retval: Any, **_: Any) -> None:
        if task.name in changes and isinstance(retval, Mapping):
            log.info(task.name, extra={"fields": {"task_id": task_id, **_outcome(args, retval)}})

    if changes:  # even a receiver that does nothing would cost every request some time
        signals.task_postrun.connect(ended, weak=False)


def _outcome(args: Any, reply: Mapping[str, Any]) -> dict[str, Any]:
    if "error" in reply:
        return {"error": reply["error"]["code"]}
    numbers = {name: value for name, value in reply.items() if isinstance(value, int)}
    return {"catalogue": (args[0] if args else {}).get("catalogue", DEFAULT_CATALOGUE), "reply": numbers}


def _without_contents(record: logging.LogRecord) -> bool:
    """Celery quotes in full a message that it cannot handle, and that may be an unpublished story."""
    if cause := _QUOTING.get(str(record.msg)):
        error = record.exc_info[1] if record.exc_info else None
        name = f" ({error})" if isinstance(error, KeyError) else ""
        record.msg, record.args, record.exc_info = f"dropped a message that {cause}{name}", (), None
    return True
