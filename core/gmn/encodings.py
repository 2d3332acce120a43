"""What the network computes once for each template, to be stored and matched many times."""

from dataclasses import fields
from typing import Self

import numpy as np
import safetensors.numpy
from safetensors import SafetensorError

from core.arrays import Matrix
from core.errors import Corrupt
from core.gmn.graphs import FRAME, Graphs


class Encodings(Graphs):
    """Graphs after message passing. They belong to the model that made them."""

    @property
    def vectors(self) -> Matrix:
        """One per template: alike templates have vectors that are near one another."""
        return self.wholes[:, FRAME:]

    def to_bytes(self) -> bytes:
        return safetensors.numpy.save(
            {field.name: np.ascontiguousarray(getattr(self, field.name)) for field in fields(self)}
        )

    @classmethod
    def from_bytes(cls, data: bytes) -> Self:
        try:
            encodings = cls(**safetensors.numpy.load(data))
        except (SafetensorError, TypeError) as error:
            raise Corrupt(f"the stored encodings cannot be read: {error}") from None
        nodes = encodings.sizes.sum()
        if (len(encodings.wholes), len(encodings.roles), len(encodings.nodes)) != (
            len(encodings),
            nodes,
            nodes,
        ):
            raise Corrupt("the stored encodings cannot be read: their parts differ in length")
        return encodings
