"""tdIoU and the GMN against a plain shapely loop, in distinct pairs a second."""

import timeit
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import torch

from benchmarks.figures import Figure
from benchmarks.timed_command import timed_command, write_templates
from core.gmn.matcher import Matcher
from core.gmn.shipped import shipped_weights
from core.samples.templates import generate_templates, sample_catalogue
from core.tdiou.similarity import similarities
from core.templates.template import Template
from tests.support.plain_tdiou import UnitTemplate, reference_similarities, tdiou

COUNT = 2_500
PAIRS = COUNT * (COUNT - 1) // 2
_LOOP_PAIRS = 20_000


def run() -> Iterator[Figure]:
    yield from _against_the_loop("broad", generate_templates(COUNT, 1))
    yield from _against_the_loop("sample", sample_catalogue(COUNT, 1))
    templates = sample_catalogue(5_001, 2)
    for device in ["cpu"] + ["cuda"] * torch.cuda.is_available():
        yield from _on_device(Matcher(shipped_weights(), device), templates)


def _seconds(work: Callable[[], object]) -> float:
    """The best of three, for the baseline as for the rest."""
    return min(timeit.repeat(work, number=1, repeat=3))


def _against_the_loop(name: str, templates: Sequence[Template]) -> Iterator[Figure]:
    # The loop is spared preparing its polygons; the others are not.
    prepared = [UnitTemplate(template) for template in templates]
    pairs = np.random.default_rng(0).integers(COUNT, size=(_LOOP_PAIRS, 2)).tolist()
    loop = _LOOP_PAIRS / _seconds(lambda: [tdiou(prepared[i], prepared[j]) for i, j in pairs])
    yield Figure(f"{name}: plain shapely loop", loop, "pairs/s")

    compiled = PAIRS / _seconds(lambda: similarities(templates))
    expected = reference_similarities(templates[::25], templates[1::25])
    error = np.abs(similarities(templates)[::25, 1::25] - expected).max()
    yield Figure(f"{name}: tdIoU", compiled, "pairs/s")
    yield Figure(f"{name}: tdIoU over the loop", compiled / loop, "x", at_least=300)
    yield Figure(f"{name}: tdIoU, largest difference from the loop", error, at_most=1e-6)

    with TemporaryDirectory() as scratch:
        folder = Path(scratch)
        arguments = "distances", write_templates(folder, templates), "--out", folder / "D.npy"
        seconds = _seconds(partial(timed_command, folder, *arguments))
    yield Figure(f"{name}: the whole `distances` command on {COUNT:,} templates", seconds, "s")
    yield Figure(f"{name}: that command over the loop", PAIRS / seconds / loop, "x", at_least=50)


def _on_device(matcher: Matcher, templates: Sequence[Template]) -> Iterator[Figure]:
    new, *known = templates
    stored, name = matcher.encode(known), f"GMN on {matcher.device}"
    pairs = len(known) * (len(known) - 1) // 2
    yield Figure(f"{name}: encoding", len(known) / _seconds(lambda: matcher.encode(known)), "/s")
    target = 20e6 if matcher.device.type == "cuda" and "H100" in torch.cuda.get_device_name() else None
    yield Figure(f"{name}: matching", pairs / _seconds(lambda: matcher.distances(stored)), "pairs/s", target)
    seconds = _seconds(lambda: matcher.distances(matcher.encode([new]), stored))
    yield Figure(f"{name}: one new template against {len(known):,}", 1000 * seconds, "ms", at_most=100)
    yield Figure(f"{name}: a stored encoding", len(stored.to_bytes()) / len(known), "bytes")
