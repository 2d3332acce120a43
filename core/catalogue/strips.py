"""Computing new rows of distances, at once or block by block."""

from itertools import pairwise
from typing import TYPE_CHECKING

import numpy as np

from core.arrays import Matrix
from core.gmn.encodings import Encodings

if TYPE_CHECKING:
    from core.gmn.matcher import Matcher


def pairs(new: int, older: int) -> int:
    return new * older + new * (new - 1) // 2


def strip(matcher: "Matcher", new: Encodings, older: list[Encodings]) -> Matrix:
    """The new templates against the older ones, then against each other."""
    before = [matcher.distances(new, Encodings.concatenate(older))] if sum(map(len, older)) else []
    return np.hstack([*before, matcher.distances(new)])


def block_ends(new: int, older: int, pairs_per_block: int) -> tuple[int, ...]:
    """Where to cut `new` rows so that each block costs about the same."""
    total = np.cumsum(older + np.arange(new))
    blocks = max(1, round(total[-1] / pairs_per_block))
    cuts = np.searchsorted(total, np.linspace(0, total[-1], blocks + 1)[1:-1]) + 1
    return tuple(sorted({*cuts.tolist(), new}))


class StripAssembly:
    """A strip put together from blocks, with room for the rows added while they were computed."""

    def __init__(self, ends: tuple[int, ...], base: int, added_since: Matrix) -> None:
        self._spans, self._base = list(pairwise((0, *ends))), base
        own = base + added_since.shape[1]
        self.strip = np.empty((ends[-1], own + ends[-1]), np.float32)
        self.strip[:, base:own] = added_since
        self._square = self.strip[:, own:]

    def place(self, number: int, block: Matrix) -> None:
        start, end = self._spans[number]
        self.strip[start:end, : self._base] = block[:, : self._base]
        self._square[start:end, :end] = block[:, self._base :]
        self._square[:start, start:end] = block[:, self._base : self._base + start].T
