import subprocess
import sys
from dataclasses import replace
from itertools import combinations, pairwise

import numpy as np
import pytest

from core.catalogue.distances import Distances
from core.recommend.answer import answer
from core.recommend.measures import dcg, diversity, ndcg
from core.recommend.methods import choose
from core.recommend.request import Request
from core.samples.templates import sample_catalogue
from tests.support.candidates import candidates, random_candidates
from tests.support.shelves import shelve


def ask(pool, **fields):
    return choose(pool, Request(**fields), 0.1)


def kept(pool, chosen):
    return ndcg(np.sort(pool.usage[chosen])[::-1], pool.usage[pool.ranked[: len(chosen)]])


def varied(pool, chosen):
    return diversity(pool.distances.between(chosen, chosen))


def families(rng, count):
    """Long-tailed usage over families of look-alikes, with distances that level off below 1."""
    family = rng.integers(0, max(count // 6, 3), count)
    points = rng.normal(size=(family.max() + 1, 6))[family] + rng.normal(size=(count, 6)) * 0.2
    distance = 1 - np.exp(-np.linalg.norm(points[:, None] - points, axis=2) / 2.5)
    return candidates(rng.lognormal(4.6, 2.2, count).round(), family, distance)


def optimum(pool, n, keep):
    lists = pool.ranked[list(combinations(range(len(pool.ranked)), n))]
    gains = pool.usage[lists] @ (1 / np.log2(np.arange(2, n + 2)))
    lists = lists[gains >= keep * gains[0] - 1e-9]
    return pool.distances.square()[lists[:, :, None], lists[:, None]].sum(axis=(1, 2)).max() / (n * (n - 1))


def test_the_measures_on_a_worked_list():
    assert dcg(np.array([8.0, 0, 4])) == 10
    assert ndcg(np.array([8.0, 0, 4]), np.array([15.0, 0, 10])) == 0.5
    assert ndcg(np.zeros(3), np.zeros(3)) == 1
    assert diversity(np.array([[0, 0.2, 0.4], [0.2, 0, 0.9], [0.4, 0.9, 0]])) == pytest.approx(0.5)
    assert diversity(np.zeros((1, 1))) == 0


@pytest.mark.parametrize("most", [8, 30, 200])
def test_never_below_trs_and_always_full_sorted_and_admissible(most):
    rng = np.random.default_rng(most)
    gains = 0
    for _ in range(250):
        pool = random_candidates(rng, most)
        pool = replace(
            pool,
            ranked=pool.ranked[rng.random(len(pool.ranked)) < 0.85],
            usage=pool.usage * rng.choice([1, 1e-300, 0.1, 1e9]),
        )
        fields = {"n": int(rng.integers(1, 13)), "max_per_cluster": int(rng.integers(1, 4))}
        rival, chosen = ask(pool, **fields), ask(pool, method="spread", **fields)
        assert len(chosen) == min(fields["n"], len(pool.ranked))
        assert chosen == [template for template in pool.ranked if template in chosen]
        assert chosen == ask(pool, method="spread", **fields)
        if chosen:
            assert kept(pool, chosen) >= kept(pool, rival)
            assert set(chosen) == set(rival) or varied(pool, chosen) > varied(pool, rival)
            gains += set(chosen) != set(rival)
    assert gains > 10


@pytest.mark.parametrize(("count", "mean", "worst"), [(14, 1, 1), (22, 0.995, 0.93)])
def test_at_or_near_the_exhaustive_optimum(count, mean, worst):
    rng = np.random.default_rng(count)
    shares = []
    for _ in range(15):
        pool = families(rng, count)
        for keep in (0, 0.5, 0.8, 0.95, 1):
            chosen = ask(pool, method="spread", keep=keep)
            assert kept(pool, chosen) >= keep - 1e-12
            shares.append(varied(pool, chosen) / optimum(pool, 5, keep))
    assert np.mean(shares) >= mean - 1e-6
    assert min(shares) >= worst - 1e-6


def test_a_higher_keep_gives_a_more_familiar_list():
    pool = families(np.random.default_rng(1), 400)
    lists = [ask(pool, method="spread", keep=keep) for keep in (0.2, 0.4, 0.6, 0.8, 1)]
    for bolder, safer in pairwise(lists):
        assert kept(pool, bolder) <= kept(pool, safer)
        assert varied(pool, bolder) >= varied(pool, safer)
    assert lists[-1] == ask(pool, method="popular") != lists[0]


def test_finds_a_gain_that_needs_two_swaps():
    """TRS gives 0, 2 and 3. The outlier costs more usage than they can spare, until 1 comes in to pay."""
    distance = np.full((30, 30), 0.2) - np.eye(30) * 0.2
    distance[0, 1] = distance[1, 0] = 0.05
    distance[29, :29] = distance[:29, 29] = 0.9
    pool = candidates([1000, 200, 60, 55] + [1] * 26, [0] * 30, distance)
    assert ask(pool, n=3) == [0, 2, 3]
    assert ask(pool, method="spread", n=3) == [0, 1, 29]


def test_an_unused_catalogue_gets_the_most_varied_list():
    corners = np.array([[0.4, 0.5]] * 200 + [[0, 0], [0, 1], [1, 0], [1, 1]])
    pool = candidates([0] * 204, [0] * 204, np.linalg.norm(corners[:, None] - corners, axis=2) / 2)
    assert ask(pool, method="spread", n=4) == [200, 201, 202, 203]


def test_read_only_strips_give_the_same_list_as_one_matrix():
    pool = families(np.random.default_rng(2), 1300)
    square = pool.distances.square()
    square.flags.writeable = False
    in_strips = replace(pool, distances=Distances([square[:700, :700], square[700:]]))
    for n in (5, 150):
        chosen = ask(in_strips, method="spread", n=n, keep=0.8)
        assert chosen == ask(pool, method="spread", n=n, keep=0.8)
        assert varied(pool, chosen) > varied(pool, ask(pool, n=n))


@pytest.mark.parametrize("keep", [None, 0, 0.8])
def test_a_request_is_held_to_its_story_exclusions_and_neighbours(keep):
    shelf, _ = shelve(sample_catalogue(120, 21))
    fields = {"method": "spread", "keep": keep, "article": {"photos": [{}]}}
    first, second, *_ = (listed["id"] for listed in answer(shelf, Request(**fields))["templates"])
    listed = answer(shelf, Request(**fields, exclude=[first], beside=[second]))["templates"]
    ids = [template["id"] for template in listed]
    assert len(ids) == 5
    assert first not in ids
    assert all(template["fit"]["fits"] for template in listed)
    assert shelf.distances.row(shelf.table.index[second])[shelf.table.find(ids)].min() >= 0.1


def test_choosing_imports_nothing_heavy():
    code = (
        "import sys, core.recommend.methods; print({'numba', 'scipy', 'sklearn', 'torch'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"
