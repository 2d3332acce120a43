"""Having a worker do a task, and waiting a limited time for its reply."""

import json
import time
import uuid

from core.errors import Unavailable
from infra.queue.app import broker, reaching_redis, reply_key
from infra.queue.sending import backlog, send
from infra.queue.task import A, Reply, Task, unless_failed

_MOST_WAITING = 500  # while the workers are away, more would only pile up


def ask(task: Task[A], argument: A, deadline: float) -> Reply:
    """The reply, or its error raised. `deadline` is by `time.monotonic`."""
    id = str(uuid.uuid4())
    with reaching_redis(), broker().pubsub() as replies:
        replies.subscribe(reply_key(id))
        if (left := deadline - time.monotonic()) > 0 and backlog(task.queue) < _MOST_WAITING:
            replies.get_message(timeout=left)  # Redis confirms that we listen
            send(task, argument, id=id)
            while (left := deadline - time.monotonic()) > 0:
                if message := replies.get_message(ignore_subscribe_messages=True, timeout=left):
                    if (outcome := json.loads(message["data"]))["status"] != "SUCCESS":
                        raise Unavailable(f"the worker that took it does not serve {task.name}")
                    return unless_failed(outcome["result"])
    raise Unavailable(f"no {task.queue} worker replied in time; sending it again is safe")
