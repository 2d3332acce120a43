import json
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from core.recommend.trs import trs
from tests.support.candidates import candidates, random_candidates

CASES = [json.loads(line) for line in Path("tests/data/trs-cases.jsonl").read_text().splitlines()]


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["shows"])
def test_worked_cases(case):
    pool = candidates(case["usage"], case["cluster"], case["distance"])
    chosen = trs(pool, case["n"], max_per_cluster=case["max_per_cluster"], radius=0.1)
    assert [case["ids"][index] for index in chosen] == case["expected"]


def literally(pool, n, cap, radius):
    """The four steps as the method's page words them, with no shortcut."""
    ranked, d, cluster = pool.ranked.tolist(), pool.distances.square(), pool.clusters
    if n >= len(ranked):
        return ranked
    members = {c: [t for t in ranked if cluster[t] == c] for c in cluster[ranked]}
    weight = {c: sum(t in ranked[:n] for t in members[c]) for c in members}
    for source in members:
        while weight[source] > cap:
            with_room = [c for c in members if weight[c] < min(cap, len(members[c]))]
            if not with_room:
                break
            gaps = {c: d[np.ix_(members[source], members[c])].min() for c in with_room}
            weight[min(with_room, key=lambda c: (weight[c], -gaps[c]))] += 1
            weight[source] -= 1
    rating, chosen = {t: pool.usage[t] + 1 for t in ranked}, []
    while len(chosen) < n:
        best = max((t for t in ranked if t not in chosen and weight[cluster[t]]), key=rating.get)
        chosen.append(best)
        weight[cluster[best]] -= 1
        for t in members[cluster[best]]:
            rating[t] /= 1e7 if d[best, t] < radius else 1
    return chosen


@pytest.mark.parametrize("seed", range(4))
def test_lists_are_full_nested_and_as_the_method_words_them(seed):
    rng = np.random.default_rng(seed)
    for _ in range(120):
        pool, cap = random_candidates(rng, 24), int(rng.integers(1, 4))
        pool = replace(pool, ranked=pool.ranked[rng.random(len(pool.ranked)) < 0.85])
        shorter = []
        for n in range(1, len(pool.ranked) + 2):
            chosen = trs(pool, n, max_per_cluster=cap, radius=0.1)
            assert len(set(chosen)) == len(chosen) == min(n, len(pool.ranked))
            assert set(shorter) <= set(chosen)  # Proposition 1
            assert chosen == literally(pool, n, cap, 0.1)
            shorter = chosen
