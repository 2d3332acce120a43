import math
import random
import struct
from pathlib import Path

import pytest

from core.formats import archive
from core.formats.indesign import content, document, flow
from core.formats.template_files import read_template_paths
from tests.support.indesign import box, classes, only, paragraph, path, read, transform, wrap, zipped

REAL = Path(__file__).parents[5] / "shared/data/indesign"
LAUGHS = '<!DOCTYPE Document [<!ENTITY a "aaaa"><!ENTITY b "&a;&a;&a;&a;">]><Document Name="&b;"/>'


def problem(data, name):
    batch = read(data, name)
    assert batch.records == []
    [message] = batch.problems
    assert message.startswith(f"{name}: ")
    return message


def patched(data, offset, layout, value):
    """With one field changed in the last entry of the zip's directory."""
    data = bytearray(data)
    struct.pack_into(layout, data, data.rindex(b"PK\x01\x02") + offset, value)
    return bytes(data)


def nested(page, depth):
    item = page.brief(0, 0)
    for _ in range(depth):
        item = page.group(item)
    return page.idms(item)


BAD_PACKAGES = {
    "the file is empty": lambda page: b"",
    "damaged or not a zip": lambda page: page.idml(page.brief(20, 20))[:-200],
    "Bad CRC": lambda page: patched(page.idml(page.brief(20, 20)), 24, "<I", 10),
    "encrypted": lambda page: patched(page.idml(), 8, "<H", 1),
    "unpacks to more than 256 MB": lambda page: patched(page.idml(), 24, "<I", 2**30),
    "no designmap.xml": lambda page: zipped({"word/document.xml": "<a/>"}),
    "Spread_2.xml' is missing": lambda page: zipped({k: v for k, v in page.parts().items() if "_2" not in k}),
    "Spread_2.xml: damaged XML": lambda page: page.idml("<TextFrame>"),
    "Spread_2.xml: XML entities": lambda page: zipped(page.parts() | {"Spreads/Spread_2.xml": LAUGHS}),
    "no article found": lambda page: page.idml(page.text(box(20, 20, 90, 90), paragraph(text="Text"))),
}
BAD_SNIPPETS = {
    "XML entities": lambda page: f'<?xml version="1.0"?>\n<!-- x -->{LAUGHS}'.encode(),
    "DTDs are refused": lambda page: LAUGHS.encode("utf-16"),
    "damaged XML": lambda page: page.idms(page.brief(0, 0))[:-30],
    "not an InDesign document": lambda page: b"<html/>",
    "nested more than 100 deep": lambda page: nested(page, 150),
    "Group 'g': ItemTransform should be 6 finite": lambda page: page.idms(
        page.group(Self="g", ItemTransform="1 0 0 NaN 0 0")
    ),
    "not '1 0 0'": lambda page: page.idms(page.group(ItemTransform="1 0 0")),
    "Rectangle 'p': Anchor": lambda page: page.idms(page.photo(box(0, 0, float("inf"), 9), id="p")),
    "absurdly large": lambda page: page.idms(
        page.group(page.group(ItemTransform=transform(scale=1e6)), ItemTransform=transform(scale=1e6))
    ),
    "no article found": lambda page: page.idms(page.item("GraphicLine", path((0, 0), (90, 0)))),
}


@pytest.mark.parametrize("cause", BAD_PACKAGES)
def test_a_bad_package_names_its_fault(page, cause):
    assert cause in problem(BAD_PACKAGES[cause](page), "page.idml")


@pytest.mark.parametrize("cause", BAD_SNIPPETS)
def test_a_bad_snippet_names_its_fault(page, cause):
    assert cause in problem(BAD_SNIPPETS[cause](page), "page.idms")


@pytest.mark.parametrize(
    ("module", "limit", "cause"),
    [
        (archive, "MAX_MEMBERS", "more than 1 members"),
        (document, "MAX_TAGS", "more than 1 XML tags"),
        (content, "MAX_FRAMES", "more than 1 text and picture frames"),
        (flow, "MAX_WRAPS", "wraps round other items more than 1 times"),
    ],
)
def test_limits(page, monkeypatch, module, limit, cause):
    monkeypatch.setattr(module, limit, 1)
    photos = (page.photo(box(x, 50, 20, 20), wrap()) for x in (30, 80))
    assert cause in problem(page.idml(page.brief(20, 20), *photos), "page.idml")


@pytest.mark.parametrize(
    ("limit", "most", "cause"),
    [("MAX_ITEMS_ON_A_SPREAD", 2, "a spread has more than 2"), ("MAX_ITEMS", 3, "document has more than 3")],
)
def test_too_many_items_are_refused_before_any_is_read(page, monkeypatch, limit, most, cause):
    monkeypatch.setattr(document, limit, most)
    data = page.idml(page.group(ItemTransform="unreadable"), next_spread=page.group(page.brief(20, 20)))
    assert f"{cause} page items" in problem(data, "page.idml")


@pytest.mark.parametrize(
    "drawing",
    [
        path(*((45 + 45 * math.cos(turn), 45 + 45 * math.sin(turn)) for turn in range(0, 900, 3))),
        "".join(box(x, y, 2, 2) for x in range(0, 89, 8) for y in range(0, 89, 8)),
    ],
    ids=["a scribble", "many paths"],
)
def test_a_drawing_stands_as_its_bounding_box(page, drawing):
    [photo] = only(page.idms(page.photo(drawing, kind="Polygon"))).elements
    assert photo.shape.area == pytest.approx(90 * 90, rel=0.01)


def test_an_embedded_picture_may_be_large(page):
    picture = f"<Image><Properties><Contents><![CDATA[{'A' * 11_000_000}]]></Contents></Properties></Image>"
    assert classes(only(page.idms(page.photo(box(0, 0, 90, 60), picture)))) == ["photo"]


def test_damage_anywhere_in_a_package_ends_in_a_message_or_the_same_template(page):
    data, rng = page.idml(page.brief(20, 20)), random.Random(0)
    expected = read(data).checked()
    for _ in range(300):
        damaged = bytearray(data)
        damaged[rng.randrange(len(data))] = rng.randrange(256)
        batch = read(bytes(damaged), "page.idml")
        assert batch.problems or batch.records == expected


def test_two_files_of_one_name_do_not_replace_each_other(page, tmp_path):
    for folder in ("arts", "sport"):
        (tmp_path / folder).mkdir()
        (tmp_path / folder / "brief.idms").write_bytes(page.idms(page.brief(0, 0)))
    batch = read_template_paths([tmp_path])
    assert batch.records == []
    assert all(part in batch.problems[0] for part in ("appears twice", "arts/brief.idms", "sport/brief.idms"))


@pytest.mark.skipif(not REAL.is_dir(), reason="the real InDesign files are not beside the repository")
def test_real_files():
    batch = read_template_paths([REAL])
    found = {t.id: (round(t.width), round(t.height), t.columns, classes(t)) for t in batch.records}
    spread = ["body"] * 2 + ["caption"] * 4 + ["lead", "other"] + ["photo"] * 4 + ["title"]
    assert found == {
        "example-u234": (526, 358, 10, spread),
        "article-1photo-u185": (92, 101, 2, ["body", "photo", "title"]),
        "2articles-1photo-u185": (92, 101, 2, ["body", "photo", "title"]),
        "2articles-1photo-u234": (148, 65, 2, ["body", "photo"]),
        "Snippet_31F27A387": (426, 233, None, ["lead", "photo"]),
    }
    refused = [Path(message.partition(": no article found")[0]).name for message in batch.problems]
    assert refused == ["Snippet_31F2EABC4.idms", "plain.idml"]
