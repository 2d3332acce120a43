"""A template's usage: its baseline, as of some moment, plus the uses recorded after that moment."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple, Self

import numpy as np

from core.arrays import Floats, Indices
from core.usage.ledger import Ledger
from core.values import Value

_DAY = 86_400


class Baseline(NamedTuple):
    uses: int
    as_of: float  # Unix time


_NONE = Baseline(0, 0.0)


class Baselines(Value):
    templates: dict[str, Baseline] = {}  # noqa: RUF012 (pydantic copies defaults)

    def with_counts(self, counts: Mapping[str, int], as_of: float) -> Self:
        stated = {id: Baseline(count, as_of) for id, count in counts.items()}
        return self.model_copy(update={"templates": self.templates | stated})

    def news_among(self, counts: Mapping[str, int]) -> dict[str, int]:
        """The counts that are not the baselines already; dating those anew would drop the uses since."""
        return {id: n for id, n in counts.items() if id not in self.templates or self.templates[id].uses != n}


class Usage(NamedTuple):
    counted: Indices
    aged: Floats


def count_usage(
    ids: Sequence[str], baselines: Baselines, ledger: Ledger, *, now: float, half_life_days: float | None
) -> Usage:
    stated = np.array([baselines.templates.get(id, _NONE) for id in ids], np.float64).reshape(-1, 2)
    uses, as_of = stated.T
    template = templates_used(ids, ledger)
    later = ledger.at > np.append(as_of, np.inf)[template]
    template, at = template[later], ledger.at[later]
    counted = uses + np.bincount(template, minlength=len(ids))
    if half_life_days is None:
        return Usage(counted.astype(np.intp), counted)

    def faded(moments: Floats) -> Floats:
        return np.exp2(np.minimum(moments - now, 0) / (half_life_days * _DAY))

    return Usage(counted.astype(np.intp), uses * faded(as_of) + np.bincount(template, faded(at), len(ids)))


def templates_used(ids: Sequence[str], ledger: Ledger) -> Indices:
    """For each use, its template's place in `ids`, or -1."""
    index = {id: place for place, id in enumerate(ids)}
    return np.array([index.get(name, -1) for name in ledger.templates.names], np.intp)[ledger.templates.codes]
