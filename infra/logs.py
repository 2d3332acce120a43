"""Logs of long-running processes: one JSON object a line on standard error, with the task's id.

A record may carry more keys: `log.info("ready", extra={"fields": {"port": 9741}})`.
"""

import logging
import os
import re
import sys
import threading
from collections.abc import Hashable
from typing import Any
from urllib.parse import unquote, urlsplit

import structlog
from structlog.typing import EventDict

from core.errors import Unavailable
from infra.queue.task import task_id
from infra.settings import settings

log = logging.getLogger(__name__)

# Below WARNING, Celery would print every request and reply, stories included, and boto3 its credentials.
_LIBRARIES = ("celery", "kombu", "botocore", "boto3", "urllib3", "numba", "filelock")
_QUIET_SECONDS = 60
_MOST_REMEMBERED = 1_000
_SHORTEST_SECRET = 8  # hiding every "a" would only spoil the log, and give the secret away


def log_as(role: str) -> None:
    def add_context(_: object, __: str, event: EventDict) -> EventDict:
        id, fields = task_id.get(), getattr(event["_record"], "fields", {})
        return {**event, "role": role, **({"task_id": id} if id else {}), **fields}

    handler = logging.StreamHandler(sys.stderr)
    handler.addFilter(_Repeats())
    handler.setFormatter(
        structlog.stdlib.ProcessorFormatter(
            processor=structlog.processors.JSONRenderer(),
            foreign_pre_chain=[
                structlog.processors.TimeStamper("iso"),
                structlog.stdlib.add_log_level,
                structlog.stdlib.add_logger_name,
                structlog.processors.format_exc_info,
                add_context,
                _Secrets(),
            ],
        )
    )
    logging.basicConfig(handlers=[handler], level=settings().log_level, force=True)
    for library in _LIBRARIES:
        logging.getLogger(library).setLevel(max(logging.WARNING, logging.root.level))
    logging.captureWarnings(True)
    sys.excepthook = lambda _, error, __: _log_uncaught(error)
    threading.excepthook = lambda failure: _log_uncaught(failure.exc_value)
    sys.unraisablehook = lambda failure: _log_uncaught(failure.exc_value)


def _log_uncaught(error: BaseException | None) -> None:
    log.critical("uncaught %s", type(error).__name__, exc_info=error)


class _Repeats(logging.Filter):
    """Lets each warning through once a minute, with the number of times it was held back."""

    def __init__(self) -> None:
        self._seen: dict[Hashable, tuple[float, int]] = {}

    def filter(self, record: logging.LogRecord) -> bool:
        # A caller whose task crashed is told to look for its id here.
        if record.levelno < logging.WARNING or (record.exc_info and task_id.get()):
            return True
        gist = _gist(record)
        shown_at, held_back = self._seen.get(gist, (0.0, 0))
        if 0 <= record.created - shown_at < _QUIET_SECONDS:
            self._seen[gist] = shown_at, held_back + 1
            return False
        if len(self._seen) >= _MOST_REMEMBERED:
            self._seen.clear()
        self._seen[gist] = record.created, 0
        if held_back:
            record.fields = {**getattr(record, "fields", {}), "repeated": held_back}
        return True


def _gist(record: logging.LogRecord) -> Hashable:
    """What makes two records the same. One outage is reported with many keys, and counts of attempts."""
    if record.name.startswith(_LIBRARIES) or not isinstance(record.args, tuple):
        return record.name, str(record.msg)
    return (
        record.name,
        str(record.msg),
        *(str(arg) for arg in record.args if not isinstance(arg, Unavailable)),
    )


class _Secrets:
    """Blanks the password in any URL, and this process's own secrets wherever they appear."""

    def __init__(self) -> None:
        broker, token = settings().broker_url, settings().api_token
        password = (urlsplit(broker.get_secret_value()).password if broker else None) or ""
        secrets = [password, unquote(password), token.get_secret_value() if token else ""]
        secrets += [os.environ.get(name, "") for name in ("AWS_SECRET_ACCESS_KEY", "AWS_SESSION_TOKEN")]
        known = [re.escape(secret) for secret in secrets if len(secret) >= _SHORTEST_SECRET]
        self._pattern = re.compile("|".join([r"(?<=://)[^\s/@:]*:[^\s/]+(?=@)", *known]))

    def __call__(self, _: object, __: str, event: EventDict) -> EventDict:
        return {key: self._blanked(value) for key, value in event.items()}

    def _blanked(self, value: Any) -> Any:
        return self._pattern.sub("***", value) if isinstance(value, str) else value
