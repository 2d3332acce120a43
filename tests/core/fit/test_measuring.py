import pytest
import shapely

from core.fit.capacity import Capacity
from core.fit.measuring import columns_of, measure
from core.fit.outline import Outline
from core.fit.settings import Typography
from core.fit.typesetting import set_lines
from tests.support.frames import box, circle, element, odd_shapes, template

# 30 characters in a 45 mm column, and 20 lines in 70 mm.
TYPE = Typography.parse(
    {
        "column_width": 45,
        "gutter": 5,
        "standoff": 0,
        "line_fill": 1,
        "body": {"line_pitch": 3.5, "char_width": 1.5},
    }
)
BODY = element("body", box(0, 0, 145, 70))


def body_of(*elements, **more):
    room = measure(template(*elements, **more), TYPE).texts["body"]
    return room.lines, room.estimated


def test_a_rectangle_holds_its_columns_times_its_lines():
    assert body_of(BODY) == (60, 1800)


def test_stated_columns_override_the_column_width():
    assert body_of(BODY, columns=2) == (40, 1867)
    assert columns_of(template(BODY, columns=2), TYPE) == 2
    assert columns_of(template(BODY), TYPE) == 3


def test_a_hole_a_notch_and_an_element_on_top_take_the_same_lines():
    notched = [[0, 0], [100, 0], [100, 35], [145, 35], [145, 70], [0, 70]]
    assert body_of(element("body", notched)) == (50, 1500)
    assert body_of(element("body", box(0, 0, 145, 70), holes=[box(50, 14, 45, 35)])) == (50, 1500)
    assert body_of(BODY, element("photo", box(50, 14, 45, 35))) == (50, 1500)
    assert body_of(element("quote", box(50, 14, 45, 35)), BODY) == (50, 1500)


def test_no_type_is_set_in_a_sliver():
    assert body_of(BODY, element("photo", box(53, 0, 42, 70))) == (40, 1200)


def test_a_background_takes_no_room_and_shared_space_counts_once():
    assert body_of(BODY, element("photo", box(0, 0, 145, 80))) == (60, 1800)
    assert body_of(BODY, BODY)[1] == 1800


def test_an_element_that_only_wraps_round_the_body_is_no_background():
    corner = [[0, 0], [145, 0], [145, 35], [45, 35], [45, 70], [0, 70]]
    assert body_of(BODY, element("photo", corner)) == (20, 600)


def test_a_curved_frame_holds_a_little_less_than_its_area():
    shape = circle(60, 60, 60)
    by_area = shapely.Polygon(shape).area / (3.5 * 1.5)
    assert 0.94 * by_area < body_of(element("body", shape), columns=1)[1] < by_area


@pytest.mark.parametrize("layout", odd_shapes(), ids=lambda layout: layout.id)
def test_lines_stay_in_their_frame_and_off_what_lies_on_it(layout):
    outlines = [Outline(e) for e in layout.elements]
    index, body = next((i, e) for i, e in enumerate(layout.elements) if e.role == "body")
    others = [e.shape for e in layout.elements if e is not body and not e.shape.contains(body.shape)]
    free = body.shape.difference(shapely.union_all(others))
    pitch, _, blocks = set_lines(layout, outlines, index, Typography())
    covered = 0
    for _, top, left, right, lines in blocks:
        ink = shapely.box(left, top + 0.21 * pitch, right, top + (lines - 0.21) * pitch)
        assert free.buffer(1e-6).contains(ink)
        covered += (right - left) * lines * pitch
    assert covered > 0.8 * free.area


def test_a_tangle_of_overlapping_frames_is_still_measured_by_its_area():
    triangles = [element("body", [[0, 0], [2000, 0], [0, 4000]])] * 30
    assert body_of(*triangles, columns=1)[1] == pytest.approx(2000 * 4000 / 2 / (3.5 * 1.5), rel=0.01)


def test_headlines_grow_steadily_with_their_frame():
    held = [
        measure(template(element("title", box(0, 0, 137, height))), Typography()).texts["title"].estimated
        for height in range(10, 41)
    ]
    assert held == sorted(held)
    assert 35 < held[0] < held[-1] < 80


def test_a_caption_belongs_to_the_photo_above_it():
    layout = template(
        element("photo", box(0, 39, 45, 30)),
        element("caption", box(0, 32, 45, 6), chars=70),
        element("photo", box(0, 0, 45, 30)),
    )
    lower, upper = measure(layout, TYPE).photos
    assert (lower.caption, upper.element, upper.caption.stated) == (None, 2, 70)


def test_a_capacity_survives_json():
    capacity = measure(odd_shapes()[2], TYPE)
    assert Capacity.model_validate_json(capacity.model_dump_json()) == capacity
