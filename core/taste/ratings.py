"""Editors' tastes as they are stored and served. This is on the request path, so it needs only numpy."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from core.arrays import Floats, Indices, Matrix
from core.errors import Incompatible
from core.packing import pack, unpack

# Ratings are divided by 10⁷ to suppress look-alikes, and no taste may outweigh that.
MAX_SCORE = 5.0


class Styles(NamedTuple):
    """A fixed map from the layout model's encodings to unit vectors, whatever their scale."""

    centre: Matrix
    basis: Matrix

    @classmethod
    def of(cls, vectors: Matrix, width: int) -> Self:
        centre = vectors.mean(0)
        _, spreads, directions = np.linalg.svd(vectors - centre, full_matrices=False)
        basis = np.zeros((vectors.shape[1], width), np.float32)
        # Evening out the directions stops size alone from deciding what is alike.
        basis[:, : len(spreads)] = directions[:width].T / np.sqrt(spreads[:width] + 0.01 * spreads[0] + 1e-9)
        return cls(centre, basis)

    def __call__(self, vectors: Matrix) -> Matrix:
        styles = (vectors - self.centre) @ self.basis
        unit: Matrix = styles / np.linalg.norm(styles, axis=1, keepdims=True).clip(1e-9)
        return unit


class Taste(NamedTuple):
    vector: Matrix  # the user model's, to be multiplied with a template's style
    recent: list[str]  # the templates that the editor used last


@dataclass(frozen=True)
class Tastes:
    """They belong to the layout model whose encodings they were learned from."""

    styles: Styles
    loyalty: float  # what one recent use by the editor is worth, as a share of all usage
    editors: dict[str, Taste]

    def without(self, editor: str) -> Self:
        return replace(self, editors={name: taste for name, taste in self.editors.items() if name != editor})

    def bind(self, template_ids: Sequence[str], vectors: Matrix) -> "Ratings":
        """For one served list of templates, which may hold some that training never saw."""
        if vectors.shape[1] != len(self.styles.centre):
            raise Incompatible("the editors' tastes were learned with another layout model")
        return Ratings(self, {id: row for row, id in enumerate(template_ids)}, self.styles(vectors))

    def to_bytes(self) -> bytes:
        facts = {
            "loyalty": self.loyalty,
            "recent": {name: each.recent for name, each in self.editors.items()},
        }
        vectors = np.array([taste.vector for taste in self.editors.values()], np.float32)
        return pack("tastes", facts, self.styles._asdict() | {"editors": vectors})

    @classmethod
    def from_bytes(cls, data: bytes) -> Self:
        facts, arrays = unpack("tastes", data)
        known = zip(facts["recent"].items(), arrays["editors"], strict=True)
        editors = {name: Taste(vector, recent) for (name, recent), vector in known}
        return cls(Styles(arrays["centre"], arrays["basis"]), facts["loyalty"], editors)


class Ratings:
    def __init__(self, tastes: Tastes, rows: dict[str, int], styles: Matrix) -> None:
        self._styles = styles
        self._editors: dict[str, tuple[Matrix, Indices, Floats]] = {}
        for name, taste in tastes.editors.items():
            uses = Counter(rows[id] for id in taste.recent if id in rows)
            worth = tastes.loyalty * np.array(list(uses.values()), np.float64)
            self._editors[name] = taste.vector, np.array(list(uses), np.intp), worth

    def of(self, editor: str, usage: NDArray[Any]) -> Floats | None:
        """(usage + 1 + the editor's own recent uses, weighted) · exp(score), or None for a stranger.

        `usage` and the result cover all the bound templates, in their order.
        """
        if editor not in self._editors:
            return None
        vector, used, worth = self._editors[editor]
        ratings: Floats = usage + 1.0
        ratings[used] += worth * ratings.sum()
        ratings *= np.exp((self._styles @ vector).clip(-MAX_SCORE, MAX_SCORE))
        return ratings
