"""The HTTP API: its latency beside an empty Celery task, and 32 clients while versions are published."""

import http.client
import json
import os
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager, suppress
from functools import partial
from itertools import count, cycle
from pathlib import Path
from statistics import median, quantiles
from typing import Any

from benchmarks.figures import Figure
from benchmarks.requests import varied_requests
from benchmarks.stock_celery import stock_worker
from core.samples.templates import sample_catalogue
from core.templates.template import TemplateRecord
from infra.servers.local import LocalRedis, free_port

_TEMPLATES = 452
_ROUNDS, _CALLS = 20, 100  # the contenders take turns, so that a busy moment slows them all
_CLIENTS, _LOAD_SECONDS = 32, 15
_MARK = 10**9  # more uses than any sample template has


class _Client(http.client.HTTPConnection):
    def __init__(self, port: int) -> None:
        super().__init__("127.0.0.1", port, timeout=60)

    def post(self, path: str, body: dict[str, Any]) -> Any:
        self.request("POST", path, json.dumps(body).encode())
        response = self.getresponse()
        reply = json.loads(response.read())
        if response.status >= 300:
            raise http.client.HTTPException(reply)
        return reply


def run() -> Iterator[Figure]:
    records = sample_catalogue(_TEMPLATES, 0)
    with tempfile.TemporaryDirectory() as folder, _serving(Path(folder), records) as port:
        with LocalRedis(Path(folder)) as redis, stock_worker(redis.url) as empty_task:
            yield from _latency(port, records, empty_task)
        yield from _under_load(port, records)


@contextmanager
def _serving(folder: Path, records: list[TemplateRecord]) -> Iterator[int]:
    environment = {name: value for name, value in os.environ.items() if not name.startswith("MAKEREADY_")}
    environment["MAKEREADY_STORE"] = str(folder / "store")
    command, port, file = [sys.executable, "-m", "makeready"], free_port(), folder / "templates.json"
    file.write_text(json.dumps([record.as_json() for record in records]))
    subprocess.run([*command, "import", file], env=environment, check=True, capture_output=True)
    with subprocess.Popen(
        [*command, "serve", "--port", str(port)], env=environment, stderr=subprocess.DEVNULL
    ) as server:
        try:
            while not _answers(port):
                if server.poll() is not None:
                    raise RuntimeError("the server did not start")
                time.sleep(0.1)
            yield port
        finally:
            server.terminate()


def _answers(port: int) -> bool:
    with suppress(ConnectionError), closing(_Client(port)) as client:
        return bool(client.post("/v1/recommend", {})["templates"])
    return False


def _latency(port: int, records: list[TemplateRecord], empty_task: Callable[[], object]) -> Iterator[Figure]:
    with closing(_Client(port)) as client:

        def ask(requests: Iterator[dict[str, Any]]) -> None:
            client.post("/v1/recommend", next(requests))

        yardstick = "An empty task on a stock Celery worker"
        contenders = {yardstick: empty_task} | {
            name: partial(ask, iter(varied_requests(records, (_ROUNDS + 1) * _CALLS, 1, full)))
            for name, full in (("HTTP, the paper's filters", False), ("HTTP, story, photos and slot", True))
        }
        taken: dict[str, list[float]] = {name: [] for name in contenders}
        for _ in range(_ROUNDS + 1):
            for name, call in contenders.items():
                taken[name] += [_milliseconds(call) for _ in range(_CALLS)]
    medians = {name: median(times[_CALLS:]) for name, times in taken.items()}  # the first round warms up
    for name, middle in medians.items():
        yield Figure(f"{name}: median", middle, "ms")
        if name != yardstick:
            yield Figure(f"{name}: against the empty task", middle / medians[yardstick], "x", at_most=0.5)


def _under_load(port: int, records: list[TemplateRecord]) -> Iterator[Figure]:
    """Each version adds a layout, and gives it and two others one new count. A whole reply shows all that."""
    finished = threading.Event()
    stories = varied_requests(records, 500, 2, full=True)
    errors, times, seen = [], [], set()

    def publish(writer: _Client, number: int) -> None:
        like = records[number % len(records)].as_json()
        taller = like | {"id": f"new-{number:04}", "height": like["height"] + 1, "usage": _MARK + number}
        marked = [
            record.as_json() | {"id": f"mark-{record.id}", "usage": _MARK + number} for record in records[:2]
        ]
        writer.post("/v1/templates", {"templates": [taller, *marked]})

    def ask() -> None:
        with closing(_Client(port)) as client:
            for story in cycle(stories):
                if finished.is_set():
                    return
                try:
                    times.append(_milliseconds(partial(client.post, "/v1/recommend", story)))
                    reply = client.post("/v1/recommend", {"method": "popular", "n": 3})
                except (OSError, http.client.HTTPException) as error:
                    errors.append(error)
                    client.close()
                else:
                    numbers = {template["usage"] - _MARK for template in reply["templates"]}
                    seen.add((reply["version"], *numbers | {reply["admissible"] - len(records) - 3}))

    with closing(_Client(port)) as writer, ThreadPoolExecutor(_CLIENTS) as pool:
        for _ in range(2):  # the first change also loads the model
            publish(writer, 0)
        clients, started = [pool.submit(ask) for _ in range(_CLIENTS)], time.monotonic()
        try:
            for number in count(1):
                publish(writer, number)
                if time.monotonic() - started > _LOAD_SECONDS:
                    break
        finally:
            finished.set()
        for client in clients:
            client.result()
        seconds = time.monotonic() - started

    versions = {version for version, *_ in seen}
    mixed = sum(len(numbers) > 1 for _, *numbers in seen) + len(seen) - len(versions)
    yield Figure(f"{_CLIENTS} clients: versions that they saw", len(versions), at_least=2)
    yield Figure(f"{_CLIENTS} clients: requests answered", 2 * len(times) / seconds, "/s")
    yield Figure(f"{_CLIENTS} clients: 99th percentile", quantiles(times, n=100)[-1], "ms")
    yield Figure(f"{_CLIENTS} clients: errors", len(errors), at_most=0)
    yield Figure(f"{_CLIENTS} clients: mixed versions", mixed, at_most=0)


def _milliseconds(call: Callable[[], object]) -> float:
    started = time.perf_counter()
    call()
    return 1000 * (time.perf_counter() - started)
