"""Which templates a request allows (line 4 of Algorithm 1), one named requirement at a time."""

from collections.abc import Iterator, Sequence

import numpy as np

from core.arrays import Indices, Mask
from core.catalogue.profiles import ProfileTable
from core.recommend.request import Request

Requirement = tuple[str, Mask]  # the request's field, and the templates that meet it


def requirements(request: Request, table: ProfileTable) -> Iterator[Requirement]:
    """All but the story's, which the fit table judges."""
    if request.section is not None:
        yield "section", table.suits(request.section)
    if slot := request.slot:
        for field, most, actual in (
            ("slot.max_width", slot.max_width, table.width),
            ("slot.max_height", slot.max_height, table.height),
            ("slot.columns", slot.columns, table.columns),
        ):
            if most is not None:
                yield field, actual <= most
    for role, wanted in request.require.items():
        if wanted.min:
            yield f"require.{role}", table.counts[role] >= wanted.min
        if wanted.max is not None:
            yield f"require.{role}", table.counts[role] <= wanted.max
    if request.exclude:
        kept = np.ones(len(table), bool)
        kept[table.find(request.exclude)] = False
        yield "exclude", kept


def admit(ranked: Indices, wanted: Sequence[Requirement]) -> Indices:
    """Those of `ranked` that meet every requirement, in the same order."""
    if not wanted:
        return ranked
    meets_all = wanted[0][1]
    for _, meets in wanted[1:]:
        meets_all = meets_all & meets
    return ranked.compress(meets_all.take(ranked))


def emptied_by(wanted: Sequence[Requirement]) -> tuple[str, int]:
    """The first requirement that left no template, and how many it was given."""
    left = np.ones_like(wanted[0][1])
    for field, meets in wanted:
        if not (left & meets).any():
            return field, int(left.sum())
        left &= meets
    raise ValueError("some template meets every requirement")
