"""A template as the network sees it: a row for the whole, and a node for each element."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from core.arrays import Floats, Indices, Matrix
from core.tdiou.outlines import Outlines, owners

GRID = 8
# A node's columns: its place, which edges are made from, then its shape.
PLACE = 8  # box, centroid, area, and the share of its box that it fills
FRAME = 4  # log area, angle of the diagonal, log of the share covered, log count of elements
_TYPICAL_AREA_MM2 = 137 * 133
_EDGES_AT_ONCE = 2048


@dataclass(frozen=True, eq=False)
class Graphs:
    sizes: Indices  # the nodes of each template; they follow one another in `roles` and `nodes`
    wholes: Matrix
    roles: NDArray[np.uint8]
    nodes: Matrix

    def __len__(self) -> int:
        return len(self.sizes)

    @cached_property
    def _ends(self) -> Indices:
        return np.cumsum(self.sizes)

    def nodes_of(self, templates: Indices) -> Indices:
        """Where these templates' nodes stand in `roles` and `nodes`."""
        sizes = self.sizes[templates]
        return np.repeat(self._ends[templates] - np.cumsum(sizes), sizes) + np.arange(sizes.sum())

    def take(self, indices: ArrayLike) -> Self:
        chosen = np.asarray(indices)
        chosen = chosen if chosen.size else np.arange(0)
        nodes = self.nodes_of(chosen)
        return type(self)(self.sizes[chosen], self.wholes[chosen], self.roles[nodes], self.nodes[nodes])

    @classmethod
    def concatenate(cls, parts: Sequence[Self]) -> Self:
        if filled := [(p.sizes, p.wholes, p.roles, p.nodes) for p in parts if len(p)]:
            return cls(*map(np.concatenate, zip(*filled, strict=True)))
        nothing = np.empty((0, 0), np.float32)
        return cls(np.arange(0), nothing, np.empty(0, np.uint8), nothing)


def runs(costs: Indices, budget: int) -> list[range]:
    """Consecutive runs that each cost about `budget`: at most that, plus the cost of its first item."""
    starts = np.flatnonzero(np.diff((np.cumsum(costs) - 1) // budget, prepend=-1))
    return [range(start, stop) for start, stop in pairwise([*starts.tolist(), len(costs)])]


def graphs_of(outlines: Outlines) -> Graphs:
    boxes, areas, sizes = outlines.boxes, outlines.areas, outlines.sizes
    nodes = np.column_stack([boxes, outlines.centroids, areas, outlines.fills, _coverage(outlines)])
    covered = np.bincount(owners(sizes), areas)
    area, angle = outlines.frames.T
    wholes = np.column_stack([np.log(area / _TYPICAL_AREA_MM2), angle, np.log(covered), np.log(sizes)])
    return Graphs(sizes, wholes.astype(np.float32), outlines.roles.astype(np.uint8), nodes.astype(np.float32))


def _coverage(outlines: Outlines) -> Floats:
    """The share of each cell, in a grid over the frame, that each element's true shape covers."""
    lines = np.linspace(0, 1, GRID + 1)
    first = outlines.first_edge
    coverage = np.empty((len(outlines.areas), GRID**2))
    for run in runs(np.diff(first), _EDGES_AT_ONCE):
        left, right, y, slope, sign = outlines.edges[first[run.start] : first[run.stop]].T[:, :, None]
        x = np.clip(lines, left, right)
        heights = y + slope * (x - left)
        low, high = np.minimum(heights[:, :-1], heights[:, 1:]), np.maximum(heights[:, :-1], heights[:, 1:])
        # The mean, along the edge within a column of cells, of how far it passes each horizontal line.
        low, high = low[..., None] - lines, high[..., None] - lines
        past = np.where(low >= 0, low + high, np.maximum(high, 0) ** 2 / np.maximum(high - low, 1e-100)) / 2
        strips = -np.diff(past) * (sign * np.diff(x))[..., None]
        starts = first[run.start : run.stop] - first[run.start]
        coverage[run.start : run.stop] = np.add.reduceat(strips.reshape(-1, GRID**2), starts) * GRID**2
    return coverage
