"""Whole commands on a folder store, from start-up to exit."""

import json
import statistics
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.figures import Figure
from benchmarks.requests import varied_requests
from benchmarks.timed_command import Timed, timed_command, write_templates
from core.samples.templates import sample_catalogue


def run() -> Iterator[Figure]:
    yield from import_and_recommend(452)
    yield from import_and_recommend(5_000, seconds=120, gigabytes=2)
    yield from _growth()


def import_and_recommend(
    size: int, seconds: float | None = None, gigabytes: float | None = None
) -> Iterator[Figure]:
    records = sample_catalogue(size + 1, seed=31)
    with TemporaryDirectory() as scratch:
        folder = Path(scratch)
        imported = timed_command(folder, "import", write_templates(folder, records[:-1]))
        yield Figure(
            f"`import` of {size:,} templates, until published", imported.seconds, "s", at_most=seconds
        )
        yield Figure("its peak memory", imported.peak_bytes / 1e9, "GB", at_most=gigabytes)
        times = []
        for request in varied_requests(records, 5, seed=1, full=True):
            (folder / "request.json").write_text(json.dumps(request))
            times.append(timed_command(folder, "recommend", folder / "request.json").seconds)
        most = 1 if size <= 5_000 else None
        yield Figure("`recommend` with a full request, median", statistics.median(times), "s", at_most=most)
        added = timed_command(folder, "import", write_templates(folder, records[-1:]))
        yield Figure("`import` of one more", added.seconds, "s")


def _growth() -> Iterator[Figure]:
    """Retired templates are read, checked and stored like others, but get no distances."""
    costs: dict[int, Timed] = {}
    for size in (1, 500, 5_000):
        records = [record.model_copy(update={"retired": True}) for record in sample_catalogue(size, seed=32)]
        runs = []
        for _ in range(3):
            with TemporaryDirectory() as scratch:
                runs.append(timed_command(Path(scratch), "import", write_templates(Path(scratch), records)))
        costs[size] = min(runs, key=lambda run: run.seconds)
    for size in (500, 5_000):
        extra = costs[size].seconds - costs[1].seconds
        yield Figure(
            f"`import` of {size:,} without distances, beyond start-up", 1e3 * extra / size, "ms each"
        )
    yield Figure("5,000 against 500: time", costs[5_000].seconds / costs[500].seconds, "×", at_most=10)
    yield Figure(
        "5,000 against 500: peak memory", costs[5_000].peak_bytes / costs[500].peak_bytes, "×", at_most=10
    )
