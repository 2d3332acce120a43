"""One published version of a catalogue, in memory and never changed."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from core.arrays import Floats, Indices
from core.catalogue.distances import Distances
from core.catalogue.profiles import ProfileTable
from core.catalogue.settings import CatalogueSettings


@dataclass(frozen=True)
class Shelf:
    version: int
    settings: CatalogueSettings
    table: ProfileTable
    distances: Distances
    clusters: Indices
    usage: Indices  # as counted
    aged_usage: Floats  # as rated: the same, unless the catalogue sets a half-life

    @cached_property
    def ranked(self) -> Indices:
        """Most used first. Templates stand in id order, so a stable sort breaks ties by id."""
        return np.argsort(-self.aged_usage, kind="stable")
