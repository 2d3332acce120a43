"""The paper's measures of a list (section 4.3.1), and ours."""

import math
import time
from collections.abc import Sequence
from statistics import fmean

import numpy as np

from core.evaluation.baselines import Chooser
from core.evaluation.results import Band, Scores
from core.recommend.candidates import Candidates
from core.recommend.measures import diversity, ndcg
from core.recommend.shelf import Shelf
from core.tdiou.outlines import Outlines
from core.tdiou.similarity import similarities_among

HEAD_SHARE = 0.04
ALIKE = 0.7  # the tdIoU similarity from which two templates count as look-alikes

Marks = dict[str, float]  # one list's measures, under the names of `Scores`


def head_size(templates: int) -> int:
    return min(templates, max(1, round(templates * HEAD_SHARE)))


class Judge:
    """Runs methods on a catalogue, and marks their lists."""

    def __init__(self, shelf: Shelf, outlines: Outlines) -> None:
        self._outlines = outlines
        self._used = bool(shelf.aged_usage.any())
        self._in_tail = np.ones(len(shelf.ranked), bool)
        self._in_tail[shelf.ranked[: head_size(len(shelf.ranked))]] = False

    def run(self, chooser: Chooser, candidates: Candidates, timings: int = 1) -> tuple[list[int], Marks]:
        """A method's list, of two templates or more, and its marks. The time is the best of `timings`."""
        marks = {"milliseconds": math.inf}
        for _ in range(timings):
            started = time.perf_counter()
            chosen = chooser()
            marks["milliseconds"] = min(marks["milliseconds"], (time.perf_counter() - started) * 1000)
        pairs = np.triu_indices(len(chosen), 1)
        distances = candidates.distances.between(chosen, chosen)
        similarities = similarities_among(self._outlines, np.array(chosen))
        marks["diversity"] = diversity(distances)
        marks["tdiou_diversity"] = diversity(1 - similarities)
        marks["least_distance"] = float(distances[pairs].min())
        marks["look_alikes"] = float(similarities[pairs].max() >= ALIKE)
        if self._used:
            marks["ndcg"] = ndcg(candidates.usage[chosen], candidates.usage[candidates.ranked[: len(chosen)]])
            marks["long_tail_share"] = float(self._in_tail[chosen].mean())
        return chosen, marks


def average(lists: Sequence[Marks]) -> Marks:
    return {name: fmean(marks[name] for marks in lists) for name in lists[0]}


def over_seeds(seeds: Sequence[Marks]) -> Scores:
    bands = {name: Band.of([marks[name] for marks in seeds]) for name in seeds[0]}
    return Scores.model_validate({"ndcg": None, "long_tail_share": None, **bands})
