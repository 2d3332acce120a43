import subprocess
import sys
from functools import cache

import numpy as np
import pytest

from core.errors import Corrupt, Incompatible
from core.packing import pack
from core.samples.editors import EditorsConfig, simulate_uses
from core.samples.templates import sample_catalogue
from core.taste.editors import TasteConfig, learn_tastes
from core.taste.ratings import Tastes
from core.taste.uses import Histories, Uses

CONFIG = TasteConfig(steps=60)


@cache
def catalogue():
    records = sample_catalogue(200, seed=0)
    vectors = np.array(
        [[each.width / 50, each.height / 50, len(each.elements)] for each in records], np.float32
    )
    return records, vectors, [each.id for each in records], np.array([each.usage for each in records])


def simulated(habit, seed=0):
    records, _, _, baseline = catalogue()
    return simulate_uses(records, baseline, EditorsConfig(editors=12, uses=3000, habit=habit, seed=seed))


def learn(names, uses):
    _, vectors, ids, baseline = catalogue()
    return learn_tastes(vectors, ids, baseline, uses, names, CONFIG)


@cache
def with_habits():
    return learn(*simulated(3.0))


def test_distinct_habits_beat_usage_by_half():
    outcome = with_habits()
    assert outcome.better
    assert outcome.held_out_uses == 600
    assert outcome.personal_hit_rate >= 1.5 * outcome.usage_hit_rate


@pytest.mark.parametrize("seed", range(3))
def test_editors_with_no_habits_keep_plain_usage(seed):
    outcome = learn(*simulated(0.0, seed))
    assert (outcome.better, outcome.tastes) == (False, None)
    assert "no clear gain" in outcome.reason


def test_later_uses_are_hidden_from_both_rankings():
    names, uses = simulated(3.0)
    unused = np.setdiff1d(np.flatnonzero(catalogue()[3] == 0), uses.templates)[:10]
    uses.templates[-600:] = np.repeat(unused, 60)  # each period brings a template that nobody has used
    outcome = learn(names, uses.take(np.random.default_rng(0).permutation(3000)))
    assert outcome.personal_hit_rate == outcome.usage_hit_rate == 0


def test_too_few_uses_or_uses_of_one_instant_give_a_reason():
    names, uses = simulated(3.0)
    assert "0 recorded uses" in learn([], uses.take(slice(0))).reason
    assert "share one time" in learn(names, uses._replace(times=np.zeros(3000))).reason


def test_a_history_holds_only_that_editors_earlier_uses():
    uses = Uses(np.array([1, 0, 1, 1, 1]), np.array([10, 11, 12, 13, 14]), np.arange(5.0))
    histories = Histories(uses, 2)
    expected = [[-1, -1], [-1, -1], [-1, 10], [10, 12], [12, 13]]
    assert histories.before(uses.editors, histories.place_of_use, 2).tolist() == expected


def test_ratings_are_positive_and_follow_templates_by_id_and_by_style():
    _, vectors, ids, usage = catalogue()
    tastes = with_habits().tastes
    ratings = tastes.bind(ids, vectors).of("e1", usage)
    assert (ratings > 0).all()
    reloaded = Tastes.from_bytes(tastes.to_bytes()).bind(ids[::-1], vectors[::-1])
    np.testing.assert_allclose(reloaded.of("e1", usage[::-1]), ratings[::-1], rtol=1e-5)

    favourite, disliked = np.argsort(ratings / (usage + 1))[[-1, 0]]
    new = tastes.bind(["new-1", "new-2"], vectors[[favourite, disliked]]).of("e1", np.zeros(2, int))
    assert new[0] > 2 * new[1]


def test_a_forgotten_editor_is_a_stranger_and_leaves_no_name():
    _, vectors, ids, usage = catalogue()
    data = with_habits().tastes.without("e11").to_bytes()
    ratings = Tastes.from_bytes(data).bind(ids, vectors)
    assert b'"e11"' not in data
    assert ratings.of("e11", usage) is None
    assert ratings.of("e12", usage) is not None


def test_other_bytes_and_other_encodings_are_refused():
    with pytest.raises(Corrupt):
        Tastes.from_bytes(with_habits().tastes.to_bytes()[:-9])
    with pytest.raises(Incompatible, match="news desk"):
        Tastes.from_bytes(pack("news desk", {}, {}))
    with pytest.raises(Incompatible, match="another layout model"):
        with_habits().tastes.bind(["1"], np.zeros((1, 7), np.float32))


def test_ratings_import_no_torch():
    code = "import sys, core.taste.ratings; sys.exit('torch' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0
