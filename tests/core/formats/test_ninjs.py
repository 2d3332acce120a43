import json
from pathlib import Path

import pytest

from core.errors import InvalidInput
from core.fit.article import Article
from core.formats.ninjs import article_from_ninjs
from core.formats.visible_text import count_markup

EXAMPLES = Path(__file__).parents[4] / "shared" / "data" / "ninjs"
PLAIN, HTML = "Café & bar open. Crowds came.", "<p>Caf&eacute; &amp; <b>b</b>ar open.</p><p>Crowds came.</p>"
LARGE, THUMBNAIL = {"width": 3000, "height": 2000}, {"width": 100, "height": 100}


def modern(key):
    renditions = [THUMBNAIL | {key: "image/jpeg"}, LARGE | {key: "image/jpeg"}]
    return {
        "headlines": [{"role": "sub", "value": "At last"}, {"value": "Open"}],
        "bodies": [{key: "text/html", "value": HTML, "charcount": 0}, {key: "text/plain", "value": PLAIN}],
        "associations": [{"descriptions": [{"value": "The bar"}], "renditions": renditions}],
    }


OLD = {
    "headline": "Open",
    "headline_sub": "At last",
    "body_html": HTML,
    "charcount": 999,
    "associations": {
        "main": {
            "type": "picture",
            "description_text": "The bar",
            "renditions": {"a": THUMBNAIL, "b": LARGE},
        },
        "removed": None,
    },
}


@pytest.mark.parametrize("item", [OLD, modern("contenttype"), modern("contentType")])
def test_every_version_gives_the_same_article(item):
    photos = [LARGE | {"caption_chars": 7}]
    assert article_from_ninjs(item) == Article(title_chars=4, subtitle_chars=7, body_chars=29, photos=photos)


def test_no_body_is_unknown_and_no_pictures_are_none():
    item = {"headline": "Open", "bodies": [{"value": "<p> </p>", "charcount": 900}]}
    assert article_from_ninjs(item) == Article(title_chars=4, photos=[])


def test_a_description_is_a_storys_lead_and_a_pictures_caption():
    assert article_from_ninjs({"description_text": "The bar"}).lead_chars == 7
    picture = {"type": "text", "description_text": "The bar", "renditions": {"main": LARGE}}
    assert article_from_ninjs(picture) == Article(photos=[LARGE | {"caption_chars": 7}])


def test_a_picture_of_an_unknown_type_is_known_by_its_renditions():
    item = {"associations": [{"type": "Bild", "renditions": [LARGE]}]}
    assert article_from_ninjs(item) == Article(photos=[LARGE])


def test_only_pictures_are_photos_and_each_counts_once():
    picture = {"uri": "urn:1", "type": "picture", "renditions": [{"width": "3000", "height": "2000"}]}
    associations = [
        {"type": "video", "renditions": [THUMBNAIL]},
        {"renditions": [THUMBNAIL, LARGE | {"contentType": "video/mp4"}]},
        {"type": "text", "bodies": [{"value": "Another story"}], "renditions": [THUMBNAIL]},
        {"type": "composite", "associations": [picture, {"type": "picture", "uri": "urn:2"}]},
        picture,
    ]
    assert article_from_ninjs({"associations": associations}) == Article(photos=[LARGE, {}])


@pytest.mark.parametrize(
    ("item", "message"),
    [
        ([], "ninjs: should be a JSON object"),
        ({"items": [{"headline": "Port reopens"}]}, "ninjs: has no uri, headline or body"),
        ({"headline": 3}, "ninjs.headline: should be text"),
        ({"bodies": "text"}, "ninjs.bodies: should be a list"),
        ({"bodies": ["text"]}, "ninjs.bodies.0: should be a JSON object"),
        ({"associations": {"a": {"renditions": [{"width": -1}]}}}, "ninjs.associations.a.renditions.0.width"),
        ({"renditions": [{"width": float("nan")}]}, "ninjs.renditions.0.width"),
        ({"body_text": "a" * 1_000_001}, "ninjs: body_chars"),
    ],
)
def test_a_wrong_shape_names_its_field(item, message):
    with pytest.raises(InvalidInput, match=message):
        article_from_ninjs(item)


@pytest.mark.parametrize(
    ("markup", "seen"),
    [
        ("1 < 2 and 3 > 2", "1 < 2 and 3 > 2"),
        ('<a title="a > b">one</a><br/>two</ br>three', "one two three"),
        ("<style>p {}</style><!-- note -->one<script/> <figcaption>No</figcaption>two", "one two"),
        ("<![CDATA[one]]>&nbsp;&lt;b&gt;", "one <b>"),
        ("e\u0301t\u00adé\u200b", "été"),
        ("&#" + "9" * 5000 + ";", "?"),
    ],
    ids=range(6),
)
def test_only_what_is_printed_counts(markup, seen):
    assert count_markup(markup) == len(seen)


@pytest.mark.parametrize("piece", ["<", "<a ", "<a '", '<b "x', "<script ", "&", "\u0301\u0316"])
def test_broken_markup_is_text_however_long(piece):
    assert count_markup(piece * 100_000) == len((piece * 100_000).strip())


@pytest.mark.skipif(not EXAMPLES.is_dir(), reason="IPTC's examples are not beside this checkout")
def test_iptcs_examples():
    files = sorted(EXAMPLES.glob("*.json"))
    assert files
    for file in files:
        article = article_from_ninjs(json.loads(file.read_bytes()))
        assert (article.title_chars, article.body_chars) == (48, 954 if "3.0" in file.name else 953)
        photos = [(photo.width, photo.height, photo.caption_chars) for photo in article.photos]
        assert photos == ([(429, 281, 351), (280, 430, 111)] if "pictures" in file.name else [])
