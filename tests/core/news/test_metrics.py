from dataclasses import replace
from itertools import combinations, pairwise

import numpy as np
import pytest
from sklearn.metrics import ndcg_score, roc_auc_score

from core.news import metrics
from core.news.metrics import accuracy, mean_jaccard
from core.news.scoring import best
from tests.support.news import logs


@pytest.mark.parametrize("levels", [3, 10**6], ids=["ties", "no ties"])
def test_accuracy_agrees_with_scikit_learn_and_leaves_out_one_class_impressions(levels):
    rng, log = np.random.default_rng(0), logs()[0].part(0, 40)
    log = replace(log, clicked=rng.random(len(log.shown)) < 0.2)
    scores = rng.integers(levels, size=len(log.shown)).astype(np.float32)
    lists = [
        (log.clicked[a:b], scores[a:b]) for a, b in pairwise(log.bounds) if len(set(log.clicked[a:b])) == 2
    ]
    measured = accuracy(log, scores)
    assert len(lists) < 40
    assert measured.auc == pytest.approx(np.mean([roc_auc_score(*each) for each in lists]))
    assert measured.ndcg5 == pytest.approx(np.mean([ndcg_score([y], [s], k=5) for y, s in lists]))
    assert measured.ndcg10 == pytest.approx(np.mean([ndcg_score([y], [s], k=10) for y, s in lists]))


def test_mrr_is_the_mean_over_all_clicks():
    log = logs()[0].part(0, 1)
    places = np.arange(len(log.shown))
    assert accuracy(replace(log, clicked=np.isin(places, [0, 3])), -1.0 * places).mrr == (1 + 1 / 4) / 2
    assert accuracy(replace(log, clicked=places < 0), -1.0 * places) is None


@pytest.mark.parametrize("block", [7, 1000])
def test_mean_jaccard_is_exact(block, monkeypatch):
    monkeypatch.setattr(metrics, "_BLOCK", block)
    rng = np.random.default_rng(0)
    lists = np.array([3 * rng.permutation(45)[:20] for _ in range(30)])[rng.integers(30, size=40)]
    expected = np.mean([len(a & b) / len(a | b) for a, b in combinations(map(set, lists), 2)])
    assert mean_jaccard(lists) == pytest.approx(expected, rel=1e-12)
    assert mean_jaccard(lists[:1]) is None


def test_best_prefers_the_earlier_of_equals():
    assert best(np.array([1, 5, 1, 5, 1.0]), 3).tolist() == [1, 3, 0]
    assert best(np.array([1, 2.0]), 9).tolist() == [1, 0]
