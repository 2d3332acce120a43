"""A job written once: workers serve it as a Celery task, and with no broker it runs in this process."""

import uuid
from collections.abc import Callable, Mapping
from contextvars import ContextVar
from dataclasses import dataclass
from typing import Any, Generic, Literal, TypeVar

from core.errors import error_from
from core.values import Value

A = TypeVar("A", bound=Value)
Queue = Literal["recommend", "catalogue", "gpu", "news"]
Reply = Mapping[str, Any]

MAX_REQUEST_BYTES = 2 << 20
MAX_UPLOAD_BYTES = 64 << 20

task_id: ContextVar[str | None] = ContextVar("task_id", default=None)


def request_id() -> str:
    """The same for every delivery of one message; outside a worker, a new one."""
    return task_id.get() or str(uuid.uuid4())


def unless_failed(reply: Reply) -> Reply:
    """The reply, or else the error that it carries, raised."""
    if "error" in reply:
        raise error_from(**reply["error"])
    return reply


class Deferred(Exception):
    """Another worker holds this job, and will reply to the caller when it ends."""


@dataclass(frozen=True)
class Task(Generic[A]):
    name: str
    queue: Queue
    argument: type[A]
    work: Callable[[A], Reply]
    replies: bool  # false for hints, which nobody waits for

    def __call__(self, argument: A) -> Reply:
        return self.work(argument)

    def run_as(self, id: str | None, argument: A) -> Reply:
        token = task_id.set(id)
        try:
            return self.work(argument)
        finally:
            task_id.reset(token)


TASKS: dict[str, Task[Any]] = {}


def task(
    name: str, queue: Queue, argument: type[A], *, replies: bool = True
) -> Callable[[Callable[[A], Reply]], Task[A]]:
    def register(work: Callable[[A], Reply]) -> Task[A]:
        registered = TASKS[name] = Task(name, queue, argument, work, replies)
        return registered

    return register
