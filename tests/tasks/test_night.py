from concurrent.futures import ThreadPoolExecutor
from datetime import date, datetime

import pytest

from infra.catalogue.catalogue import open_catalogue
from infra.queue.chore import Nothing
from infra.store.opening import store
from tasks.night import Night, latest_night, night, start_night
from tests.support.catalogues import add, assert_served_whole, exported, manifest, sample


@pytest.mark.parametrize(
    ("zone", "now", "expected"),
    [
        ("Europe/Paris", "2026-01-10T00:59Z", "2026-01-09"),
        ("Europe/Paris", "2026-01-10T01:00Z", "2026-01-10"),
        ("Europe/Paris", "2026-03-29T01:00Z", "2026-03-29"),  # two o'clock never strikes that night
        ("Europe/Paris", "2026-10-25T00:30Z", "2026-10-25"),  # and here it strikes twice
        ("Europe/Paris", "2026-10-25T01:30Z", "2026-10-25"),
        ("Pacific/Auckland", "2026-01-10T13:00Z", "2026-01-11"),
    ],
)
def test_the_night_falls_due_at_the_newsrooms_hour(configure, zone, now, expected):
    configure(MAKEREADY_TIMEZONE=zone, MAKEREADY_NIGHT_HOUR=2)
    assert str(latest_night(datetime.fromisoformat(now))) == expected


def nights():
    return open_catalogue("default").jobs.of_kind("night")


@pytest.mark.usefixtures("on_each_store")
def test_once_a_night_late_if_need_be_and_idle_when_nothing_changed(monkeypatch):
    add(sample(40))
    add(sample(40, 42))
    monkeypatch.setattr("tasks.night.latest_night", lambda now: date(2026, 5, 1))
    with ThreadPoolExecutor(2) as beats:
        for _ in range(2):
            beats.submit(night.start, Night(of=date(2026, 5, 1)), "night-default-2026-05-01-1")
    start_night(Nothing())
    (first,) = nights()
    assert (first.attempts, first.reply["reclustered"], len(manifest().space.strips)) == (1, True, 1)
    assert sum(item.key.endswith("profiles.json") for item in store().scan("catalogues/")) == 1
    assert_served_whole(exported())

    monkeypatch.setattr("tasks.night.latest_night", lambda now: date(2026, 5, 4))
    start_night(Nothing())
    start_night(Nothing())
    _, caught_up = nights()
    assert (caught_up.reply["reclustered"], caught_up.reply["version"]) == (False, first.reply["version"])


def test_a_failing_night_is_tried_a_few_times_and_then_left(monkeypatch):
    add(sample(3))
    monkeypatch.setattr("tasks.night.fold_uses", lambda catalogue: 1 / 0)
    for _ in range(5):
        start_night(Nothing())
    assert [job.state for job in nights()] == ["failed"] * 3
    assert "ZeroDivisionError" in nights()[-1].reply["error"]["message"]
