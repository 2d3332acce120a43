import json
import subprocess
import sys

import numpy as np
import pytest
from pydantic import TypeAdapter

from core.errors import InvalidInput
from core.fit.article import Article
from core.fit.capacity import Capacity, PhotoFrame, Room
from core.fit.report import FitReport
from core.fit.settings import FitSettings
from core.fit.table import FitTable

LANDSCAPE, PORTRAIT = {"width": 3000, "height": 2000}, {"width": 2000, "height": 3000}


def stating(*frames, **chars):
    texts = {name: Room(max(count // 35, 1), 0, count, count) for name, count in chars.items()}
    photos = [
        PhotoFrame(index, width, height, Room(2, 0, *caption * 2) if caption else None)
        for index, (width, height, *caption) in enumerate(frames)
    ]
    return Capacity(texts=texts, photos=photos)


def judge(capacities, settings=None, **article):
    return FitTable(capacities, FitSettings.parse(settings or {})).judge(Article.parse(article))


def fits(capacity, **article):
    verdict = judge([capacity], **article)
    assert verdict.report(0)["fits"] == all(mask[0] for _, mask in verdict.tests)
    return verdict.report(0)["fits"]


@pytest.mark.parametrize(("chars", "expected"), [(1799, False), (1800, True), (2100, True), (2101, False)])
def test_the_body_may_run_5_percent_over_or_10_under(chars, expected):
    assert fits(stating(body=2000), body_chars=chars) is expected


def test_tolerances_are_settings():
    assert fits(stating(body=2000), body_chars=2300, settings={"body": {"over": 0.15, "under": 0}})


def test_an_overrun_is_told_in_characters_and_lines():
    verdict = judge([stating(body=2100)], body_chars=2345)
    assert verdict.report(0)["body"] == {
        **{"fits": False, "chars": 2345, "capacity": 2100, "estimated": False, "fill": 1.117},
        **{"over": 245, "under": 0, "lines_over": 7, "lines_under": 0},
    }
    assert verdict.changes(0) == ["cut 140 characters (4 lines)"]


def test_what_is_unknown_filters_nothing():
    verdict = judge([stating((90, 60), body=2000, quote=80)])
    assert (verdict.tests, verdict.report(0), verdict.summary(0)) == ([], {"fits": True}, "")
    assert verdict.nearest_misses(np.arange(1), 5) == []


@pytest.mark.parametrize("name", ["title", "subtitle", "lead", "quote", "body"])
def test_a_frame_must_be_filled_but_only_title_and_body_need_one(name):
    assert not fits(stating(**{name: 80}), **{f"{name}_chars": 0})
    assert fits(stating(), **{f"{name}_chars": 0})
    assert fits(stating(), **{f"{name}_chars": 80}) is (name not in ("title", "body"))


def test_what_is_left_out_is_said():
    verdict = judge(
        [stating((90, 60), body=2000)], body_chars=1940, quote_chars=60, photos=[PORTRAIT, LANDSCAPE]
    )
    assert (verdict.report(0)["unused_texts"], verdict.report(0)["unused_photos"]) == (["quote"], [0])
    assert verdict.summary(0) == (
        "the text fills 97% of the body, 1 of the 2 photos fits uncropped and the quote is left out"
    )


def test_the_summary_gives_the_worst_crop():
    verdict = judge(
        [stating((60, 90), (92, 66.67), body=2000)], body_chars=1940, photos=[LANDSCAPE, PORTRAIT]
    )
    assert verdict.summary(0) == "the text fills 97% of the body and both photos fit with at most 8% cropped"


def test_only_an_estimated_headline_changes_its_size():
    estimated = Capacity(texts={"title": Room(2, 50)})
    title = judge([estimated], title_chars=72).report(0)["title"]
    assert (title["fits"], title["fill"], title["type_scale"]) == (True, 1, 0.83)
    assert not fits(estimated, title_chars=95)
    assert not fits(stating(title=50), title_chars=72)


def test_stated_capacities_calibrate_their_class_despite_slips():
    stated = [Room(30, 0, chars, 1000) for chars in (1190, 1200, 1210, 4000, 300, 120_000)]
    others = [
        Capacity(texts={"body": Room(60, 2000), "lead": Room(4, 200)}),
        Capacity(texts={"body": Room(60, 1000, 1200, 1000)}),
    ]
    table = FitTable(others + [Capacity(texts={"body": room}) for room in stated], FitSettings())
    assert [table.capacity(index)["body_chars"] for index in range(3)] == [2400, 2400, 1190]
    assert table.capacity(0)["lead_chars"] == 200


def test_a_crop_of_exactly_a_quarter_fits():
    assert fits(stating((50, 50)), photos=[{"width": 4, "height": 3}])
    assert not fits(stating((50, 50)), photos=[{"width": 4.01, "height": 3}])


def test_every_frame_needs_a_photo_of_its_own():
    assert not fits(stating((90, 60)), photos=[])
    assert not fits(stating((90, 60), (45, 30)), photos=[LANDSCAPE, PORTRAIT])
    assert fits(stating((90, 60), (10, 90)), photos=[{}, LANDSCAPE])


def test_captions_decide_between_photos_that_both_suit():
    photos = [LANDSCAPE | {"caption_chars": 180}, {"width": 4, "height": 3, "caption_chars": 50}]
    report = judge([stating((90, 60, 60), (80, 60, 200))], photos=photos).report(0)
    assert report["fits"]
    assert [(fit["photo"], fit["caption"]["chars"]) for fit in report["photos"]] == [(1, 50), (0, 180)]
    assert TypeAdapter(FitReport).validate_json(json.dumps(report, allow_nan=False), strict=True) == report


def test_near_misses_come_least_change_first_and_keep_rank_on_ties():
    bodies = [1000, 2000, 1800, 1800, 2300]
    capacities = [*(stating(body=chars) for chars in bodies), stating(), stating((90, 60), body=2000)]
    verdict = judge(capacities, body_chars=2000, photos=[])
    assert verdict.nearest_misses(np.array([5, 6, 0, 1, 3, 2, 4]), 9) == [4, 3, 2, 0, 6, 5]
    assert verdict.changes(6) == ["add a photo for the 90 × 60 mm frame"]


def test_an_empty_catalogue_is_judged():
    verdict = judge([], body_chars=10, photos=[LANDSCAPE])
    assert [(field, len(mask)) for field, mask in verdict.tests] == [
        ("article.body_chars", 0),
        ("article.photos", 0),
    ]
    assert verdict.nearest_misses(np.arange(0), 5) == []


@pytest.mark.parametrize(
    ("article", "message"),
    [
        ({"body_chars": -1}, "body_chars"),
        ({"title_chars": True}, "title_chars"),
        ({"photos": [{"width": 0, "height": 1}]}, "photos.0.width"),
        ({"photos": [{"width": 3}]}, "both width and height"),
        ({"photos": [LANDSCAPE] * 65}, "at most 64"),
    ],
)
def test_a_bad_article_names_its_field(article, message):
    with pytest.raises(InvalidInput, match=message):
        Article.parse(article)


def test_the_request_path_imports_nothing_heavy():
    code = "import sys, core.fit.table, core.formats.ninjs; print(*sys.modules)"
    loaded = subprocess.run(
        [sys.executable, "-c", code], capture_output=True, text=True, check=True
    ).stdout.split()
    assert "numpy" in loaded
    assert not {"shapely", "scipy", "numba", "bs4", "lxml", "PIL"} & set(loaded)
