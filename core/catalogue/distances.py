"""A symmetric distance matrix that grows by strips, so that adding k templates writes k rows."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from copy import copy

import numpy as np

from core.arrays import Floats, Indices, Matrix

_LOOSE_ROWS = 512  # trailing strips up to this height in all are merged in memory
_BAND = 256

Some = Indices | list[int] | slice


class Distances:
    """Distances between templates, read in place from strips that may be memory-mapped.

    A strip holds its k rows against every row up to its own last, so the first one is square.
    `rows` gives each template's row; templates with the same layout share one.
    """

    def __init__(self, strips: Sequence[Matrix], rows: Indices | None = None) -> None:
        self._strips = _merge_tail([np.ascontiguousarray(strip) for strip in strips])
        self._ends = [strip.shape[1] for strip in self._strips]
        self._rows = np.arange(self._ends[-1] if strips else 0) if rows is None else rows

    def __len__(self) -> int:
        return len(self._rows)

    def among(self, templates: Indices) -> "Distances":
        """Of these templates only, numbered in this order. It shares the strips."""
        view = copy(self)
        view._rows = self._rows.take(templates)
        return view

    def row(self, template: int) -> Matrix:
        """The distances from one template to every template."""
        return self._stored_row(self._rows[template]).take(self._rows)

    def between(self, these: Some, those: Some) -> Matrix:
        rows, columns = self._rows[these], self._rows[those]
        if len(self._strips) == 1:
            block: Matrix = self._strips[0].take(rows[:, None] * self._ends[0] + columns)
            return block
        block = np.empty((len(rows), len(columns)), np.float32)
        for strip, end in zip(self._strips, self._ends, strict=True):
            start = end - len(strip)
            own, seen = np.flatnonzero((rows >= start) & (rows < end)), np.flatnonzero(columns < end)
            block[own[:, None], seen] = strip[rows[own, None] - start, columns[seen]]
            if start:
                older, own = np.flatnonzero(rows < start), seen[columns[seen] >= start]
                block[older[:, None], own] = strip[columns[own] - start, rows[older, None]]
        return block

    def square(self) -> Matrix:
        """The whole matrix, as a new array."""
        square = np.empty((len(self), len(self)), np.float32)
        for start, band in self._bands():
            square[start : start + len(band), start:] = band
            square[start:, start : start + len(band)] = band.T
        return square

    def pairs(self) -> Floats:
        """Each pair once, row by row: scipy's condensed form."""
        pairs, filled = np.empty(len(self) * (len(self) - 1) // 2), 0
        for _, band in self._bands():
            for past_diagonal, row in enumerate(band, 1):
                rest = row[past_diagonal:]
                pairs[filled : filled + len(rest)] = rest
                filled += len(rest)
        return pairs

    def _bands(self) -> Iterator[tuple[int, Matrix]]:
        """A few rows at a time, from the diagonal on, with the number of the first."""
        for start in range(0, len(self), _BAND):
            yield start, self.between(slice(start, start + _BAND), slice(start, None))

    def _stored_row(self, row: int) -> Matrix:
        at = bisect_right(self._ends, row)
        own: Matrix = self._strips[at][row - self._ends[at]]
        later = [strip[:, row] for strip in self._strips[at + 1 :]]
        return np.concatenate([own, *later]) if later else own


def _merge_tail(strips: list[Matrix]) -> list[Matrix]:
    """A day of single additions would otherwise cost every lookup one step each."""
    first, height = len(strips), 0
    while first and height + len(strips[first - 1]) <= _LOOSE_ROWS:
        first -= 1
        height += len(strips[first])
    if len(strips) - first < 2:
        return strips
    merged = np.empty((height, strips[-1].shape[1]), np.float32)
    base = merged.shape[1] - height
    for strip in strips[first:]:
        start, end = strip.shape[1] - len(strip), strip.shape[1]
        merged[start - base : end - base, :end] = strip
        merged[: start - base, start:end] = strip[:, base:start].T
    return [*strips[:first], merged]
