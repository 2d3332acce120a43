from dataclasses import replace

import numpy as np
import pytest

from core.news.log import DAY, HOUR
from core.news.trends import HALF_LIVES, Trends
from tests.support.news import logs


def hourly_log():
    """Many impressions share each timestamp."""
    log = logs()[0].part(0, 400)
    return replace(log, times=log.times // HOUR * HOUR)


@pytest.mark.parametrize("impression", [0, 37, 211, 399])
def test_no_feature_sees_its_own_impression_a_simultaneous_one_or_a_later_one(impression):
    log = hourly_log()
    first, after = (np.searchsorted(log.times, log.times[impression], side) for side in ("left", "right"))
    features = Trends().replay(log)[0]

    earlier = Trends()
    if first:
        earlier.replay(log.part(0, first))
    instant = slice(log.bounds[first], log.bounds[after])
    rows = earlier.find(log.story_ids[story] for story in log.shown[instant])
    np.testing.assert_allclose(features[instant], earlier.features(rows, log.times[impression]), atol=1e-5)

    flipped = log.clicked ^ (np.arange(len(log.clicked)) >= instant.start)
    changed = Trends().replay(replace(log, clicked=flipped))[0]
    np.testing.assert_array_equal(changed[: instant.stop], features[: instant.stop])
    assert after == len(log) or not np.allclose(changed[instant.stop :], features[instant.stop :])


def test_the_order_of_arrival_does_not_matter():
    log, in_order, shuffled = logs()[0], Trends(), Trends()
    in_order.replay(log)
    for impression in np.random.default_rng(0).permutation(len(log)):
        slots = slice(*log.bounds[impression : impression + 2])
        rows = shuffled.admit(log.story_ids[story] for story in log.shown[slots])
        shuffled.record(rows, log.clicked[slots], log.times[impression])
    shuffled = Trends.from_bytes(shuffled.to_bytes())
    expected, found = (each.features(each.find(log.story_ids), each.now) for each in (in_order, shuffled))
    np.testing.assert_allclose(found, expected, atol=1e-5)


def test_counts_halve_and_a_long_list_expects_fewer_clicks():
    trends = Trends()
    rows = trends.admit("abcd")
    trends.record(rows, np.array([True, False, False, False]), 0)
    trends.record(trends.admit("z"), np.array([False]), HALF_LIVES[-1])
    assert trends.counts[rows[0], :, -1].tolist() == [0.5, 0.5, 0.125]


def test_features_stay_finite_after_years_of_silence():
    trends = Trends()
    assert np.isfinite(trends.features(trends.find("a"), 0)).all()
    for at in (0, 2000 * DAY, 5):
        trends.record(trends.admit("ab"), np.array([True, False]), at)
    assert np.abs(trends.features(trends.find("abc"), 4000 * DAY)).max() < 6
