import pytest

from core.errors import InvalidInput
from core.usage.counts import Baselines, count_usage
from core.usage.ledger import Ledger
from core.usage.use import Use

DAY, NOW = 86_400, 1_700_000_000


def use(event, template, days_ago=0, editor=None):
    return Use(event_id=event, template=template, at=NOW - days_ago * DAY, editor=editor)


def test_usage_is_the_baseline_plus_later_uses_and_ages_by_half_life():
    baselines = Baselines().with_counts({"a": 100}, NOW - 20 * DAY)
    ledger = Ledger.of([use(1, "a", 30), use(2, "a", 10), use(3, "b", 30), use(4, "not here yet")])
    usage = count_usage(["a", "b", "c"], baselines, ledger, now=NOW, half_life_days=10)
    assert usage.counted.tolist() == [101, 1, 0]
    assert usage.aged.tolist() == [25.5, 0.125, 0]
    assert count_usage([], baselines, ledger, now=NOW, half_life_days=None).counted.tolist() == []


def test_an_event_is_unseen_only_once():
    ledger = Ledger.from_bytes(Ledger.of([use("1", "a")]).to_bytes())
    assert ledger.unseen([use(1, "b"), use("2", "a"), use("2", "c")]) == [use("2", "a")]


def test_segments_join_and_an_editor_can_be_taken_out():
    parts = [Ledger.of([use(1, "a", editor="zoé"), use(2, "b")]), Ledger.of([use(3, "b", editor="e2")])]
    ledger = Ledger.concatenate(parts).without_editor("zoé")
    assert [ledger.templates.names[code] for code in ledger.templates.codes] == ["a", "b", "b"]
    assert [ledger.editors.names[code] for code in ledger.editors.codes] == ["", "", "e2"]
    assert b"zo" not in ledger.to_bytes()


@pytest.mark.parametrize(
    "at", ["2999-01-01T00:00:00Z", "0001-01-01T00:00:00+14:00", "yesterday", True, 1e300]
)
def test_a_use_must_have_happened(at):
    with pytest.raises(InvalidInput, match=r"^at: "):
        Use.parse({"event_id": "e", "template": "a", "at": at})
