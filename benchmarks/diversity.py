"""`spread` against TRS, pyversity and exhaustive search: variety at equal nDCG, then time.

The search was tuned on the sample catalogues of seeds 1 to 7, and none of those is used here.
"""

import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import partial
from itertools import combinations, pairwise, product
from statistics import fmean, median

import numpy as np
from pyversity import diversify
from scipy.sparse.linalg import eigsh

from benchmarks.figures import Figure
from benchmarks.sample_shelves import sample_shelf, usage_draws
from core.arrays import Indices, Matrix
from core.evaluation.results import ScenarioName
from core.evaluation.scenarios import candidates_of, scenarios
from core.recommend.candidates import Candidates
from core.recommend.measures import discounts, diversity, ndcg
from core.recommend.methods import choose
from core.recommend.request import Request
from core.recommend.shelf import Shelf
from core.samples.templates import sample_catalogue
from tests.support.shelves import shelve

SEEDS, DRAWS = (601, 602, 603, 604), 8
LENGTHS, CAPS = (5, 10), (1, 2)
RADIUS = 0.1
KNOBS = np.linspace(0, 1, 21).tolist()
# pyversity is slower the longer its vectors are. LayoutGMN's own have 1,024 numbers.
TIMED_DIMENSIONS = 128


def run() -> Iterator[Figure]:
    shelves = [sample_shelf(seed)[0] for seed in SEEDS]
    yield from _variety(shelves)
    yield from _against_every_list(shelves)
    yield from _speed()


def _ask(candidates: Candidates, **fields: object) -> list[int]:
    return choose(candidates, Request.parse(fields), RADIUS)


def _kept(candidates: Candidates, chosen: list[int] | Indices) -> float:
    """Every method's list is sorted by usage first, which can only raise its nDCG."""
    usage = candidates.usage
    return ndcg(np.sort(usage[chosen])[::-1], usage[candidates.ranked[: len(chosen)]])


def _similarity(candidates: Candidates, chosen: list[int] | Indices) -> float:
    return 1 - diversity(candidates.distances.between(chosen, chosen))


def _embed(shelf: Shelf, dimensions: int) -> tuple[Matrix, float]:
    """Unit vectors whose cosines are 1 - distance, from its leading eigenvectors; and the mean error."""
    similarities = 1 - shelf.distances.square()
    if dimensions < len(similarities):
        values, vectors = eigsh(similarities, dimensions, which="LA", v0=similarities[0])
    else:
        values, vectors = np.linalg.eigh(similarities)
    vectors = vectors * np.sqrt(values.clip(0))
    vectors = np.ascontiguousarray(vectors / np.linalg.norm(vectors, axis=1, keepdims=True), np.float32)
    return vectors, float(np.abs(vectors @ vectors.T - similarities).mean())


def _peer_lists(candidates: Candidates, vectors: Matrix, n: int) -> list[tuple[float, float]]:
    """The nDCG and similarity of each of pyversity's 63 settings. The first is the most popular list."""
    scores = candidates.usage / candidates.usage.max()
    lists = [
        diversify(vectors, scores, n, *setting).indices for setting in product(("mmr", "msd", "dpp"), KNOBS)
    ]
    return [(_kept(candidates, chosen), _similarity(candidates, chosen)) for chosen in lists]


def _variety(shelves: list[Shelf]) -> Iterator[Figure]:
    found: dict[tuple[ScenarioName, int], list[tuple[float, float, float]]] = defaultdict(list)
    errors, below = [], 0
    for shelf in shelves:
        vectors, error = _embed(shelf, len(shelf.ranked))
        errors.append(error)
        for draw, n in product(usage_draws(shelf, DRAWS), LENGTHS):
            for name, scenario in scenarios(draw).items():
                candidates = candidates_of(scenario)
                peers = _peer_lists(candidates, vectors, n)
                for cap in CAPS:
                    lists = [_ask(candidates, method=m, n=n, max_per_cluster=cap) for m in ("trs", "spread")]
                    floor, kept = (_kept(candidates, chosen) for chosen in lists)
                    trs, spread = (_similarity(candidates, chosen) for chosen in lists)
                    peer = min(similarity for reached, similarity in peers if reached >= floor - 1e-9)
                    below += kept < floor or spread > trs + 1e-12
                    found[name, n].append((trs, peer, spread))
    every = [case for cases in found.values() for case in cases]
    yield Figure("pyversity's vectors (452 numbers): mean error of a cosine", fmean(errors))
    yield Figure(
        f"requests, of {len(every)}, where spread is below trs in nDCG or diversity", below, at_most=0
    )
    for (name, n), cases in sorted(found.items()):
        trs, peer, spread = np.mean(cases, axis=0).tolist()
        label = f"{name}, N = {n}: mean similarity,"
        yield Figure(f"{label} trs", trs)
        yield Figure(f"{label} pyversity's best setting for each case", peer)
        yield Figure(f"{label} spread", spread)
        yield Figure(
            f"{label} spread / trs", spread / trs, "×", at_most=0.5 if (name, n) == ("ISD", 5) else None
        )
        yield Figure(f"{label} spread / pyversity", spread / peer, "×", at_most=1)
    yield Figure("requests where pyversity's best is more varied", sum(p < s - 1e-6 for _, p, s in every))


def _against_every_list(shelves: list[Shelf], count: int = 30, n: int = 5) -> Iterator[Figure]:
    """On more templates than `spread` itself would search exhaustively."""
    random, lists = np.random.default_rng(0), np.array(list(combinations(range(count), n)))
    shares, reversals = [], []
    for shelf, _ in product(shelves, range(25)):
        candidates = candidates_of(
            shelf, shelf.ranked[np.sort(random.choice(len(shelf.ranked), count, False))]
        )
        distances = candidates.distances.between(candidates.ranked, candidates.ranked)
        gains = candidates.usage[candidates.ranked][lists] @ discounts(n)
        means = np.mean([distances[lists[:, a], lists[:, b]] for a, b in combinations(range(n), 2)], axis=0)
        reached = []
        for keep in np.linspace(0, 1, 11).tolist():
            chosen = _ask(candidates, method="spread", n=n, keep=keep)
            shares.append(
                (1 - _similarity(candidates, chosen)) / means[gains >= keep * gains[0] - 1e-9].max()
            )
            reached.append(_kept(candidates, chosen))
        reversals += [higher < lower for lower, higher in pairwise(reached)]
    label = f"{n} of {count}, {len(shares):,} requests with keep 0 to 1:"
    yield Figure(f"{label} share that are optimal", fmean(share > 1 - 1e-5 for share in shares))
    yield Figure(f"{label} mean diversity / optimum", fmean(shares), "×")
    yield Figure(f"{label} worst diversity / optimum", min(shares), "×")
    yield Figure(f"steps of 0.1 up in keep, of {len(reversals):,}, that lower the nDCG", sum(reversals))


def _speed() -> Iterator[Figure]:
    times: dict[tuple[ScenarioName, int], list[list[float]]] = defaultdict(list)
    errors = []
    for seed in SEEDS[:3]:
        shelf, _ = shelve(sample_catalogue(5_000, seed))  # by tdIoU, which the model imitates
        vectors, error = _embed(shelf, TIMED_DIMENSIONS)
        errors.append(error)
        for draw, n, cap in product(usage_draws(shelf, 4), LENGTHS, CAPS):
            for name, scenario in scenarios(draw).items():
                candidates = candidates_of(scenario)
                scores = (candidates.usage / candidates.usage.max()).astype(np.float32)
                requests = [Request(method=method, n=n, max_per_cluster=cap) for method in ("trs", "spread")]
                ours = [partial(choose, candidates, request, RADIUS) for request in requests]
                peer_time = _milliseconds(partial(diversify, vectors, scores, n))
                times[name, n].append([peer_time, *map(_milliseconds, ours)])
    label = "5,000 templates"
    yield Figure(
        f"{label}: pyversity's vectors ({TIMED_DIMENSIONS} numbers), error of a cosine", fmean(errors)
    )
    for (name, n), cases in sorted(times.items()):
        peer, trs, spread = np.mean(cases, axis=0).tolist()
        yield Figure(f"{label}, {name}, N = {n}: pyversity's default (DPP)", peer, "ms")
        yield Figure(f"{label}, {name}, N = {n}: trs / pyversity", trs / peer, "×", at_most=0.5)
        yield Figure(f"{label}, {name}, N = {n}: spread / pyversity", spread / peer, "×", at_most=1)
    for n in (100, 1_000):
        call = partial(_ask, candidates_of(shelf), method="spread", n=n)
        yield Figure(f"{label}, ODD, N = {n:,}: spread", _milliseconds(call, 3), "ms")


def _milliseconds(call: Callable[[], object], repeats: int = 21) -> float:
    """The median CPU time of the calling thread: any threads that BLAS lends pyversity come free."""

    def once() -> float:
        started = time.thread_time()
        call()
        return (time.thread_time() - started) * 1000

    return median(once() for _ in range(repeats))
