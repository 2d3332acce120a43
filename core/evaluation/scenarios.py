"""The paper's two ways of spreading usage over clusters, and its sweeps over the cap and over N."""

from dataclasses import replace

import numpy as np

from core.arrays import Indices
from core.evaluation.baselines import contenders
from core.evaluation.metrics import Judge, over_seeds
from core.evaluation.results import LIST_LENGTH, Scenario, ScenarioName, Setting
from core.recommend.candidates import Candidates
from core.recommend.shelf import Shelf
from core.tdiou.outlines import Outlines

_CAPS = range(1, 7)  # figure 6
_LENGTHS, _CAP_FOR_LENGTHS = (2, 3, 4, 5, 6, 7, 8, 10, 12, 15, 20), 3  # figures 7 and 8


def scenarios(shelf: Shelf) -> dict[ScenarioName, Shelf]:
    """ODD is the usage as it is. ISD is left out where it would be the same by definition."""
    if not shelf.aged_usage.any() or len(np.unique(shelf.clusters)) < 2:
        return {"ODD": shelf}
    return {"ODD": shelf, "ISD": concentrated(shelf)}


def concentrated(shelf: Shelf) -> Shelf:
    """ISD: the same counts, highest first, dealt to the largest cluster, then the next, and so on."""
    labels = shelf.clusters[shelf.ranked]
    return dealt(shelf, shelf.ranked[np.lexsort((labels, -np.bincount(labels)[labels]))])


def dealt(shelf: Shelf, order: Indices) -> Shelf:
    """The catalogue with its usage dealt again, highest first, to the templates in this order."""
    donors = shelf.ranked[np.argsort(order)]
    return replace(shelf, usage=shelf.usage[donors], aged_usage=shelf.aged_usage[donors])


def candidates_of(shelf: Shelf, admissible: Indices | None = None) -> Candidates:
    ranked = shelf.ranked if admissible is None else admissible
    return Candidates(ranked, shelf.aged_usage, shelf.clusters, shelf.distances)


def sweep(shelf: Shelf, outlines: Outlines) -> Scenario:
    """Only lists shorter than the catalogue are tried: otherwise every method gives all of it."""
    judge, candidates, count = Judge(shelf, outlines), candidates_of(shelf), len(shelf.ranked)

    def setting(n: int, cap: int) -> Setting:
        methods = {}
        for name, seeds in contenders(candidates, n, cap, shelf.settings.suppression_radius).items():
            methods[name] = over_seeds([judge.run(chooser, candidates, timings=3)[1] for chooser in seeds])
        return Setting(n=n, max_per_cluster=cap, methods=methods)

    _, firsts = np.unique(shelf.clusters[shelf.ranked], return_index=True)
    return Scenario(
        clusters_in_top=np.bincount(firsts, minlength=count).cumsum().tolist(),
        by_cap=[setting(LIST_LENGTH, cap) for cap in _CAPS if count > LIST_LENGTH],
        by_n=[setting(n, _CAP_FOR_LENGTHS) for n in _LENGTHS if count > n],
    )
