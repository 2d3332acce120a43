"""Gauges that hold no value of their own, and a way to read them that cannot hang."""

import logging
import threading
import time
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

from prometheus_client.metrics_core import Metric

from core.errors import MakereadyError

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Gauge:
    name: str
    meaning: str

    def reads(self, value: float, **labels: str) -> "Reading":
        return Reading(self, value, labels)


class Reading(NamedTuple):
    gauge: Gauge
    value: float
    labels: dict[str, str]


def as_metrics(readings: Iterable[Reading]) -> Iterator[Metric]:
    metrics: dict[Gauge, Metric] = {}
    for gauge, value, labels in readings:
        metric = metrics.setdefault(gauge, Metric(gauge.name, gauge.meaning, "gauge"))
        metric.add_sample(gauge.name, labels, float(value))
    return iter(metrics.values())


class Look:
    """Readings that need a server. They are taken on a thread, one at a time however many scrapes come."""

    def __init__(self, take: Callable[[], Iterable[Reading]], up: Gauge | None = None) -> None:
        self._take, self._up = take, up
        self._taken: list[Reading] | None = None
        self._thread = threading.Thread()
        self._starting = threading.Lock()

    def start(self) -> None:
        with self._starting:
            if not self._thread.is_alive():
                self._thread = threading.Thread(target=self._run, name="gauges", daemon=True)
                self._thread.start()

    def readings(self, deadline: float) -> list[Reading]:
        """A look that is late counts against its `up` gauge; one with none gives what it last saw."""
        with self._starting:
            thread = self._thread
        thread.join(max(0, deadline - time.monotonic()))
        if self._up is None:
            return self._taken or []
        taken = None if thread.is_alive() else self._taken
        return [self._up.reads(taken is not None), *(taken or [])]

    def _run(self) -> None:
        try:
            self._taken = list(self._take())
        except Exception as error:
            self._taken = None
            log.warning(
                "some metrics are left out: %s", error, exc_info=not isinstance(error, MakereadyError)
            )
