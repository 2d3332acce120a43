import time

import pytest

from core.errors import Unavailable
from core.usage.use import Use
from infra.catalogue.catalogue import open_catalogue
from infra.catalogue.loose_uses import keep_use
from infra.queue.chore import Nothing
from infra.store.opening import store
from tasks.usage import count_uses, record_use
from tests.support.catalogues import add, ask, brief, exported, ids, manifest


def served():
    return {template["id"]: template["usage"] for template in ask()["templates"]}


@pytest.mark.usefixtures("on_each_store")
def test_an_event_counts_once_however_and_whenever_it_is_resent(monkeypatch):
    monkeypatch.setattr("tasks.usage._SEGMENT_BYTES", 1)
    record_use(Use(event_id="../early", template="a"))
    add([brief("a"), brief("b", 140)])
    for event in ("1", "2", "1", "../early", "2"):
        record_use(Use(event_id=event, template="b"))
    assert served() == {"b": 2, "a": 1}
    assert len(manifest().uses) == 3
    assert store().scan("catalogues/default/uses/") == []


def test_a_crash_between_counting_and_deleting_counts_nothing_twice(monkeypatch):
    add([brief("a")])
    keep_use(open_catalogue("default"), Use(event_id="1", template="a", at=time.time()))
    assert exported()["a"]["usage"] == 1

    def crash(key):
        raise Unavailable("the store went away")

    with monkeypatch.context() as patch:
        patch.setattr(store(), "delete", crash)
        with pytest.raises(Unavailable):
            count_uses(Nothing())
    assert exported()["a"]["usage"] == 1
    count_uses(Nothing())
    assert served() == {"a": 1}


def test_a_damaged_use_is_set_aside_and_holds_up_no_other():
    add([brief("a")])
    store().put("catalogues/default/uses/torn.json", b'{"event_id": "')
    record_use(Use(event_id="1", template="a"))
    assert served() == {"a": 1}
    assert store().get("catalogues/default/unreadable-uses/torn.json")


def test_with_a_half_life_recent_uses_outweigh_old_ones(cli):
    add([brief("old"), brief("recent", 140)])
    for event in "abc":
        record_use(Use(event_id=event, template="old", at=time.time() - 100 * 86_400))
    record_use(Use(event_id="d", template="recent"))
    assert ids(ask()) == ["old", "recent"]
    cli("settings", "half_life_days=30")
    assert list(served().items()) == [("recent", 1), ("old", 3)]


def test_a_use_ahead_of_our_clock_is_not_counted_again_after_an_export():
    add([brief("a", usage=10)])
    record_use(Use(event_id="1", template="a", at=time.time() + 3_600))
    add(list(exported().values()))
    assert served() == {"a": 11}


def test_a_time_without_a_zone_is_the_newsrooms(configure):
    configure(MAKEREADY_TIMEZONE="Asia/Tokyo")
    record_use(Use(event_id="1", template="a", at="2001-09-09T10:46:40"))
    assert open_catalogue("default").ledger(manifest()).at.tolist() == [1_000_000_000]
