"""What this process says to Redis, and asks of it."""

from typing import Any, cast

from kombu import uuid

from infra.queue.app import broker, caller, reaching_redis
from infra.queue.task import Queue, Reply


def post(name: str, queue: str, payload: dict[str, Any], id: str | None) -> None:
    app = caller()
    with reaching_redis(), app.connection_for_write() as connection:
        connection.ensure_connection(max_retries=0)
        # Subscribing to the reply would leak: nobody here waits for one.
        message = app.amqp.as_task_v2(id or uuid(), name, (payload,), argsrepr="(…)")
        app.amqp.send_task_message(app.amqp.Producer(connection), name, message, queue=queue)


def reply_to(request: str, reply: Reply) -> None:
    with reaching_redis():
        caller().backend.store_result(request, reply, "SUCCESS")


def depth(queue: Queue) -> int:
    with reaching_redis():
        return cast(int, broker().llen(queue))


def is_served(queue: Queue) -> bool:
    """Whether any worker says that it consumes this queue."""
    with reaching_redis():
        broker().ping()
        workers = caller().control.inspect(timeout=2).active_queues() or {}
    return any(consumed["name"] == queue for queues in workers.values() for consumed in queues)
