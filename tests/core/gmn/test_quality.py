import numpy as np
import pytest

from core.gmn.quality import Quality, measure_quality


def one_anchor(similarities, distances):
    return measure_quality(np.array([[0, *distances]]), np.array([[1, *similarities]]))


def test_wide_sets_the_alike_against_the_unlike():
    # 0.5, 0.4 and 0.1 are neither; 0.6 is wrongly behind 0.39.
    quality = one_anchor([0.9, 0.6, 0.5, 0.4, 0.39, 0.2, 0.1], [0.1, 0.7, 0, 0, 0.6, 0.8, 0])
    assert quality.wide == 3 / 4


def test_close_counts_only_clear_differences():
    assert one_anchor([0.9, 0.88, 0.84], [0.3, 0.1, 0.2]).close == 0
    assert one_anchor([0.9, 0.88, 0.8], [0.3, 0.1, 0.2]).close == 1 / 2


def test_close_looks_at_twenty_neighbours():
    s = np.linspace(0.95, 0.5, 20)
    assert one_anchor([*s, 0.1], [*(1 - s), 0]).close == 1


def test_a_tie_is_wrong():
    assert one_anchor([0.9, 0.3], [0.5, 0.5]) == Quality(wide=0, close=0)


def test_anchors_count_equally():
    s = np.array([[1, 0.9, 0.3, 0.3], [0.9, 1, 0.3, 0.5]])
    d = np.array([[0, 0.1, 0.7, 0.7], [0.8, 0, 0.7, 0.9]])
    assert measure_quality(d, s).wide == 1 / 2


@pytest.mark.parametrize("count", [0, 1, 2])
def test_nothing_to_measure(count):
    assert measure_quality(1 - np.eye(count), np.eye(count)) == Quality(wide=None, close=None)
