import pytest
import shapely

from core.gmn.augmentation import without_photos
from core.samples.templates import generate_templates
from tests.support.frames import box, element, template
from tests.support.polygons import extremes


def shapes(layout, role):
    return [each.shape for each in layout.elements if each.role == role]


def stacked():
    """Each caption is as near the photo under it as its own."""
    return template(
        element("title", box(0, 0, 84, 10)),
        element("body", box(0, 12, 40, 108)),
        *(element("photo", box(44, top, 40, 28)) for top in (84, 48, 12)),
        *(element("caption", box(44, top + 30, 40, 4)) for top in (12, 48, 84)),
    )


def test_every_subset_of_photos_is_removed_once():
    variants = without_photos(stacked())
    assert sorted(len(shapes(variant, "photo")) for variant in variants) == [0, 1, 1, 1, 2, 2, 2]
    assert len({variant.layout for variant in variants}) == len({variant.id for variant in variants}) == 7


def test_a_photo_takes_its_own_caption():
    for variant in without_photos(stacked()):
        photos, captions = (
            sorted(s.bounds[1] for s in shapes(variant, role)) for role in ("photo", "caption")
        )
        assert captions == [top + 30 for top in photos]


def test_the_body_grows_across_the_gutter():
    layout = template(element("body", box(0, 0, 40, 60)), element("photo", box(44, 0, 40, 60)))
    [variant] = without_photos(layout)
    [body] = shapes(variant, "body")
    assert body.equals(shapely.box(0, 0, 84, 60))


def test_a_photo_away_from_the_body_becomes_a_box_of_text():
    layout = template(
        element("photo", box(0, 0, 80, 50)),
        element("title", box(0, 52, 80, 20)),
        element("body", box(0, 74, 80, 40)),
    )
    [variant] = without_photos(layout)
    assert sorted(body.area for body in shapes(variant, "body")) == pytest.approx([3200, 4000])


def test_other_elements_and_the_frame_are_kept():
    for layout in generate_templates(80, 1):
        variants = without_photos(layout, limit=3)
        assert len(variants) == min(3, 2 ** len(shapes(layout, "photo")) - 1)
        for variant in variants:
            assert (variant.width, variant.height) == (layout.width, layout.height)
            assert shapes(variant, "title") == shapes(layout, "title")


def test_two_hundred_photos_give_the_same_few_variants_each_time():
    variants = without_photos(extremes()[-1], limit=2)
    assert len(variants) == 2
    assert variants == without_photos(extremes()[-1], limit=2)


def test_shapes_that_tangle_when_grown_cost_only_their_variant():
    def ring(*numbers):
        return list(zip(numbers[::2], numbers[1::2], strict=True))

    left = ring(56.6, 81.8, 48.9, 93, 35.7, 99.3, 20.8, 99, 8, 92.1, 0.8, 80.6)
    left += ring(1.2, 67.5, 9, 56.3, 22.1, 50, 37, 50.3, 49.8, 57.1, 57, 68.6)
    layout = template(
        element("photo", ring(0, 40.1, 55, 36.8, 60.4, 0, 31.7, 0, 2.8, 1.6, 0, 20.6)),
        element("caption", ring(52, 45.7, 2.3, 45.1, 32.4, 40.9)),
        element("title", ring(118, 13.9, 95, 20.3, 68.4, 16.2, 64.7, 6.1, 87.8, 0.1, 114.4, 3.9)),
        element("subtitle", ring(109.2, 27.1, 90.6, 28, 69.1, 27, 79.4, 24, 103.1, 24.6)),
        element("body", ring(120.3, 66.5, 91.1, 100, 62.5, 65.7, 91.7, 32.2)),
        element("body", left),
    )
    assert len(without_photos(layout)) <= 1  # GEOS raises here
