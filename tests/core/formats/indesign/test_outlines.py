import math

import pytest

from tests.support.indesign import (
    COPY,
    box,
    circle,
    classes,
    element,
    only,
    paragraph,
    path,
    read,
    shapes,
    transform,
    zipped,
)


def test_a_template_is_in_millimetres_from_its_own_corner(page):
    template = only(page.idml(page.brief(30, 50)))
    assert (template.width, template.height, template.columns) == (96, 80, 2)
    assert shapes(template, "title")[0].bounds == (0, 0, 96, 15)
    assert shapes(template, "body")[0].bounds == (0, 17, 96, 80)


def test_transforms_compose_from_the_item_outwards(page):
    photo = page.photo(box(0, 0, 10, 20), ItemTransform=transform(5, 0))
    turned = page.group(photo, ItemTransform=transform(20, 0, degrees=90))
    scaled = page.group(turned, ItemTransform=transform(0, 100, scale=2))
    template = only(page.idms(page.title(box(0, 0, 90, 15)), scaled))
    assert shapes(template, "photo")[0].bounds == (0, 110, 40, 130)


@pytest.mark.parametrize("degrees", [90, 180, 270])
def test_a_turned_page_or_spread_reads_as_an_upright_one(page, degrees):
    upright = only(page.idml(brief := page.brief(30, 50)))
    with_its_page = page.group(brief, ItemTransform=transform(degrees=degrees))
    assert only(page.idml(with_its_page, page_degrees=degrees)) == upright
    assert only(page.idml(brief, spread_transform=transform(0, 900, degrees))) == upright


def test_an_oval_follows_its_handles(page):
    [oval] = shapes(only(page.idms(page.photo(circle(50, 50, 30), kind="Oval"))), "photo")
    assert oval.area == pytest.approx(math.pi * 30**2, rel=0.01)


def test_a_path_inside_another_is_a_hole(page):
    [ring] = shapes(only(page.idms(page.photo(box(0, 0, 60, 60) + box(20, 20, 10, 10)))), "photo")
    assert (ring.area, len(ring.interiors)) == (3500, 1)


def test_a_picture_seen_through_two_windows_is_one_photo(page):
    assert classes(only(page.idms(page.photo(box(0, 0, 30, 60) + box(32, 0, 30, 60))))) == ["photo"]


def test_a_path_that_crosses_itself_is_repaired(page):
    bow_tie = page.body(path((0, 0), (60, 60), (60, 0), (0, 60)))
    assert [shape.area for shape in shapes(only(page.idms(bow_tie)), "body")] == [900, 900]


def test_a_photo_pasted_into_a_frame_is_cut_to_it(page):
    mask = page.item("Rectangle", box(10, 10, 40, 40), page.photo(box(0, 0, 100, 100)))
    assert [shape.area for shape in shapes(only(page.idms(mask)), "photo")] == [1600]


def test_bleed_is_trimmed_and_a_photo_may_cross_the_spine(page):
    template = only(page.idml(page.photo(box(-5, -5, 405, 105)), page.brief(20, 104), pages=2))
    assert [shape.bounds for shape in shapes(template, "photo")] == [
        pytest.approx((0, 0, 400, 100), abs=0.01)
    ]


LEFT_OUT = {
    "a rule": lambda page: page.item("GraphicLine", path((20, 102), (116, 102))),
    "a thin bar": lambda page: page.photo(box(20, 102, 96, 0.5)),
    "a stray click": lambda page: page.photo(path((30, 102)), kind="Polygon"),
    "a tint": lambda page: page.item("Rectangle", box(18, 18, 100, 84)),
    "a graphic frame used as a box": lambda page: page.photo(box(18, 18, 100, 84)),
    "an empty text frame used as a box": lambda page: page.text(box(18, 18, 100, 84)),
    "the pasteboard": lambda page: page.photo(box(-48, 20, 50, 50)),
    "a hidden item": lambda page: page.photo(box(20, 102, 96, 50), Visible="false"),
    "a hidden group": lambda page: page.group(page.photo(box(20, 102, 96, 50)), Visible="false"),
    "a non-printing item": lambda page: page.photo(box(20, 102, 96, 50), Nonprinting="true"),
    "a hidden layer": lambda page: page.group(page.photo(box(20, 102, 96, 50)), ItemLayer="hidden"),
    "the layer of advertisements": lambda page: page.photo(box(20, 102, 96, 50), ItemLayer="ads"),
    "a page number": lambda page: page.text(
        box(20, 102, 96, 20), paragraph("Body", "Page ", raw="<?ACE 18?>")
    ),
    "a folio by name": lambda page: page.text(box(20, 102, 96, 20), paragraph("Folio", "Sport")),
    "a folio by place": lambda page: page.text(box(20, 9, 96, 5), paragraph("X7", "Monday 3 May", 8)),
}


@pytest.mark.parametrize("furniture", LEFT_OUT.values(), ids=LEFT_OUT)
def test_what_is_not_the_article_is_left_out(page, furniture):
    page.declarations += [
        element("Layer", Self="hidden", Name="Drafts", Visible="false"),
        element("Layer", Self="ads", Name="Publicité"),
    ]
    extra, brief = furniture(page), page.brief(20, 20)
    assert only(page.idml(extra, brief)) == only(page.idml(brief))


def test_a_jump_line_does_not_make_a_story_a_folio(page):
    story = page.text(box(20, 20, 96, 80), paragraph("Body", COPY + "See page ", raw="<?ACE 18?>"))
    assert classes(only(page.idml(story))) == ["body"]


def test_parent_pages_are_read_only_when_the_pages_hold_no_article(page):
    assert only(page.idml(page.brief(20, 20), master=page.brief(20, 200, height=50))).height == 80
    batch = read(page.idml(master=page.brief(20, 200, height=50)))
    assert [template.height for template in batch.checked()] == [50]
    assert "parent pages" in batch.notes[0]


def test_a_package_zipped_again_with_its_folder_is_the_same(page):
    parts = page.parts(page.brief(20, 20))
    assert only(zipped({f"page/{name}": part for name, part in parts.items()})) == only(zipped(parts))
