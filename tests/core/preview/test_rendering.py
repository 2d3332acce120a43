import re
from xml.etree import ElementTree

import pytest
import shapely

from core.fit.measuring import measure
from core.fit.settings import Typography
from core.preview.sheet import Row, render_sheet
from core.preview.template import render_template
from core.samples.templates import sample_catalogue
from core.templates.roles import Role
from tests.support.frames import box, circle, element, odd_shapes, template

HOSTILE = "<script>\"'&]]>"
TITLE = element("title", box(0, 0, 137, 20))


def nodes(svg, tag):
    return ElementTree.fromstring(svg).findall(f".//{{*}}{tag}")


def test_a_preview_is_to_scale():
    root = ElementTree.fromstring(render_template(template(TITLE)))
    assert [root.get(name) for name in ("viewBox", "width", "height")] == ["0 0 137 20", "137mm", "20mm"]


@pytest.mark.parametrize("labels", [False, True])
def test_previews_are_small_repeatable_and_safe_to_inline(labels):
    for layout in [*sample_catalogue(60, 1), *odd_shapes(), template(TITLE, id=HOSTILE)]:
        svg = render_template(layout, labels=labels)
        assert svg == render_template(layout, labels=labels)
        assert len(svg) < 20_000
        assert nodes(svg, "title")[0].text == f"Template {layout.id}"
        for node in ElementTree.fromstring(svg).iter():
            assert node.tag.partition("}")[2] in {"svg", "title", "g", "rect", "path", "circle", "text"}
            assert not {"id", "style", "class", "href"} & set(node.attrib)


@pytest.mark.parametrize("role", Role)
@pytest.mark.parametrize(
    "polygon", [box(1, 1, 0.02, 0.02), box(0, 0, 900, 1), box(0, 0, 1, 900), circle(9, 9, 9)]
)
def test_any_frame_is_drawn_and_labelled(role, polygon):
    svg = render_template(template(element(role.value, polygon)), labels=True)
    assert nodes(svg, "text")[-1].text == role


def test_the_lines_drawn_are_the_lines_counted():
    layout = template(element("body", box(0, 0, 137, 100)), element("photo", box(47, 0, 90, 50)))
    (lines,) = [path for path in nodes(render_template(layout), "path") if path.get("stroke")]
    assert lines.get("d").count("h") == measure(layout, Typography()).texts["body"].lines == 28 + 2 * 13


@pytest.mark.parametrize(("width", "height"), [(43, 18), (90, 10), (137, 20), (278, 16), (278, 40)])
def test_a_headline_fills_its_frame(width, height):
    lines = nodes(render_template(template(element("title", box(0, 0, width, height)))), "text")
    assert 0.85 * width < max(float(line.get("textLength")) for line in lines) <= width + 0.1
    assert 0.6 * height < float(lines[-1].get("y")) < height


def test_a_photo_stays_in_its_polygon():
    frame = circle(40, 30, 30)
    paths = nodes(render_template(template(element("photo", frame))), "path")
    points = [
        (float(x), float(y)) for path in paths for x, y in re.findall(r"([\d.]+),([\d.]+)", path.get("d"))
    ]
    assert len(paths) > 1
    assert shapely.Polygon(frame).buffer(0.1).contains(shapely.MultiPoint(points))


def test_a_sheet_wraps_long_rows_without_overlap_and_keeps_text_as_text():
    items = [(layout, HOSTILE) for layout in sample_catalogue(30, 2)]
    svg = render_sheet([Row(f"{HOSTILE}\0", items), Row("Nothing", [])])
    root = ElementTree.fromstring(svg)
    cards = []
    for card in root.findall("{*}g"):
        x, y = map(float, re.findall(r"[\d.]+", card.get("transform")))
        cards.append(shapely.box(x, y, x + float(card[0].get("width")), y + float(card[0].get("height"))))
    together = shapely.union_all(cards)
    assert len(together.geoms) == 30
    assert len({card.bounds[1] for card in cards}) > 1
    assert shapely.box(*map(float, root.get("viewBox").split())).contains(together)
    assert [text.text for text in nodes(svg, "text")].count(HOSTILE) == 30
