from dataclasses import replace
from datetime import UTC, datetime, timedelta
from itertools import combinations

import numpy as np
import pytest

from core.errors import Incompatible, InvalidInput
from core.news.desk import Desk
from core.news.evaluate import evaluate_news
from core.news.model import NewsModel
from core.news.updates import impressions_update, stories_update
from core.news.values import Impression, NewsRequest, Story
from tests.support.news import language, logs, new_desk

TODAY = datetime(2031, 5, 1, tzinfo=UTC)  # long after the sample log
FOOTBALL = "Striker misses late penalty in the north"


def ask(desk, **request):
    return [story["id"] for story in desk.recommend(NewsRequest.parse(request))["stories"]]


def add(desk, titles, received=TODAY):
    stories = [Story(id=id, title=title) for id, title in titles.items()]
    desk.apply(stories_update(stories, desk.model, language(), received))


def record(desk, *impressions, received=TODAY):
    desk.apply(impressions_update([Impression.parse(each) for each in impressions], received))


def clock(desk, **offset):
    return datetime.fromtimestamp(desk.trends.now, UTC) + timedelta(**offset)


def test_serving_gives_what_evaluation_measures():
    desk, log = new_desk(), logs()[1].part(0, 30)
    log = replace(log, labelled=np.arange(30) < 29, clicked=log.clicked & (log.impression_of_slot < 29))
    add(desk, dict(zip(log.story_ids, log.titles, strict=True)))

    def ids(stories):
        return [log.story_ids[story] for story in stories]

    for number in range(29):
        one = log.part(number, number + 1)
        at = datetime.fromtimestamp(one.times[0], UTC)
        record(
            desk, {"id": number, "at": at, "shown": ids(one.shown), "clicked": ids(one.shown[one.clicked])}
        )
    desk.trends.now = log.times[-1]

    result = evaluate_news(new_desk(), log, language())
    last, pool = log.part(29, 30), ids(np.unique(log.shown))
    assert (
        ask(desk, history=ids(log.histories[last.readers[0]]), candidates=ids(last.shown))
        == result.rankings[0][1]
    )
    tops = [
        set(ask(desk, history=ids(log.histories[each]), candidates=pool, n=20)) for each in set(log.readers)
    ]
    served = np.mean([len(a & b) / len(a | b) for a, b in combinations(tops, 2)])
    assert result.jacsim20 == pytest.approx(served, abs=1e-3)


@pytest.mark.parametrize("model", ["nrms", "nrms-reg", "nrms-trend"])
def test_any_request_has_a_defined_answer(model):
    desk = new_desk(model)
    first = desk.recommend(NewsRequest())["stories"]
    assert len(first) == 10
    assert np.isfinite([story["score"] for story in first]).all()
    assert first[0]["id"] not in ask(desk, history=[first[0]["id"]], n=5000)
    assert len(ask(desk, n=5000)) == len(desk.stories)
    assert ask(desk, history=desk.stories.ids) == ask(desk, candidates=[]) == []
    reply = desk.recommend(NewsRequest(history=["gone"], candidates=["lost", first[0]["id"], first[0]["id"]]))
    assert ([story["id"] for story in reply["stories"]], reply["unknown"]) == (
        [first[0]["id"]],
        ["gone", "lost"],
    )


def test_only_the_last_50_clicks_shape_the_reader():
    desk = new_desk()
    history, candidates = desk.stories.ids[:80], desk.stories.ids[200:]
    assert ask(desk, history=history, candidates=candidates) == ask(
        desk, history=history[30:], candidates=candidates
    )
    assert ask(desk, history=history, candidates=candidates) != ask(
        desk, history=history[:50], candidates=candidates
    )


def test_a_story_published_a_minute_ago_reaches_a_reader_whom_it_suits():
    desk = new_desk()
    add(desk, {"new": FOOTBALL})
    stories = zip(desk.stories.ids[:-1], desk.stories.titles, strict=False)
    assert "new" in ask(
        desk, history=[id for id, title in stories if "Striker" in title or "penalty" in title]
    )


def test_stories_that_the_log_never_showed_do_not_pass_for_new_ones():
    desk = new_desk()
    assert set(ask(desk, n=200, personal=0)) <= set(desk.trends.rows) < set(desk.stories.ids)


def test_clicks_raise_a_story_even_if_they_arrive_before_it():
    desk, shown = new_desk(), ["a", "b", "c", "d"]
    record(
        desk, *({"id": n, "shown": shown, "clicked": ["c"], "at": clock(desk, seconds=n)} for n in range(20))
    )
    add(desk, dict.fromkeys(shown, FOOTBALL))
    assert ask(desk, candidates=shown)[0] == "c"
    record(desk, *({"id": -n, "shown": shown, "clicked": ["b"], "at": clock(desk)} for n in range(1, 100)))
    assert ask(desk, candidates=shown)[0] == "b"


def test_events_sent_again_change_nothing_even_after_a_restart():
    desk = new_desk()
    impression = {"id": "i1", "shown": ["new", "N400"], "clicked": ["new"]}
    add(desk, {"new": FOOTBALL})
    record(desk, impression, impression)
    before = desk.to_bytes()
    restarted = Desk.from_bytes(NewsModel.from_bytes(desk.model.to_bytes()), before)
    add(restarted, {"new": FOOTBALL}, TODAY + timedelta(hours=1))
    record(restarted, impression, received=TODAY + timedelta(hours=1))
    assert restarted.to_bytes() == before
    assert restarted.recommend(NewsRequest(history=["N3"])) == desk.recommend(NewsRequest(history=["N3"]))


def test_the_state_stays_bounded_over_months():
    desk, sizes = new_desk(), []
    desk.most_stories = 200
    for day in range(0, 120, 2):
        ids, at = [f"{day:03}-{n}" for n in range(10)], TODAY + timedelta(days=day)
        add(desk, dict.fromkeys(ids, FOOTBALL), at)
        record(desk, {"id": day, "shown": ids}, received=at)
        sizes.append(len(desk.to_bytes()))
    assert sizes[-1] <= sizes[30] * 1.01
    assert set(ask(desk, n=40)) == {f"{day}-{n}" for day in (112, 114, 116, 118) for n in range(10)}
    before = desk.to_bytes()
    record(desk, {"id": 0, "shown": ids, "at": TODAY}, received=at)  # its id is forgotten, but it is too late
    assert desk.to_bytes() == before


def test_a_new_model_inherits_events_but_takes_no_other_models_vectors():
    earlier, later = new_desk("nrms"), new_desk()
    add(earlier, {"new": FOOTBALL})
    record(earlier, {"id": 1, "shown": ["new"]})
    later.inherit(earlier, language())
    assert ask(later, n=1) == ["new"]
    np.testing.assert_allclose(later.stories.vectors[-1:], later.model.story_vectors([FOOTBALL], language()))
    with pytest.raises(Incompatible):
        later.apply(stories_update([Story(id="x", title="X")], earlier.model, language(), TODAY))
    with pytest.raises(Incompatible):
        Desk.from_bytes(later.model, earlier.to_bytes())


@pytest.mark.parametrize("began_untrained", [True, False])
def test_inherited_impressions_count_once_beside_the_training_log(began_untrained):
    earlier, later, direct = Desk.untrained() if began_untrained else new_desk(), new_desk(), new_desk()
    impression = {"id": 1, "shown": ["N400", "new"], "clicked": ["N400"], "at": clock(later, minutes=5)}
    record(earlier, impression)
    record(direct, impression)
    for _ in range(2):
        later.inherit(earlier, language())
        np.testing.assert_allclose(later.prepare().trend, direct.prepare().trend, atol=1e-4)


def test_a_new_desk_has_nothing_to_inherit_from_one_without_events():
    desk = new_desk()
    desk.inherit(new_desk("nrms"), language())
    assert desk.to_bytes() == new_desk().to_bytes()


@pytest.mark.parametrize(
    ("impression", "cause"),
    [
        ({"id": 1, "shown": ["a"], "at": "2032-01-01T00:00"}, "impressions.0.at: .* is in the future"),
        ({"id": 1, "shown": ["a"], "clicked": ["b"]}, "'b' is not among those shown"),
        ({"id": 1, "shown": []}, "shown"),
    ],
)
def test_bad_impressions(impression, cause):
    with pytest.raises(InvalidInput, match=cause):
        record(new_desk(), impression)
