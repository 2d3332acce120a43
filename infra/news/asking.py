"""Having a news worker do a task, and waiting a limited time for its reply."""

import json
import time
import uuid

from redis import RedisError

from core.errors import Unavailable, error_from
from infra.queue.app import broker
from infra.queue.sending import backlog, send
from infra.queue.task import A, Reply, Task

_MOST_WAITING = 500  # while the workers are away, more would only pile up


def ask(task: Task[A], argument: A, deadline: float) -> Reply:
    """The reply, or its error raised. `deadline` is by `time.monotonic`."""
    id = str(uuid.uuid4())
    try:
        with broker().pubsub() as replies:
            replies.subscribe(f"celery-task-meta-{id}")
            if (left := deadline - time.monotonic()) > 0 and backlog(task.queue) < _MOST_WAITING:
                replies.get_message(timeout=left)  # Redis confirms that we listen
                send(task, argument, id=id)
                while (left := deadline - time.monotonic()) > 0:
                    if message := replies.get_message(ignore_subscribe_messages=True, timeout=left):
                        return _result(task, json.loads(message["data"]))
    except RedisError as error:
        raise Unavailable(f"Redis cannot be reached: {error}") from error
    raise Unavailable(f"no {task.queue} worker replied in time; sending it again is safe")


def _result(task: Task[A], outcome: Reply) -> Reply:
    if outcome["status"] != "SUCCESS":
        raise Unavailable(f"the worker that took it does not serve {task.name}")
    reply: Reply = outcome["result"]
    if "error" in reply:
        raise error_from(**reply["error"])
    return reply
