"""Logs of long-running processes: one JSON object a line on standard error, with the task's id."""

import logging
import sys

import structlog
from structlog.typing import EventDict

from infra.queue.task import task_id
from infra.settings import settings


def log_as(role: str) -> None:
    def add_context(_: object, __: str, event: EventDict) -> EventDict:
        id = task_id.get()
        return {**event, "role": role, **({"task_id": id} if id else {})}

    handler = logging.StreamHandler(sys.stderr)
    handler.setFormatter(
        structlog.stdlib.ProcessorFormatter(
            processor=structlog.processors.JSONRenderer(),
            foreign_pre_chain=[
                structlog.processors.TimeStamper("iso"),
                structlog.stdlib.add_log_level,
                structlog.stdlib.add_logger_name,
                structlog.processors.format_exc_info,
                add_context,
            ],
        )
    )
    logging.basicConfig(handlers=[handler], level=settings().log_level, force=True)
    logging.captureWarnings(True)
    # Celery would print every request and reply, stories included; boto3 would print credentials.
    for library in ("celery", "kombu", "botocore", "boto3", "urllib3", "numba", "filelock"):
        logging.getLogger(library).setLevel(logging.WARNING)
