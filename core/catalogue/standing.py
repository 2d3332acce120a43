"""The part of a version that changes often: where each template stands, in the order of the profiles."""

from typing import NamedTuple, Self

import numpy as np
import safetensors.numpy

from core.arrays import Floats, Indices


class Standing(NamedTuple):
    rows: Indices  # in the distance matrix
    clusters: Indices
    usage: Indices
    aged_usage: Floats

    @classmethod
    def empty(cls) -> Self:
        nothing = np.empty(0, np.intp)
        return cls(nothing, nothing, nothing, np.empty(0))

    def to_bytes(self) -> bytes:
        return safetensors.numpy.save(self._asdict())

    @classmethod
    def from_bytes(cls, data: bytes) -> Self:
        return cls(**safetensors.numpy.load(data))
