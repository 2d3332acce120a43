"""The whole `train` command on a catalogue the size of the paper's."""

import json
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.figures import Figure
from benchmarks.timed_command import timed_command, write_templates
from core.samples.templates import sample_catalogue


def run() -> Iterator[Figure]:
    with TemporaryDirectory() as scratch:
        folder = Path(scratch)
        timed_command(folder, "import", write_templates(folder, sample_catalogue(452, 0)))
        trained = timed_command(folder, "train", "--json")
    yield Figure("`train` on 452 templates", trained.seconds, "s", at_most=180)
    yield Figure("its peak memory", trained.peak_bytes / 1e9, "GB", at_most=2)
    reply = json.loads(trained.output)
    for when in "before", "after":
        yield Figure(f"close on the held-out templates, {when}", 100 * reply[when]["close"], "%")
