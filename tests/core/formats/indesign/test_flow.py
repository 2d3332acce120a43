import math

import pytest

from tests.support.indesign import COPY, box, circle, classes, element, only, paragraph, shapes, wrap


def body_areas(data):
    return sorted(shape.area for shape in shapes(only(data), "body"))


@pytest.mark.parametrize(
    ("wrapping", "areas"),
    [
        (wrap("None"), [96 * 100]),
        (wrap(), [96 * 100 - 20 * 20]),
        (wrap(offset=2), [96 * 100 - 24 * 24]),
        (wrap("JumpObjectTextWrap"), [96 * 100 - 46 * 20]),
        (wrap("NextColumnTextWrap"), [96 * 100 - 46 * 60]),
        (wrap(TextWrapSide="RightSide"), [96 * 100 - 30 * 20]),
        (wrap(TextWrapSide="LargestArea"), [96 * 100 - 30 * 20]),
        (wrap(Inverse="true"), [20 * 20]),
    ],
)
def test_each_kind_of_wrap_takes_its_room(page, wrapping, areas):
    data = page.idms(page.body(box(0, 0, 96, 100), columns=2), page.photo(box(10, 40, 20, 20), wrapping))
    assert body_areas(data) == pytest.approx(areas)


def test_text_follows_a_contour(page):
    photo = page.photo(circle(50, 50, 18), wrap("Contour", 2), kind="Oval")
    [area] = body_areas(page.idms(page.body(box(0, 0, 100, 100)), photo))
    assert 100**2 - area == pytest.approx(math.pi * 20**2, rel=0.02)


def test_a_wrap_may_split_the_body_and_leaves_no_sliver(page):
    data = page.idms(page.body(box(0, 0, 100, 100)), page.photo(box(0, 30, 97, 30), wrap()))
    assert body_areas(data) == [3000, 4000]


def test_wrap_may_come_from_an_object_style_or_a_group(page):
    page.styles += [
        element("ObjectStyle", wrap(), Self="ObjectStyle/Base"),
        element("ObjectStyle", "<Properties><BasedOn>Base</BasedOn></Properties>", Self="ObjectStyle/Inset"),
    ]
    body, corner = page.body(box(0, 0, 100, 100)), box(0, 0, 50, 50)
    assert body_areas(page.idms(body, page.photo(corner, object_style="Inset"))) == [7500]
    assert body_areas(page.idms(body, page.group(page.photo(corner), inner=wrap()))) == [7500]


def test_a_frame_may_ignore_wrap_and_is_not_emptied_by_its_own_box(page):
    photo = page.photo(box(0, 0, 50, 50), wrap())
    assert body_areas(page.idms(page.body(box(0, 0, 100, 100), ignore_wrap="true"), photo)) == [10000]
    tint = page.item("Rectangle", box(-2, -2, 104, 104), wrap())
    assert body_areas(page.idms(tint, page.body(box(0, 0, 100, 100)))) == [10000]


def test_an_empty_frame_under_a_wrapping_photo_is_the_body(page):
    data = page.idms(page.text(box(0, 0, 100, 100), columns=2), page.photo(box(0, 0, 50, 50), wrap()))
    assert body_areas(data) == [7500]


def test_headings_that_open_a_story_take_the_top_of_its_frame(page):
    story = paragraph("Surtitre", "Nice", 10), paragraph("Titre", "Le port", 24), paragraph("Texte", COPY, 9)
    template = only(page.idms(page.text(box(0, 0, 46, 100), *story)))
    assert [each.role for each in template.elements] == ["tag", "title", "body"]
    assert shapes(template, "title")[0].bounds == pytest.approx((0, 4.23, 46, 14.39), abs=0.01)
    assert sum(each.shape.area for each in template.elements) == pytest.approx(4600)


@pytest.mark.parametrize(("span", "width"), [(None, 46), ("SpanColumns", 96)])
def test_a_heading_keeps_to_its_column_unless_it_spans_them(page, span, width):
    story = paragraph("Titre", "Le port", 24, SpanColumnType=span), paragraph("Texte", COPY, 9)
    [title] = shapes(only(page.idms(page.text(box(0, 0, 96, 100), *story, columns=2))), "title")
    assert title.bounds[2] == width


def test_crossheads_and_signatures_stay_in_the_body(page):
    styles = ["Body", "Subhead", "Body", "Headline", "Byline"]
    story = [paragraph(style, COPY if style == "Body" else "Later") for style in styles]
    assert classes(only(page.idms(page.text(box(0, 0, 46, 100), *story)))) == ["body"]


def test_a_story_flows_from_its_title_frame_into_its_columns(page):
    story = page.story(
        paragraph("Headline", "Port", 30, ParagraphBreakType="NextFrame"), paragraph("Body", COPY)
    )
    frames = [
        page.text(box(200, 50, 46, 80), story=story, id="c", PreviousTextFrame="b"),
        page.text(box(20, 20, 226, 28), story=story, id="a", NextTextFrame="b"),
        page.text(box(20, 50, 46, 80), story=story, id="b", PreviousTextFrame="a", NextTextFrame="c"),
    ]
    template = only(page.idml(*frames))
    assert classes(template) == ["body", "body", "title"]
    assert shapes(template, "title")[0].bounds == (0, 0, 226, 28)


def test_a_paragraph_that_starts_in_the_next_frame_leaves_this_one_to_the_last(page):
    def in_next_frame(style, text):
        return paragraph(style, text).replace(
            "<ParagraphStyleRange", '<ParagraphStyleRange StartParagraph="NextFrame"'
        )

    story = page.story(
        paragraph("Headline", "Port", 30), in_next_frame("Standfirst", "Calm"), in_next_frame("Body", COPY)
    )
    frames = [
        page.text(box(0, 0, 96, 30), story=story, id="a", NextTextFrame="b"),
        page.text(box(0, 32, 96, 20), story=story, id="b", PreviousTextFrame="a", NextTextFrame="c"),
        page.text(box(0, 54, 96, 80), story=story, id="c", PreviousTextFrame="b"),
    ]
    template = only(page.idms(*frames))
    assert classes(template) == ["body", "lead", "title"]
    assert shapes(template, "lead")[0].bounds == (0, 32, 96, 52)


def test_columns_count_across_the_whole_width(page):
    data = page.idms(page.body(box(0, 0, 96, 80), columns=2), page.photo(box(100, 0, 146, 80)))
    assert only(data).columns == 5
