"""Whether a queue is really consumed. A worker can be alive, answer pings, and still take no messages.

So a probe goes to the head of the queue itself, and comes back as any reply does. A worker whose
threads are all taken cannot answer it, and instead says so every second from its consumer's loop.
"""

import base64
import json
import socket
import time
import uuid
from contextlib import suppress
from typing import Any

from redis import RedisError
from redis.client import PubSub

from core.errors import Unavailable
from core.values import Value
from infra.queue.app import broker, reaching_redis, reply_key
from infra.queue.task import Queue, task

PROBE = "makeready.probe"
_RESEND_SECONDS = 0.5  # a frozen worker can swallow a probe that another would have answered
_PAUSE_SECONDS = 0.02


def answer_probes(queue: Queue) -> None:
    task(PROBE, queue, Value)(lambda _: {"host": socket.gethostname()})


def say_busy(queue: Queue) -> None:
    with suppress(RedisError):
        broker().publish(
            _busy_channel(queue), json.dumps({"result": {"host": socket.gethostname(), "busy": True}})
        )


def check(queue: Queue, seconds: float, host: str | None = None) -> str:
    """Say who consumes the queue, counting only `host` if it is given, or raise `Unavailable`."""
    id, deadline = f"probe-{uuid.uuid4()}", time.monotonic() + seconds
    with reaching_redis():
        with broker().pubsub() as replies:
            replies.subscribe(reply_key(id), _busy_channel(queue))
            found = None
            while found is None and time.monotonic() < deadline:
                broker().rpush(queue, probe := _message(queue, id))
                found = _heard(replies, host)
                broker().lrem(queue, -1, probe)  # or probes would pile up behind a dead worker
        broker().delete(reply_key(id))
    if found is None:
        raise Unavailable(f"no worker{f' on {host}' if host else ''} took a message within {seconds:g} s")
    return f"{'every thread is busy' if found.get('busy') else 'consumed'} on {found['host']}"


def _heard(replies: PubSub, host: str | None) -> dict[str, Any] | None:
    deadline = time.monotonic() + _RESEND_SECONDS
    while (left := deadline - time.monotonic()) > 0:
        if message := replies.get_message(ignore_subscribe_messages=True, timeout=left):
            worker: dict[str, Any] = json.loads(message["data"])["result"]
            if "host" in worker and host in (None, worker["host"]):
                return worker
            deadline = min(deadline, time.monotonic() + _PAUSE_SECONDS)  # idle workers take turns
    return None


def _message(queue: Queue, id: str) -> str:
    """Written out, because Celery can neither send to the head of a queue nor take a message back."""
    route = {"exchange": "", "routing_key": queue}
    return json.dumps(
        {
            "body": base64.b64encode(b"[[], {}, {}]").decode(),
            "content-type": "application/json",
            "content-encoding": "utf-8",
            "headers": {"task": PROBE, "id": id},
            "properties": {
                "body_encoding": "base64",
                "delivery_info": route,
                "delivery_tag": str(uuid.uuid4()),
            },
        }
    )


def _busy_channel(queue: Queue) -> str:
    # Channels are shared by all of a server's databases.
    return f"makeready-busy-{broker().connection_pool.connection_kwargs.get('db', 0)}-{queue}"
