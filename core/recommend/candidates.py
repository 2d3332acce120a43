"""What every method chooses from."""

from dataclasses import dataclass

from core.arrays import Floats, Indices
from core.catalogue.distances import Distances


@dataclass(frozen=True, slots=True)
class Candidates:
    ranked: Indices  # the admissible templates, best first
    usage: Floats  # of every template in the version; an editor's rating may stand in for it
    clusters: Indices  # of every template in the version
    distances: Distances
