"""The template paper's claims, each beside what the sample catalogue gives.

`python -m benchmarks.claims` rewrites the table in docs/evaluation.md.
"""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise
from pathlib import Path
from statistics import fmean
from typing import NamedTuple

from benchmarks.figures import Figure
from benchmarks.sample_shelves import sample_shelf
from core.evaluation.accuracy import accuracy
from core.evaluation.evaluate import census
from core.evaluation.results import MethodName, Setting
from core.evaluation.scenarios import candidates_of, scenarios, sweep
from core.recommend.shelf import Shelf
from core.recommend.trs import trs
from core.tdiou.outlines import Outlines, outline

PAGE = Path(__file__).parents[1] / "docs" / "evaluation.md"
SEED = 0  # the catalogue of `makeready demo`
OTHER_SEEDS = range(611, 631)
_BASELINES: tuple[MethodName, ...] = ("MostPopular", "CClusDiv", "AClusDiv")
_ROUNDING = 1e-9


class Finding(NamedTuple):
    claim: str
    measured: str
    holds: bool


def run() -> Iterator[Figure]:
    for own, elsewhere in _tallied():
        yield Figure(f"{own.claim}: holds on", own.holds + elsewhere, f"of {1 + len(OTHER_SEEDS)}")


def table() -> str:
    rows = [
        f"| The paper's claim | On the sample catalogue | Holds? | Of {len(OTHER_SEEDS)} others, holds on |",
        "| --- | --- | --- | --- |",
    ]
    for (claim, measured, holds), elsewhere in _tallied():
        rows.append(f"| {claim} | {measured} | {'Yes' if holds else '**No**'} | {elsewhere} |")
    return "\n".join(rows)


def _tallied() -> Iterator[tuple[Finding, int]]:
    """Each finding, and on how many other catalogues it holds: one list can be luck."""
    for own, *others in zip(*map(_findings, (SEED, *OTHER_SEEDS)), strict=True):
        yield own, sum(other.holds for other in others)


def _findings(seed: int) -> list[Finding]:
    shelf, templates = sample_shelf(seed)
    outlines = outline(templates)
    return [*_offline(shelf, outlines), *_online(shelf, outlines), _nested(shelf)]


def _offline(shelf: Shelf, outlines: Outlines) -> Iterator[Finding]:
    model, facts = accuracy(shelf.distances, outlines, fine_tuned=False), census(shelf)
    wide, close = model.wide or 0, model.close or 0
    yield Finding(
        "The GMN orders 98% of triplets rightly", f"*wide* {wide:.2%}, *close* {close:.2%}", wide >= 0.98
    )
    single = sum(cluster.templates == 1 for cluster in facts.clusters)
    yield Finding(
        "Over 20 clusters (of the paper's 81) hold one template",
        f"{len(facts.clusters)} clusters, {single} single",
        single > 20,
    )


def _online(shelf: Shelf, outlines: Outlines) -> Iterator[Finding]:
    odd, isd = (sweep(scenario, outlines) for scenario in scenarios(shelf).values())
    top = odd.clusters_in_top[19]
    yield Finding(
        "ODD: the 20 most used mostly have a cluster each (15 or more)", f"{top} clusters", top >= 15
    )
    # A cap of N or more moves no weight, so figure 6 is summed up by caps 1 to 4, and figure 7 by N above 3.
    odd_caps, isd_caps = odd.by_cap[:4], isd.by_cap[:4]
    odd_lengths, isd_lengths = ([s for s in found.by_n if s.n > s.max_per_cluster] for found in (odd, isd))

    yield _leads("ODD: TRS is the most diverse, over the caps", odd_caps, "diversity")
    yield _leads("ODD: TRS is the most diverse, over N", odd_lengths, "diversity")
    yield _leads("ISD: TRS is the most diverse, over the caps", isd_caps, "diversity")
    yield _leads("ISD: TRS is the most diverse, over N", isd_lengths, "diversity")
    yield _always_leads("ISD: TRS is the most diverse at every cap below N", isd_caps, "diversity")
    by_cap, by_n = _series(isd.by_cap[:5], "trs", "diversity"), _series(isd.by_n, "trs", "diversity")
    yield Finding(
        "ISD: TRS's diversity peaks at a cap above 1",
        f"Caps 1 to 5: {_listed(by_cap)}",
        max(by_cap) > by_cap[0],
    )
    at_n = _series(isd.by_cap[4:5], "MostPopular", "diversity")[0]
    yield Finding(
        "ISD: at a cap of N, TRS meets the baselines",
        f"TRS {by_cap[4]:.3f}, MostPopular {at_n:.3f}",
        abs(by_cap[4] - at_n) < 0.01,
    )
    peak = isd.by_n[by_n.index(max(by_n))].n
    yield Finding("ISD: diversity peaks near N = twice the cap (5 to 7)", f"At N = {peak}", 5 <= peak <= 7)

    for name, caps in (("ODD", odd_caps), ("ISD", isd_caps)):
        ndcg = _means(caps, "ndcg")
        lowest = ndcg["trs"] < min(ndcg[method] for method in _BASELINES) - _ROUNDING
        yield Finding(f"{name}: TRS pays with a lower nDCG than both ClusDivs", _named(ndcg), lowest)
    ndcg = _means(odd_lengths, "ndcg")
    yield Finding(
        "ODD: CClusDiv loses most nDCG once N passes the cap",
        _named(ndcg),
        min(ndcg.values()) == ndcg["CClusDiv"] < 1,
    )

    popular, classic, ours = (
        _series(odd.by_cap[:5], m, "long_tail_share") for m in ("MostPopular", "CClusDiv", "trs")
    )
    yield Finding(
        "MostPopular offers nothing from the long tail", f"Share {max(popular):.2f}", not any(popular)
    )
    yield Finding(
        "CClusDiv's long-tail share falls as the cap rises",
        f"Caps 1 to 5: {_listed(classic)}",
        classic[0] > classic[-1] and classic == sorted(classic, reverse=True),
    )
    yield Finding(
        "ODD: TRS offers a long-tail template at every cap", f"Caps 1 to 5: {_listed(ours)}", all(ours)
    )
    yield _always_leads(
        "ISD: TRS has the highest long-tail share at every cap below N", isd_caps, "long_tail_share"
    )

    times = _means(odd_lengths + isd_lengths, "milliseconds")
    order = sorted(times, key=times.__getitem__)[1:]
    yield Finding(
        "AClusDiv is quickest, then TRS, then CClusDiv",
        ", ".join(order).replace("trs", "TRS"),
        order == ["AClusDiv", "trs", "CClusDiv"],
    )
    times = _means(isd_lengths[-1:], "milliseconds")
    slower = times["trs"] > times["CClusDiv"]
    yield Finding(
        "ISD: TRS ends up slower than CClusDiv", f"{'Slower' if slower else 'Quicker'} at N = 20", slower
    )


def _nested(shelf: Shelf) -> Finding:
    steps = []
    for scenario in scenarios(shelf).values():
        for cap in (1, 2, 3):
            radius = shelf.settings.suppression_radius
            lists = [
                set(trs(candidates_of(scenario), n, max_per_cluster=cap, radius=radius)) for n in range(1, 32)
            ]
            steps += [shorter < longer for shorter, longer in pairwise(lists)]
    return Finding(
        "The list for N lies within that for N + 1", f"{sum(steps)} of {len(steps)} steps", all(steps)
    )


def _series(settings: Sequence[Setting], method: MethodName, measure: str) -> list[float]:
    return [getattr(setting.methods[method], measure).mean for setting in settings]


def _means(settings: Sequence[Setting], measure: str) -> dict[MethodName, float]:
    return {method: fmean(_series(settings, method, measure)) for method in ("trs", *_BASELINES)}


def _is_ahead(means: dict[MethodName, float]) -> bool:
    return means["trs"] > max(means[method] for method in _BASELINES) + _ROUNDING


def _leads(claim: str, settings: Sequence[Setting], measure: str) -> Finding:
    means = _means(settings, measure)
    return Finding(claim, _named(means), _is_ahead(means))


def _always_leads(claim: str, settings: Sequence[Setting], measure: str) -> Finding:
    ours, theirs = (_listed(_series(settings, method, measure)) for method in ("trs", "AClusDiv"))
    holds = all(_is_ahead(_means([setting], measure)) for setting in settings)
    return Finding(claim, f"TRS {ours}; AClusDiv {theirs}", holds)


def _named(means: dict[MethodName, float]) -> str:
    return ", ".join(f"{method.replace('trs', 'TRS')} {mean:.3f}" for method, mean in means.items())


def _listed(values: Sequence[float]) -> str:
    return ", ".join(f"{value:.2f}" for value in values)


if __name__ == "__main__":
    fresh = table()
    page = re.sub(r"^\| The paper's claim .*(\n\|.*)*", lambda _: fresh, PAGE.read_text("utf-8"), flags=re.M)
    PAGE.write_text(page, "utf-8")
    print(fresh)
