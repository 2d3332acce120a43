"""Training batches: a few neighbourhoods of alike templates, every pair labelled by tdIoU."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from core.arrays import Floats, Indices
from core.gmn.graphs import graphs_of
from core.tdiou.outlines import outline
from core.tdiou.similarity import similarities_among
from core.templates.template import MAX_ELEMENTS, Template

SIDE = 16  # rows, and columns, from each neighbourhood
_SEARCHED = (48, 1500)  # the more templates are searched, the tighter the neighbourhood
_KIN = 6  # variants of one design stand side by side in a source


@dataclass(frozen=True)
class TrainingBatch:
    templates: Indices  # in `Batches.graphs`: the rows, then the columns
    similarities: Floats


class Batches:
    def __init__(self, *sources: tuple[Sequence[Template], int]) -> None:
        """Each source is some templates, and how many neighbourhoods of a batch come from them."""
        self._outlines = outline([template for templates, _ in sources for template in templates])
        self.graphs = graphs_of(self._outlines)
        self._draws: list[range] = []
        start = 0
        for templates, neighbourhoods in sources:
            self._draws += [range(start, start + len(templates))] * neighbourhoods
            start += len(templates)

    def draw(self, seed: int, step: int, side: int = SIDE) -> TrainingBatch:
        """It depends on its arguments alone, so a resumed training sees the same batches.

        A smaller `side` gives a part of the same batch.
        """
        random = np.random.default_rng([seed, step])
        neighbourhoods = [self._neighbourhood(source, random) for source in self._draws]
        rows, columns = (
            np.concatenate([self._trimmed(n[half::2][:side]) for n in neighbourhoods]) for half in (0, 1)
        )
        labels = similarities_among(self._outlines, rows, columns)
        return TrainingBatch(np.concatenate([rows, columns]), labels)

    def _neighbourhood(self, source: range, random: np.random.Generator) -> Indices:
        anchor = random.integers(source.start, source.stop, size=1)
        searched = int(np.exp(random.uniform(*np.log(_SEARCHED))))
        kin = np.clip(anchor + np.arange(-_KIN, _KIN + 1), source.start, source.stop - 1)
        candidates = np.union1d(kin, random.integers(source.start, source.stop, searched))
        nearest = np.argsort(-similarities_among(self._outlines, anchor, candidates)[0], kind="stable")
        return random.permutation(candidates[nearest[: 2 * SIDE]])

    def _trimmed(self, chosen: Indices) -> Indices:
        """Fewer templates when they are crowded, which bounds a step's time and memory."""
        return chosen[np.cumsum(self.graphs.sizes[chosen]) <= MAX_ELEMENTS]
