"""Prometheus metrics: counters that tasks feed, and the gauges that a scrape reads."""

import time
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from typing import get_args

from prometheus_client import (
    REGISTRY,
    CollectorRegistry,
    Counter,
    Histogram,
    disable_created_metrics,
    generate_latest,
    start_http_server,
)
from prometheus_client.metrics_core import Metric
from prometheus_client.registry import Collector

from core.errors import InvalidInput
from infra.gauges import catalogues, process
from infra.gauges.readings import Look, as_metrics
from infra.queue.sending import has_workers
from infra.queue.task import Queue
from infra.settings import Settings, settings

_SECONDS = (0.0002, 0.0005, 0.001, 0.002, 0.005, 0.01, 0.025, 0.1, 0.25, 1, 2.5, 10, 30, 120, 600, 3600)
_SCRAPE_SECONDS = 2
METRICS_PORTS = {queue: port for port, queue in enumerate(get_args(Queue), 9741)}
_CONTENT_TYPE = "text/plain; version=0.0.4; charset=utf-8"

disable_created_metrics()  # type: ignore[no-untyped-call]
_task_seconds = Histogram("makeready_task_seconds", "Time spent in a task", ["task"], buckets=_SECONDS)
_task_errors = Counter("makeready_task_errors", "Tasks that ended in an error reply", ["task", "code"])


def observe_task(task: str, seconds: float, error_code: str | None) -> None:
    _task_seconds.labels(task).observe(seconds)
    if error_code:
        _task_errors.labels(task, error_code).inc()


def exposition(role: str) -> tuple[bytes, str]:
    """The body and content type of `/metrics`. It blocks for up to two seconds while a server is away."""
    return generate_latest(_scrape(role, settings())), _CONTENT_TYPE


def serve_metrics(role: str, host: str, port: int | None) -> int:
    """Serve them from a thread, and say on which port: by default the role's own, or else any free one."""
    if port is None:
        with suppress(InvalidInput):
            return serve_metrics(role, host, METRICS_PORTS[role])
    registry = CollectorRegistry()
    registry.register(_scrape(role, settings()))
    try:
        server, _ = start_http_server(port or 0, host, registry)
    except OSError as error:
        raise InvalidInput(f"metrics cannot be served on {host}:{port or 0}: {error.strerror}") from None
    # A scraper that hangs up would have a traceback printed among the logs.
    server.handle_error = lambda *_: None  # type: ignore[method-assign]
    return server.server_port


class _Scrape(Collector):
    def __init__(self, role: str) -> None:
        self._role = role
        self._looks = [Look(process.reach_store, process.STORE_UP)]
        if has_workers():
            self._looks.append(Look(process.queue_depths, process.BROKER_UP))
        # Listing the store costs time, so it falls to whoever does the chores.
        if role == "catalogue" or not has_workers():
            self._looks.append(Look(catalogues.catalogue_states))

    def collect(self) -> Iterator[Metric]:
        deadline = time.monotonic() + _SCRAPE_SECONDS
        for look in self._looks:
            look.start()
        seen = [reading for look in self._looks for reading in look.readings(deadline)]
        yield from as_metrics([process.ROLE.reads(1, role=self._role), *seen, *process.versions_served()])
        yield from REGISTRY.collect()


@cache
def _scrape(role: str, _: Settings) -> _Scrape:
    return _Scrape(role)
