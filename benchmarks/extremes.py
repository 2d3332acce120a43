"""Small, large, crowded and curved catalogues, long lists and a million uses, through each interface."""

import http.client
import json
import statistics
import time
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from benchmarks.awkward import crowded, curved
from benchmarks.figures import Figure
from benchmarks.requests import varied_requests
from benchmarks.timed_command import timed_command, write_templates
from core.samples.templates import sample_catalogue
from core.templates.template import TemplateRecord
from core.usage.use import Use
from infra.catalogue.catalogue import Catalogue
from infra.servers.local import HOST, LocalRedis, free_port
from infra.store.opening import open_store
from tasks.usage import with_uses
from tests.support.service import Service, eventually

_CATALOGUES = {
    "50 templates": partial(sample_catalogue, 50),
    "500 templates": partial(sample_catalogue, 500),
    "5,000 templates": partial(sample_catalogue, 5_000),
    "500 of 40 elements": partial(crowded, 500),
    "500 curved": partial(curved, 500),
}


def run() -> Iterator[Figure]:
    for name, make in _CATALOGUES.items():
        with TemporaryDirectory() as scratch:
            folder, records = Path(scratch), make(77)
            file = write_templates(folder, records)
            yield from _command(folder, f"{name}: import", "import", file)
            yield from _command(folder, "  distances", "distances", file, "--out", folder / "d.npy")
            yield from _command(
                folder, "  tdiou", "distances", file, "--out", folder / "d.npy", "--measure", "tdiou"
            )
            yield from _command(folder, "  recommend -n 100", "recommend", "-n", 100, "--method", "spread")
            yield from _command(folder, "  duplicates", "duplicates")
            yield from _command(folder, "  evaluate", "evaluate", "--out", folder / "report.html")
            yield from _requests(folder, records)
            if len(records) == 5_000:
                yield from _a_million_uses(folder, records)


def _command(folder: Path, label: str, *arguments: object) -> Iterator[Figure]:
    timed = timed_command(folder, *arguments)
    yield Figure(f"{label} ({timed.peak_bytes / 1e6:,.0f} MB)", timed.seconds, "s")


def _requests(folder: Path, records: Sequence[TemplateRecord]) -> Iterator[Figure]:
    with (
        LocalRedis(folder / "redis") as redis,
        Service(folder, redis.environment | {"MAKEREADY_STORE": str(folder / "store")}) as service,
    ):
        server = service.start("serve", "--port", str(port := free_port()))
        service.workers("recommend")
        eventually(lambda: "ready" in server.log.read_text())
        connection = http.client.HTTPConnection(HOST, port)

        def over_http(request: dict[str, Any]) -> dict[str, Any]:
            connection.request("POST", "/v1/recommend", json.dumps(request).encode())
            return json.load(connection.getresponse())

        for kind, full, fields in (
            ("a full request", True, {}),
            ("trs, n = 100", False, {"n": 100}),
            ("spread, n = 100", False, {"n": 100, "method": "spread"}),
        ):
            requests = [request | fields for request in varied_requests(records, 100, 3, full)]
            for way, ask in (("queue", partial(service.call, "recommend")), ("HTTP", over_http)):
                yield Figure(f"  {kind}, by {way}, median", _median(ask, requests), "ms")
        connection.close()


def _median(ask: Callable[[dict[str, Any]], dict[str, Any]], requests: list[dict[str, Any]]) -> float:
    times = []
    for request in requests:
        started = time.perf_counter()
        assert ask(request)["version"]
        times.append(1e3 * (time.perf_counter() - started))
    return statistics.median(times)


def _a_million_uses(folder: Path, records: Sequence[TemplateRecord]) -> Iterator[Figure]:
    catalogue, now = Catalogue(open_store(str(folder / "store")), "default"), time.time()
    for start in range(0, 1_000_000, 40_000):
        uses = [
            Use(event_id=n, template=records[n * n % 4_999].id, editor=f"e{n % 60}", at=now + n / 1e6)
            for n in range(start, start + 40_000)
        ]
        catalogue.update(partial(with_uses, catalogue, uses))
    yield from _command(folder, "a million uses: recluster", "recluster")
    for command in (["recommend"], ["status"], ["export"], ["learn-tastes"], ["forget", "e7"]):
        yield from _command(folder, f"  {command[0]}", *command)
    with (
        LocalRedis(folder / "redis") as redis,
        Service(folder, redis.environment | {"MAKEREADY_STORE": str(folder / "store")}) as service,
    ):
        service.workers("recommend", "catalogue")
        before, started = service.call("recommend", {})["version"], time.perf_counter()
        service.call("record_use", {"event_id": "one more", "template": records[0].id})
        yield Figure("  one more, until acknowledged", 1e3 * (time.perf_counter() - started), "ms")
        eventually(lambda: service.call("recommend", {})["version"] > before)
        yield Figure("  and until it is in the ratings", time.perf_counter() - started, "s", at_most=60)
