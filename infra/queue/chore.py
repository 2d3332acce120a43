"""Periodic work that visits every catalogue."""

import logging
import threading
from collections.abc import Callable

from core.errors import MakereadyError
from core.values import Value
from infra.catalogue.catalogue import Catalogue, all_catalogues
from infra.queue.task import Queue, Reply, Task, task

log = logging.getLogger(__name__)


class Nothing(Value):
    """The argument of a chore."""


def chore(
    name: str, queue: Queue = "catalogue", catalogues: Callable[[], list[Catalogue]] = all_catalogues
) -> Callable[[Callable[[Catalogue], object]], Task[Nothing]]:
    def register(visit: Callable[[Catalogue], object]) -> Task[Nothing]:
        visiting: dict[str, threading.Lock] = {}

        def visit_all(_: Nothing) -> Reply:
            failures = []
            for catalogue in catalogues():
                # A visit still under way is not queued behind, and one catalogue's trouble is not another's.
                if (lock := visiting.setdefault(catalogue.name, threading.Lock())).acquire(blocking=False):
                    try:
                        visit(catalogue)
                    except MakereadyError as error:
                        failures.append(type(error)(f"{catalogue.name}: {error}"))
                    except Exception as error:
                        log.exception("%s failed on %s", name, catalogue.name)
                        failures.append(MakereadyError(f"{catalogue.name}: {error}"))
                    finally:
                        lock.release()
            if failures:
                raise failures[0]
            return {}

        return task(name, queue, Nothing, replies=False)(visit_all)

    return register
