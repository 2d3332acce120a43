import json

import pytest

from core.catalogue.care import duplicates, similar
from core.errors import InvalidInput, NotFound
from core.recommend.answer import answer
from core.recommend.request import Request
from core.templates.template import TemplateRecord
from tests.support.catalogues import box, brief, ids
from tests.support.shelves import shelve


def illustrated(id, photos, chars, **fields):
    frames = [box("photo", 60 * k, 20, 60 * k + 60, 60) for k in range(photos)]
    elements = [box("title", 0, 0, 184, 20), *frames, box("body", 0, 60, 184, 160, chars=chars)]
    return {"id": id, "width": 184, "height": 160, "elements": elements, **fields}


@pytest.fixture(scope="module")
def shelf():
    templates = [
        brief("brief", usage=900),
        brief("twin", height=101, usage=800),
        brief("tall", 43, 250, usage=10, sections=["Culture"]),
        illustrated("one", 1, 2000, usage=500, sections=["sport"]),
        illustrated("two", 2, 2400, usage=40, columns=3),
        illustrated("three", 3, 3000),
    ]
    return shelve([TemplateRecord.parse(template) for template in templates])[0]


@pytest.fixture
def ask(shelf):
    return lambda **request: json.loads(json.dumps(answer(shelf, Request.parse(request)), allow_nan=False))


@pytest.mark.parametrize(
    ("request_", "expected"),
    [
        ({}, "brief twin one two tall three"),
        ({"require": {"photo": True}}, "one two three"),
        ({"require": {"PHOTO": False, "titre": 1}}, "brief twin tall"),
        ({"require": {"photo": 2}}, "two"),
        ({"require": {"photo": {"min": 1, "max": 2}}}, "one two"),
        ({"slot": {"max_width": 90}}, "brief twin tall"),
        ({"slot": {"max_height": 100}}, "brief"),
        ({"slot": {"columns": 3}}, "brief twin two tall"),
        ({"section": "SPORT"}, "brief twin one two three"),
        ({"section": "weather"}, "brief twin two three"),
        ({"exclude": [" brief ", "unknown", 17]}, "twin one two tall three"),
    ],
)
def test_requirements_admit_just_what_they_say(ask, request_, expected):
    reply = ask(n=10, method="popular", **request_)
    assert ids(reply) == expected.split()
    assert reply["admissible"] == len(expected.split())


def test_a_near_copy_gives_way_to_a_different_layout(ask):
    assert ids(ask(n=2, method="popular")) == ["brief", "twin"]
    assert "twin" not in ids(ask(n=2, max_per_cluster=1))


@pytest.mark.parametrize("method", ["trs", "popular", "spread"])
def test_neighbours_and_their_look_alikes_only_fill_the_list(ask, method):
    assert not {"brief", "twin"} & set(ids(ask(n=4, method=method, beside=["twin", "unknown"])))
    filled = ask(n=5, method=method, beside=["twin"])
    assert ids(filled)[-1] == "brief"
    assert "only to fill" in filled["templates"][-1]["why"]


def test_an_empty_list_names_the_requirement_that_emptied_it(ask):
    reply = ask(slot={"max_width": 100}, require={"title": True, "photo": True})
    assert (reply["templates"], reply["admissible"], reply["emptied_by"]) == ([], 0, "require.photo")
    assert ask(article={"body_chars": 50_000})["emptied_by"] == "article.body_chars"


def test_a_story_gets_what_fits_and_then_near_misses_that_respect_the_page(ask):
    photos = [{"width": 3000, "height": 2000}] * 3
    reply = ask(article={"body_chars": 2400, "photos": photos}, require={"photo": True}, exclude=["three"])
    (fitting,), (miss,) = reply["templates"], reply["near_misses"]
    assert (fitting["id"], fitting["fit"]["body"]["fill"]) == ("two", 1)
    assert fitting["why"].startswith("The most popular of the suitable templates, used 40 times; ")
    assert (miss["id"], miss["fit"]["fits"]) == ("one", False)
    assert miss["changes"][0].startswith("cut 300 characters")


def test_ninjs_stands_in_for_the_article(ask):
    article = {"title_chars": 5, "body_chars": 1500, "photos": []}
    assert ask(ninjs={"uri": "urn:x", "headline": "Flood", "body_text": "x" * 1500}) == ask(article=article)


@pytest.mark.parametrize(
    ("request_", "message"),
    [
        ({"count": 5}, "count: unknown field"),
        ({"n": 0}, "n: "),
        ({"n": True}, "n: "),
        ({"n": 1001}, "n: "),
        ({"method": "best"}, "method: "),
        ({"keep": 0.5}, "keep: "),
        ({"require": {"photo": -1}}, "require.photo: "),
        ({"require": {"photo": float("nan")}}, "require.photo: "),
        ({"require": {"photo": {"min": 3, "max": 1}}}, "require.photo: min is greater"),
        ({"require": {"picture": 1}}, "unknown class 'picture'"),
        ({"slot": {"max_width": float("inf")}}, "slot.max_width: "),
        ({"exclude": "17"}, "exclude: should be a list"),
        ({"catalogue": "../other"}, "catalogue: "),
        ({"article": {}, "ninjs": {}}, "not both"),
    ],
)
def test_a_bad_request_names_its_field(ask, request_, message):
    with pytest.raises(InvalidInput) as refused:
        ask(**request_)
    assert message in str(refused.value)


def test_similar_and_duplicates(shelf):
    assert [near["id"] for near in similar(shelf, "twin", 1)] == ["brief"]
    assert len(similar(shelf, "twin", 99)) == 5
    assert [[(t["id"], t["usage"]) for t in group] for group in duplicates(shelf)] == [
        [("brief", 900), ("twin", 800)]
    ]
    with pytest.raises(NotFound, match="'gone'"):
        similar(shelf, "gone", 1)
