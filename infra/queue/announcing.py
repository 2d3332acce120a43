"""Telling the servers of a new version, so that whoever made a change is served it on the next request.

This only hurries them: they find every version in the store anyway, a moment later.
"""

import json
import logging
import threading
import time
import uuid
from collections.abc import Callable
from contextlib import suppress
from typing import cast

from redis import Redis, RedisError

from infra.queue.app import broker

log = logging.getLogger(__name__)

_CHANNEL = "makeready-published"
_WAIT_SECONDS = 1.5


def announce(catalogue: str) -> None:
    """Returns when every server that heard has switched, or has had long enough to."""
    receipts, deadline = uuid.uuid4().hex, time.monotonic() + _WAIT_SECONDS
    with suppress(RedisError):
        for _ in range(cast(int, broker().publish(_CHANNEL, json.dumps([catalogue, receipts])))):
            if not broker().blpop([f"{_CHANNEL}-{receipts}"], max(deadline - time.monotonic(), 0.01)):
                break


def listen(switch: Callable[[str], object]) -> None:
    threading.Thread(target=_listen, args=(broker(), switch), name="announcements", daemon=True).start()


def _listen(redis: Redis, switch: Callable[[str], object]) -> None:
    while True:
        try:
            with redis.pubsub(ignore_subscribe_messages=True) as subscription:
                subscription.subscribe(_CHANNEL)
                while True:
                    if message := subscription.get_message(timeout=30):
                        catalogue, receipts = json.loads(message["data"])
                        switch(catalogue)
                        key = f"{_CHANNEL}-{receipts}"
                        redis.rpush(key, "switched")
                        redis.expire(key, 10)
        except Exception as error:  # the follower reports the store's troubles, and Celery those of Redis
            log.debug("not hearing announcements: %s", error)
            time.sleep(1)
