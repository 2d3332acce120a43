"""Tasks as a worker serves them: one JSON object in and one out, errors included."""

import json
import logging
import time
from functools import partial
from typing import Any

from celery import Celery
from celery.exceptions import Ignore
from kombu import serialization

from core.errors import InvalidInput, MakereadyError, TooLarge
from infra.metrics import observe_task
from infra.queue.task import TASKS, Deferred, Reply, Task, task_id

log = logging.getLogger(__name__)


def serve_tasks(app: Celery, max_bytes: int) -> None:
    """Register every task imported so far, and refuse messages over a size without decoding them."""
    serialization.register("makeready", None, partial(_decode, max_bytes), "application/json", "utf-8")
    for task in TASKS.values():
        _register(app, task)


def _register(app: Celery, task: Task[Any]) -> None:
    @app.task(name=task.name, bind=True, ignore_result=not task.replies, shared=False, typing=False)
    def serve(celery_task: Any, /, *args: Any, **kwargs: Any) -> Reply:
        token, started = task_id.set(celery_task.request.id), time.perf_counter()
        try:
            reply = _reply(task, args, kwargs)
        except Deferred:
            raise Ignore from None
        finally:
            task_id.reset(token)
        observe_task(
            task.name, time.perf_counter() - started, reply["error"]["code"] if "error" in reply else None
        )
        return reply


def _reply(task: Task[Any], args: tuple[Any, ...], kwargs: dict[str, Any]) -> Reply:
    try:
        if kwargs or len(args) > 1:
            raise InvalidInput(f"{task.name} takes one JSON object, as its only positional argument")
        if args and isinstance(args[0], MakereadyError):
            raise args[0]
        return task(task.argument.parse(args[0] if args else {}))
    except MakereadyError as error:
        log.log(
            logging.DEBUG if isinstance(error, InvalidInput) else logging.WARNING, "%s: %s", task.name, error
        )
        return error.reply()
    except Deferred:
        raise
    except Exception:
        log.exception("%s failed", task.name)
        return MakereadyError(
            f"{task.name} failed; the worker's log has the cause under {task_id.get()}"
        ).reply()


def _decode(max_bytes: int, body: str | bytes) -> Any:
    """kombu's own decoder takes `__type__` keys for instructions, and drops a message that it cannot read.

    Ours hands the task its error in place of an argument, so that the sender gets a reply.
    """
    if len(body) > max_bytes:
        return [[TooLarge(f"the message is larger than {max_bytes >> 20} MB")], {}, {}]
    try:
        return json.loads(body)
    except (ValueError, RecursionError):
        return [[InvalidInput("the message is not JSON, or is nested too deeply")], {}, {}]
