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
        reclustered = timed_command(folder, "recluster")
        yield Figure(
            f"`recluster` after it ({reclustered.peak_bytes / 1e9:.2f} GB)", reclustered.seconds, "s"
        )


def _growth() -> Iterator[Figure]:
    """Retired templates are read, checked and stored like others, but get no distances."""
    costs: dict[int, Timed] = {}
    for size in (1, 500, 5_000):
        records = [record.model_copy(update={"retired": True}) for record in sample_catalogue(size, seed=32)]
        runs = []
        for _ in range(7):
            with TemporaryDirectory() as scratch:
                runs.append(timed_command(Path(scratch), "import", write_templates(Path(scratch), records)))
        costs[size] = min(runs, key=lambda run: run.seconds)
    # What each template adds, start-up apart: the same at both sizes if growth is linear.
    for name, unit, cost in (
        ("time", "ms", lambda run: 1e3 * run.seconds),
        ("memory", "KB", lambda run: run.peak_bytes / 1e3),
    ):
        few, many = ((cost(costs[size]) - cost(costs[1])) / size for size in (500, 5_000))
        yield Figure(f"`import` without distances: {name} for each of 500", few, unit)
        yield Figure("for each of 5,000, against that", many / few, "×", at_most=1.5)
