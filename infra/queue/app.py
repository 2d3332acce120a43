"""The Celery application. Each setting here answers something that Celery or Redis was seen to do."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import redis
from celery import Celery
from celery.backends.redis import RedisBackend
from kombu.exceptions import KombuError

from core.errors import InvalidInput, Unavailable
from infra.once import Once
from infra.settings import settings

SOCKET_SECONDS = 3  # without time-outs, a frozen Redis holds a caller for half a minute
REDELIVERY_SECONDS = 30
_REPLY_SECONDS = 600  # replies are not deleted when they are read


class Replies(RedisBackend):
    """Writes a reply in one round trip: the stock backend first reads the key."""

    def _store_result(self, task_id: str, result: Any, state: str, traceback: Any = None, **rest: Any) -> Any:
        meta = self._get_result_meta(result, state, traceback, rest.get("request"))  # type: ignore[attr-defined]
        key, reply = self.get_key_for_task(task_id), json.dumps(meta | {"task_id": task_id}, default=str)
        self.ensure(self._write, (key, reply))
        return result

    def _write(self, key: bytes, reply: str) -> None:
        together = self.client.pipeline(transaction=False)
        together.setex(key, _REPLY_SECONDS, reply).publish(key, reply).execute()


def reply_key(id: str) -> str:
    """Where a task's reply is kept, and the channel on which it is announced."""
    return f"celery-task-meta-{id}"


@contextmanager
def reaching_redis() -> Iterator[None]:
    try:
        yield
    except (KombuError, redis.RedisError, OSError) as error:
        raise Unavailable(f"Redis cannot be reached: {error}") from error


def broker_url() -> str:
    url = settings().broker_url
    if url is None:
        raise InvalidInput("set MAKEREADY_BROKER_URL to a Redis URL, such as redis://127.0.0.1:6379/0")
    return url.get_secret_value()


def create_app(url: str, role: str = "caller") -> Celery:
    app = Celery("makeready", broker=url, backend=f"{__name__}:Replies+{url}", set_as_current=False)
    app.conf.update(
        broker_transport="infra.queue.transport:Transport",
        broker_connection_retry_on_startup=True,
        broker_connection_max_retries=None,
        broker_channel_error_retry=True,
        broker_connection_timeout=SOCKET_SECONDS,
        broker_transport_options={
            "socket_timeout": SOCKET_SECONDS,
            "socket_connect_timeout": SOCKET_SECONDS,
            "socket_keepalive": True,
            "visibility_timeout": REDELIVERY_SECONDS,
            # Shared keys would let one role return another's messages.
            "unacked_key": f"unacked-{role}",
            "unacked_index_key": f"unacked-{role}-index",
            "unacked_mutex_key": f"unacked-{role}-mutex",
        },
        redis_socket_timeout=SOCKET_SECONDS,
        redis_socket_connect_timeout=SOCKET_SECONDS,
        result_expires=_REPLY_SECONDS,
        task_publish_retry=False,  # what a hint asks for is in the store, and is asked for again
        task_acks_late=True,
        worker_prefetch_multiplier=1,
        worker_cancel_long_running_tasks_on_connection_loss=False,
        worker_enable_prefetch_count_reduction=False,
        worker_disable_rate_limits=True,
        worker_hijack_root_logger=False,
        worker_redirect_stdouts=False,
    )
    return app


def caller() -> Celery:
    """The application through which this process sends."""
    return _caller(broker_url())


def broker() -> redis.Redis:
    return _broker(broker_url())


_caller = Once(create_app)


@Once
def _broker(url: str) -> redis.Redis:
    return redis.Redis.from_url(url, socket_timeout=SOCKET_SECONDS, socket_connect_timeout=SOCKET_SECONDS)
