from concurrent.futures import ThreadPoolExecutor
from datetime import datetime
from pathlib import Path
from zoneinfo import ZoneInfo

import numpy as np
import pytest

from core.errors import Corrupt, NotFound, Unavailable
from infra.news import click_logs
from infra.news import manifest as manifests
from infra.news.archive import open_news
from infra.news.click_logs import store_log
from infra.news.serving import editions, follow_editions
from infra.queue import burst
from infra.queue.chore import Nothing
from infra.settings import settings
from infra.store.backup import copy_store
from infra.store.versioned import artifacts_in
from tasks.news import events, snapshots
from tasks.news.events import AddStories, RecordImpressions, add_stories, record_impressions
from tasks.news.recommend import RecommendNews, recommend_news
from tasks.upkeep import tidy_news
from tests.support.news import language, publish


def add(id, title="Striker misses late penalty", task=None):
    return add_stories.run_as(task, AddStories.parse({"stories": [{"id": id, "title": title}]}))


def record(id, **fields):
    impression = {"id": id, "shown": ["a", "b"], "clicked": ["b"]} | fields
    return record_impressions(RecordImpressions.parse({"impressions": [impression]}))


def ask(**request):
    return recommend_news(RecommendNews.parse(request))["stories"]


def stored_desk():
    """As a worker that starts now would load it."""
    news = open_news("default")
    return news.view(news.desk)


def path(key):
    return Path(settings().store, open_news("default").prefix, key)


@pytest.fixture
def frequent_snapshots(monkeypatch):
    monkeypatch.setattr(manifests, "_MANY_UPDATES", 3)
    monkeypatch.setattr(manifests, "_UPDATES_KEPT", 1)
    monkeypatch.setattr(burst, "_QUIET_SECONDS", 0)


def test_events_before_any_model_are_served_by_the_first(inputs, frequent_snapshots):
    add("a"), add("b")
    for number in range(8):
        record(number)
    with pytest.raises(NotFound, match="no news model yet"):
        ask()
    publish(inputs / "bert")
    assert [story["id"] for story in ask(candidates=["a", "b"])] == ["b", "a"]
    assert (len(stored_desk().counted), "N400" in stored_desk().trends.rows) == (8, True)


def test_events_that_arrive_together_are_one_write_and_count_once(inputs, on_each_store):
    before = publish(inputs / "bert").generation
    with ThreadPoolExecutor(24) as pool:
        versions = {reply["version"] for reply in pool.map(record, [n % 12 for n in range(24)])}
    desk = stored_desk()
    assert len(versions) < 8
    assert min(versions) > before
    assert len(desk.counted) == round(desk.trends.counts[desk.trends.rows["b"], 1, -1]) == 12
    assert record("late", at="2020-01-01T00:00")["too_old"] == 1


def test_a_story_delivered_again_does_not_undo_its_correction(inputs):
    publish(inputs / "bert")
    add("a", "Wrong", task="first"), add("a", "Right", task="second"), add("a", "Wrong", task="first")
    assert ask(candidates=["a"])[0]["title"] == "Right"


def test_snapshots_keep_the_store_small_and_lose_nothing(inputs, frequent_snapshots):
    publish(inputs / "bert")
    for number in range(20):
        add(f"s{number}"), record(number)
    manifest = open_news("default").read()
    assert len(manifest.updates) <= 4
    assert len(list(path("artifacts").iterdir())) == 2 * len(set(artifacts_in(manifest)))
    assert stored_desk().to_bytes() == editions().get("default").desk.to_bytes()
    assert (len(stored_desk().counted), len(ask(candidates=[f"s{n}" for n in range(20)]))) == (20, 20)


@pytest.mark.parametrize("meanwhile", [1, 5])
def test_events_during_a_change_of_model_are_kept(inputs, frequent_snapshots, meanwhile):
    """Five of each bring a snapshot too."""
    publish(inputs / "bert", "nrms")
    waiting = list(range(meanwhile))

    def interrupt(stage, *_):
        while stage == snapshots._PUBLISHING and waiting:
            add(f"s{waiting[-1]}"), record(waiting.pop())

    publish(inputs / "bert", progress=interrupt)
    desk = stored_desk()
    assert (desk.model.config.model, len(desk.counted)) == ("nrms-trend", meanwhile)
    [expected] = desk.model.story_vectors(["Striker misses late penalty"], language())
    np.testing.assert_allclose(desk.stories.vectors[desk.stories.rows["s0"]], expected, atol=1e-2)


def test_a_story_encoded_for_a_model_that_is_then_replaced_is_encoded_again(inputs, monkeypatch):
    publish(inputs / "bert", "nrms")
    real = events._burst

    def overtaken(news):
        monkeypatch.setattr(events, "_burst", real)
        return burst.Burst(lambda batch: publish(inputs / "bert") and events._store(news, batch))

    monkeypatch.setattr(events, "_burst", overtaken)
    add("a")
    assert (stored_desk().model.config.model, "a" in stored_desk().stories.rows) == ("nrms-trend", True)


def test_a_desk_in_use_never_changes(inputs):
    publish(inputs / "bert")
    desk = editions().get("default").desk
    before = desk.to_bytes(), desk.recommend(RecommendNews())
    record(1, shown=["N400", "b"]), add("N400", "Another title"), add("b")
    assert (desk.to_bytes(), desk.recommend(RecommendNews())) == before


def test_requests_are_answered_while_the_store_is_away(inputs, tmp_path):
    publish(inputs / "bert")
    follow_editions()
    try:
        before = ask()
        Path(settings().store).rename(tmp_path / "away")
        assert ask() == before
        with pytest.raises(Unavailable):
            record(1)
    finally:
        editions().stop()


def test_the_schedule_mends_damage_and_drops_abandoned_logs(inputs, monkeypatch):
    model = publish(inputs / "bert").model.weights
    log = store_log(open_news("default"), b"news", b"behaviors")
    path(model.keys[1]).write_bytes(b"damaged")
    tidy_news(Nothing())
    assert path(model.keys[1]).read_bytes() == path(model.key).read_bytes()
    assert {file.parent.name for file in path("work").glob("*/*")} == {log}
    monkeypatch.setattr(click_logs, "DAY", -1)
    tidy_news(Nothing())
    assert not list(path("work").glob("*/*"))
    for key in model.keys:
        path(key).unlink()
    with pytest.raises(Corrupt, match=r"model\.safetensors in the store is damaged.*backup"):
        tidy_news(Nothing())


def test_a_backup_carries_the_model_and_the_events(inputs, tmp_path, configure):
    publish(inputs / "bert")
    add("a"), add("b"), record(1)
    before = ask()
    copy_store(settings().store, str(tmp_path / "copy"))
    configure(MAKEREADY_STORE=tmp_path / "copy")
    assert ask() == before


def test_a_time_without_an_offset_is_the_newsrooms(configure):
    configure(MAKEREADY_TIMEZONE="Asia/Tokyo")
    now = datetime.now(ZoneInfo("Asia/Tokyo"))
    impression = {"id": "i", "shown": ["a"], "at": now.replace(tzinfo=None).isoformat()}
    record_impressions(RecordImpressions.parse({"impressions": [impression]}))
    assert editions().refresh("default").desk.trends.now == pytest.approx(now.timestamp(), abs=1)
