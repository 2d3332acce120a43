"""Which editor used which template, and when."""

from typing import NamedTuple, Self

import numpy as np

from core.arrays import Floats, Indices


class Uses(NamedTuple):
    """Parallel arrays, in any order."""

    editors: Indices
    templates: Indices
    times: Floats

    def take(self, places: Indices | slice) -> Self:
        return type(self)(self.editors[places], self.templates[places], self.times[places])

    def periods(self, start: int, count: int) -> list[int]:
        """Bounds that cut time-ordered uses, from `start` on, into even parts, never within an instant."""
        cuts = np.linspace(start, len(self.times), count, endpoint=False).astype(np.intp)
        return [*np.unique(np.searchsorted(self.times, self.times[cuts])).tolist(), len(self.times)]

    def usage(self, before: int, baseline: Floats) -> Floats:
        return baseline + np.bincount(self.templates[:before], minlength=len(baseline))


class Histories:
    """Each editor's templates, from uses in time order."""

    def __init__(self, uses: Uses, editors: int) -> None:
        order = np.argsort(uses.editors, kind="stable")
        self._templates = uses.templates[order]
        self.bounds = np.searchsorted(uses.editors[order], np.arange(editors + 1))
        self.place_of_use = np.empty_like(order)
        self.place_of_use[order] = np.arange(len(order))

    def before(self, editors: Indices, places: Indices, length: int) -> Indices:
        """The editors' last templates before these places, padded with -1."""
        window = places[:, None] + np.arange(-length, 0)
        return np.where(window >= self.bounds[editors, None], self._templates[window.clip(0)], -1)
