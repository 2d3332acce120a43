import pytest
import shapely

from core.samples.templates import generate_templates
from core.templates.augmentation import without_photos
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
