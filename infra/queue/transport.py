"""kombu's Redis transport, except that one broken message does not end the worker."""

import logging
from queue import Empty
from typing import Any

from kombu.transport import redis

log = logging.getLogger(__name__)


class Channel(redis.Channel):
    def _brpop_read(self, **options: Any) -> Any:
        try:
            return super()._brpop_read(**options)  # type: ignore[misc]
        except (ValueError, LookupError, TypeError, AttributeError, RecursionError) as error:
            log.warning("dropped something that is not a Celery message (%s)", type(error).__name__)
            raise Empty from None


class Transport(redis.Transport):
    Channel = Channel
