import json
from dataclasses import replace

import numpy as np
import pytest

from core.catalogue.distances import Distances
from core.evaluation.accuracy import accuracy
from core.evaluation.baselines import adapted_clusdiv, classic_clusdiv
from core.evaluation.evaluate import evaluate
from core.evaluation.metrics import Judge, head_size
from core.evaluation.results import Evaluation
from core.evaluation.scenarios import candidates_of, concentrated
from core.evaluation.stories import varied_stories
from core.recommend.answer import answer
from core.recommend.request import Request
from core.samples.templates import sample_catalogue
from core.tdiou.outlines import outline
from core.tdiou.similarity import similarities
from tests.support.candidates import candidates, random_candidates
from tests.support.shelves import shelve


@pytest.fixture(scope="module")
def sample():
    return shelve(sample_catalogue(200, 11))


@pytest.fixture(scope="module")
def evaluation(sample):
    return evaluate(*sample)


def test_adapted_clusdiv_moves_the_surplus_to_any_empty_cluster_and_suppresses_nothing():
    pool = candidates([9, 8, 7, 6, 5, 4], [0, 0, 0, 1, 1, 2], np.zeros((6, 6)))
    assert {tuple(adapted_clusdiv(pool, 3, 2, seed)) for seed in range(20)} == {(0, 1, 3), (0, 1, 5)}
    assert adapted_clusdiv(pool, 3, 1, 0) == [0, 3, 5]
    assert adapted_clusdiv(pool, 3, 3, 0) == [0, 1, 2]


def test_classic_clusdiv_clusters_by_usage_and_not_by_layout():
    pool = candidates([1002, 1001, 1000, 501, 500, 1, 0], range(7), np.zeros((7, 7)))
    assert [classic_clusdiv(pool, 3, 1, seed) for seed in range(5)] == [[0, 3, 5]] * 5


@pytest.mark.parametrize("baseline", [adapted_clusdiv, classic_clusdiv])
def test_baselines_always_give_a_full_list(baseline):
    rng = np.random.default_rng(0)
    for seed in range(150):
        pool, n = random_candidates(rng, 30), int(rng.integers(1, 10))
        pool = replace(pool, usage=pool.usage ** rng.choice([1, 80]) * 1e-250)
        chosen = baseline(pool, n, int(rng.integers(1, 4)), seed)
        assert len(set(chosen)) == len(chosen) == min(n, len(pool.ranked))


def test_isd_deals_the_same_counts_to_the_largest_clusters_first():
    shelf, _ = shelve(sample_catalogue(6, 0))
    usage = np.array([60, 10, 50, 20, 40, 30])
    shelf = replace(shelf, usage=usage, aged_usage=usage / 2, clusters=np.array([7, 2, 4, 2, 4, 2]))
    assert concentrated(shelf).usage.tolist() == [10, 40, 30, 50, 20, 60]
    assert concentrated(shelf).aged_usage.tolist() == [5, 20, 15, 25, 10, 30]


def test_the_head_is_the_top_four_percent():
    assert [head_size(count) for count in (0, 1, 10, 100, 452)] == [0, 1, 1, 4, 18]


def test_marks_by_the_model_and_by_tdiou_are_independent(sample):
    shelf, templates = sample
    shelf = replace(shelf, distances=Distances([(1 - np.eye(200, dtype=np.float32)) / 4]))
    chosen = shelf.ranked[[0, 7, 8]].tolist()  # the head is the first eight
    _, marks = Judge(shelf, outline(templates)).run(lambda: chosen, candidates_of(shelf))
    s, u = similarities([templates[index] for index in chosen]), shelf.usage[shelf.ranked]
    assert marks["diversity"] == marks["least_distance"] == 0.25
    assert marks["tdiou_diversity"] == pytest.approx(1 - (s[0, 1] + s[0, 2] + s[1, 2]) / 3)
    assert marks["long_tail_share"] == pytest.approx(1 / 3)
    assert marks["ndcg"] == pytest.approx(
        (u[0] + u[7] / 1.584963 + u[8] / 2) / (u[0] + u[1] / 1.584963 + u[2] / 2)
    )


def test_accuracy_tells_a_true_model_from_a_backward_one(sample, evaluation):
    shelf, templates = sample
    assert (evaluation.model.wide, evaluation.model.close) == (1, 1)
    assert evaluation.model.mean_absolute_error < 1e-6
    backward = accuracy(Distances([1 - shelf.distances.square()]), outline(templates), fine_tuned=True)
    assert (backward.wide, backward.close, backward.includes_training_templates) == (0, 0, True)
    assert sum(step.pairs for step in backward.agreement) == 200 * 199 / 2


def test_the_json_reads_back_and_holds_no_nan(evaluation):
    text = json.dumps(evaluation.model_dump(mode="json"), allow_nan=False)
    assert Evaluation.model_validate_json(text) == evaluation
    assert sum(cluster.templates for cluster in evaluation.catalogue.clusters) == 200
    assert sum(cluster.usage for cluster in evaluation.catalogue.clusters) == sum(evaluation.catalogue.usage)


def test_the_sweeps_rank_the_methods_as_they_must(evaluation):
    for scenario in evaluation.scenarios.values():
        assert scenario.clusters_in_top[-1] == len(evaluation.catalogue.clusters)
        for setting in scenario.by_cap + scenario.by_n:
            popular, trs, spread = (setting.methods[name] for name in ("MostPopular", "trs", "spread"))
            assert popular.ndcg.mean == 1 >= spread.ndcg.mean >= trs.ndcg.mean
            assert spread.diversity.mean >= trs.diversity.mean - 1e-12
    hard = evaluation.scenarios["ISD"].by_cap[0].methods
    assert hard["trs"].diversity.mean > hard["MostPopular"].diversity.mean + 0.2
    assert hard["AClusDiv"].diversity.min < hard["AClusDiv"].diversity.max


@pytest.mark.parametrize(
    ("name", "method"), [("MostPopular", "popular"), ("trs", "trs"), ("spread", "spread")]
)
def test_the_share_recommended_is_what_real_requests_get(sample, evaluation, name, method):
    shelf, _ = sample
    replies = [answer(shelf, Request(article=story, method=method)) for story in varied_stories(shelf)]
    offered = {listed["id"] for reply in replies for listed in reply["templates"]}
    assert evaluation.stories.catalogue_share_recommended[name].mean == len(offered) / 200
    assert evaluation.stories.with_a_choice == sum(reply["admissible"] > 5 for reply in replies) > 0


def test_templates_out_of_order_are_refused(sample):
    shelf, templates = sample
    with pytest.raises(ValueError, match="in its order"):
        evaluate(shelf, templates[::-1])
