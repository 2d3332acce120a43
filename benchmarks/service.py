"""Workers on Redis and MinIO, called by a stock Celery client beside a stock worker's empty task."""

import json
import time
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
import psutil

from benchmarks.figures import Figure
from benchmarks.latency import in_turns
from benchmarks.requests import varied_requests
from benchmarks.stock_celery import stock_worker
from benchmarks.timed_command import write_templates
from core.recommend.answer import answer
from core.recommend.request import Request
from core.samples.templates import sample_catalogue
from core.templates.template import TemplateRecord
from infra.servers.local import LocalMinio, LocalRedis
from tests.support.service import Service, eventually
from tests.support.shelves import shelve

_REQUESTS = 2_000


def run() -> Iterator[Figure]:
    for size, ratio, seconds in ((452, 1.0, 2), (5_000, 1.5, 5)):
        with TemporaryDirectory() as scratch:
            folder = Path(scratch)
            with (
                LocalRedis(folder / "redis") as redis,
                LocalMinio(folder / "minio") as minio,
                Service(folder, redis.environment | minio.environment) as service,
                stock_worker(redis.url) as empty_task,
            ):
                yield from _measure(service, empty_task, size, ratio, seconds)
        yield from _inside_the_process(size)


def _inside_the_process(size: int) -> Iterator[Figure]:
    records = sample_catalogue(size, seed=41)
    shelf, _ = shelve(records)

    def reply(request: dict[str, Any]) -> object:
        return answer(shelf, Request.parse(request))

    for kind in ("bare", "full"):
        requests = varied_requests(records, _REQUESTS, 7, kind == "full")
        (times,) = in_turns([partial(reply, request) for request in requests])
        yield Figure(f"a {kind} request inside the process, median", np.median(times), "ms")


def _measure(
    service: Service, empty_task: Callable[[], object], size: int, ratio: float, seconds: float
) -> Iterator[Figure]:
    records = sample_catalogue(size + 10, seed=41)
    records, newcomers = records[:size], records[size:]
    recommender, *_ = service.workers("recommend", "catalogue", "gpu")
    service.start("beat")
    started = time.perf_counter()
    service.run("import", write_templates(service.logs, records))
    yield Figure(
        f"{size:,} templates, from `import` to published", time.perf_counter() - started, "s", at_most=120
    )
    eventually(lambda: _status(service)["last_night"], 120, every=1)  # the first is caught up at once

    def calls(seed: int, full: bool) -> list[Callable[[], object]]:
        return [
            partial(_recommend, service, request)
            for request in varied_requests(records, _REQUESTS, seed, full)
        ]

    stock, bare, full = in_turns([empty_task] * _REQUESTS, calls(1, False), calls(2, True))
    yield Figure("an empty task on a stock worker, median", np.median(stock), "ms")
    yield Figure("a bare request, median", np.median(bare), "ms")
    yield Figure(
        "a bare request against the empty task", np.median(bare) / np.median(stock), "×", at_most=ratio
    )
    yield Figure(
        "a full request against the empty task", np.median(full) / np.median(stock), "×", at_most=ratio
    )
    yield Figure("a full request against a bare one", np.median(full) / np.median(bare), "×", at_most=2)
    yield Figure(
        "a new template, until recommended (worst of 5)",
        _slowest(service, newcomers[:5]),
        "s",
        at_most=seconds,
    )

    (idle,) = in_turns(calls(3, False) + calls(4, True))
    service.send("train", {"steps": 1_000_000}, ignore_result=True)
    eventually(
        lambda: (_status(service)["jobs"].get("train", {}).get("progress") or {}).get("done", 0) > 1,
        200,
        every=1,
    )
    (busy,) = in_turns(calls(5, False) + calls(6, True))
    yield Figure("p99, idle", np.percentile(idle, 99), "ms")
    yield Figure(
        "p99 during training against idle", np.percentile(busy, 99) / np.percentile(idle, 99), "×", at_most=3
    )
    yield Figure(
        "a new template during training (worst of 5)", _slowest(service, newcomers[5:]), "s", at_most=seconds
    )
    assert _status(service)["jobs"]["train"]["state"] == "running"
    resident = psutil.Process(recommender.pid).memory_info().rss / 1e6
    yield Figure("the recommend worker's resident memory", resident, "MB", at_most=300)


def _recommend(service: Service, request: dict[str, Any]) -> dict[str, Any]:
    reply = service.call("recommend", request)
    assert reply["version"], reply
    return reply


def _status(service: Service) -> dict[str, Any]:
    return json.loads(service.run("status", "--json").stdout)


def _slowest(service: Service, newcomers: Sequence[TemplateRecord]) -> float:
    times = []
    for record in newcomers:
        started = time.perf_counter()
        service.send(
            "add_templates", {"templates": [record.as_json() | {"usage": 10**6}]}, ignore_result=True
        )
        eventually(partial(_is_recommended, service, record.id), every=0.02)
        times.append(time.perf_counter() - started)
    return max(times)


def _is_recommended(service: Service, id: str) -> bool:
    return id in [
        template["id"] for template in _recommend(service, {"method": "popular", "n": 10})["templates"]
    ]
