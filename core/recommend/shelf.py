"""One published version of a catalogue, in memory and never changed."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np

from core.arrays import Floats, Indices
from core.catalogue.distances import Distances
from core.catalogue.profiles import ProfileTable
from core.catalogue.settings import CatalogueSettings
from core.recommend.reply import Shelved
from core.taste.ratings import Ratings

_RANKINGS_KEPT = 256


class Ranking(NamedTuple):
    ratings: Floats
    ranked: Indices  # best first

    @classmethod
    def by(cls, ratings: Floats) -> Self:
        # Templates stand in id order, so a stable sort breaks ties by id.
        return cls(ratings, np.argsort(-ratings, kind="stable"))


@dataclass(frozen=True)
class Shelf:
    version: int
    settings: CatalogueSettings
    table: ProfileTable
    distances: Distances
    clusters: Indices
    usage: Indices  # as counted
    aged_usage: Floats  # as rated: the same, unless the catalogue sets a half-life
    tastes: Ratings | None = None
    _personal: dict[str, Ranking] = field(default_factory=dict, init=False, repr=False)

    @cached_property
    def impersonal(self) -> Ranking:
        return Ranking.by(self.aged_usage)

    @property
    def ranked(self) -> Indices:
        """Most used first."""
        return self.impersonal.ranked

    def describe(self, index: int) -> Shelved:
        table = self.table
        return {
            "id": table.ids[index],
            "cluster": self.clusters.item(index),
            "usage": self.usage.item(index),
            "width": table.width.item(index),
            "height": table.height.item(index),
            "columns": table.columns.item(index),
        }

    def ranking_for(self, editor: str | None) -> Ranking:
        """An editor whose taste is not known gets exactly the impersonal one."""
        if editor is None or self.tastes is None:
            return self.impersonal
        if (ranking := self._personal.get(editor)) is None:
            if (ratings := self.tastes.of(editor, self.aged_usage)) is None:
                return self.impersonal
            if len(self._personal) >= _RANKINGS_KEPT:
                self._personal.clear()
            ranking = self._personal[editor] = Ranking.by(ratings)
        return ranking
