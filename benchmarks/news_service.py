"""The news worker on Redis and MinIO, called by a stock Celery client beside a stock worker's empty task."""

import itertools
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np

from benchmarks.figures import Figure
from benchmarks.latency import in_turns
from benchmarks.stock_celery import stock_worker
from infra.servers.local import LocalMinio, LocalRedis
from tests.support.news import logs, write_inputs
from tests.support.service import Service, eventually

_STORIES, _REQUESTS, _HISTORY = 10_000, 1_000, 100


def run() -> Iterator[Figure]:
    with TemporaryDirectory() as scratch:
        folder = write_inputs(Path(scratch))  # requests never use the text model, so a tiny one will do
        with (
            LocalRedis(folder / "redis") as redis,
            LocalMinio(folder / "minio") as minio,
            Service(folder, redis.environment | minio.environment) as service,
            stock_worker(redis.url) as empty_task,
        ):
            service.workers("news")
            service.run("news", "train", folder / "train", "--text-model", folder / "bert", "--epochs", 1)
            yield from _measure(service, empty_task)


def _measure(service: Service, empty_task: Callable[[], object]) -> Iterator[Figure]:
    def call(name: str, **argument: Any) -> Any:
        reply = service.call(name, argument, queue="news")
        assert "error" not in reply, reply
        return reply

    ids, rng = [f"S{number}" for number in range(_STORIES)], np.random.default_rng(0)
    titles = itertools.cycle(logs()[0].titles)
    call("add_stories", stories=[{"id": id, "title": next(titles)} for id in ids])
    call(
        "record_impressions",
        impressions=[{"id": n, "shown": ids[n : n + 10]} for n in range(0, _STORIES, 10)],
    )
    requests = [
        partial(call, "recommend_news", history=rng.choice(ids, _HISTORY).tolist()) for _ in range(_REQUESTS)
    ]
    stock, ours = map(np.median, in_turns([empty_task] * _REQUESTS, requests))
    yield Figure("an empty task on a stock worker, median", stock, "ms")
    yield Figure(f"a request over {_STORIES:,} stories, median", ours, "ms")
    yield Figure("  against the empty task", ours / stock, "×", at_most=3)

    service.workers("news")
    waits = []
    for id in map(str, range(12)):
        call("add_stories", stories=[{"id": id, "title": next(titles)}])
        started = time.perf_counter()
        # Idle workers take turns, so four replies in a row include both.
        eventually(lambda id=id: all(call("recommend_news", candidates=[id])["stories"] for _ in range(4)))
        waits.append(time.perf_counter() - started)
    yield Figure("a stored story, until two workers recommend it (worst of 12)", max(waits), "s", at_most=1)
