"""The shipped model against tdIoU, on templates that it never saw."""

import math
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np

from benchmarks.figures import Figure
from core.formats.template_json import read_json_templates
from core.gmn.holdout import is_held_out
from core.gmn.matcher import Matcher
from core.gmn.quality import measure_quality
from core.gmn.shipped import shipped_weights
from core.samples.templates import generate_templates, sample_catalogue
from core.tdiou.similarity import similarities
from core.templates.batch import Batch
from core.templates.template import Template

REAL_LAYOUTS = Path(__file__).parents[2] / "shared/data/real-layouts.jsonl"


def run() -> Iterator[Figure]:
    yield Figure("size of the shipped model", len(shipped_weights()) / 1e6, "MB", at_most=2)
    for name, generate in ("broad", generate_templates), ("sample", sample_catalogue):
        # Another seed can repeat a simple layout, but no training ever sees a held-out one.
        unseen = [template for template in generate(5_000, 3) if is_held_out(template.layout)]
        yield from _accuracy(name, unseen, least_close=95)
    if REAL_LAYOUTS.exists():
        batch = Batch()
        read_json_templates(REAL_LAYOUTS.name, REAL_LAYOUTS.read_bytes(), batch)
        yield from _accuracy("real", batch.checked(), least_close=90)
    else:
        print(f"  real layouts skipped: there is no {REAL_LAYOUTS}")


def _accuracy(name: str, templates: Sequence[Template], least_close: float) -> Iterator[Figure]:
    matcher = Matcher(shipped_weights())
    d, s = matcher.distances(matcher.encode(templates)), similarities(templates)
    quality, name = measure_quality(d, s), f"{name}, {len(templates):,} templates"
    for measure, share, least in ("wide", quality.wide, 99.8), ("close", quality.close, least_close):
        yield Figure(f"{name}: {measure}", math.nan if share is None else 100 * share, "%", at_least=least)
    alike = (s >= 0.5) & ~np.eye(len(s), dtype=bool)
    yield Figure(f"{name}: mean error of d as 1 - s, where s ≥ 0.5", np.abs(d - (1 - s))[alike].mean())
