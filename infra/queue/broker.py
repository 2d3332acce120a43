"""What this process says to Redis, and asks of it."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, cast

from kombu import uuid
from kombu.exceptions import KombuError
from redis import RedisError

from core.errors import Unavailable
from infra.queue.app import broker, caller
from infra.queue.task import Queue, Reply


def post(name: str, queue: str, payload: dict[str, Any], id: str | None) -> None:
    app = caller()
    with _reached(), app.connection_for_write() as connection:
        connection.ensure_connection(max_retries=0)
        # Subscribing to the reply would leak: nobody here waits for one.
        message = app.amqp.as_task_v2(id or uuid(), name, (payload,), argsrepr="(…)")
        app.amqp.send_task_message(app.amqp.Producer(connection), name, message, queue=queue)


def reply_to(request: str, reply: Reply) -> None:
    with _reached():
        caller().backend.store_result(request, reply, "SUCCESS")


def depth(queue: Queue) -> int:
    with _reached():
        return cast(int, broker().llen(queue))


def is_served(queue: Queue) -> bool:
    """Whether any worker says that it consumes this queue."""
    with _reached():
        broker().ping()
        workers = caller().control.inspect(timeout=2).active_queues() or {}
    return any(consumed["name"] == queue for queues in workers.values() for consumed in queues)


@contextmanager
def _reached() -> Iterator[None]:
    try:
        yield
    except (KombuError, RedisError, OSError) as error:
        raise Unavailable(f"Redis cannot be reached: {error}") from error
