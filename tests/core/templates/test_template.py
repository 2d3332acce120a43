import pytest

from core.errors import InvalidInput
from core.templates.roles import Role, read_role
from core.templates.template import Template, TemplateRecord

L_SHAPE = [[0, 0], [60, 0], [60, 30], [30, 30], [30, 60], [0, 60]]
HOLE = [[10, 10], [20, 10], [20, 20], [10, 20]]
BODY = {"class": "body", "polygon": L_SHAPE, "holes": [HOLE]}
PHOTO = {"class": "photo", "polygon": [[30, 30], [60, 30], [60, 60], [30, 60]]}


def template(*elements, **fields):
    return {"id": "a", "width": 60, "height": 60, "elements": list(elements)} | fields


def test_a_polygon_may_be_concave_and_have_holes():
    assert Template.parse(template(BODY)).elements[0].shape.area == 2600


@pytest.mark.parametrize(
    "polygon", [[*L_SHAPE, L_SHAPE[0]], L_SHAPE[::-1], L_SHAPE[2:] + L_SHAPE[:2], [L_SHAPE[0], *L_SHAPE]]
)
def test_the_layout_ignores_how_it_is_written(polygon):
    untidy = Template.parse(template(PHOTO, BODY | {"polygon": polygon}, id="b"))
    assert untidy.layout == Template.parse(template(BODY, PHOTO)).layout


@pytest.mark.parametrize(
    "changed",
    [template(BODY, width=61), template(BODY | {"class": "lead"}), template(BODY | {"holes": None})],
)
def test_the_layout_tells_geometries_apart(changed):
    assert Template.parse(changed).layout != Template.parse(template(BODY)).layout


def test_an_element_may_lie_a_hair_outside_the_frame():
    assert Template.parse(template(BODY, width=59.5)).width == 59.5
    with pytest.raises(InvalidInput, match=r"10\.0 mm outside the 50 × 60 mm frame"):
        Template.parse(template(BODY, width=50))


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (template(PHOTO | {"holes": [HOLE]}), "misplaced hole"),
        (template(*[PHOTO] * 201), "at most 200"),
        (template(PHOTO, width=True), "width: should be a number, not true or false"),
        (template(PHOTO | {"chars": 1.5}), "chars: should be a valid integer"),
        (template(PHOTO | {"class": None}), "class: should be the name of a class"),
    ],
)
def test_bad_templates(data, cause):
    with pytest.raises(InvalidInput, match=cause):
        Template.parse(data)


def test_a_record_reads_back_what_it_writes():
    record = TemplateRecord.parse(template(BODY | {"chars": 900}, sections="sport", usage=3, retired=True))
    assert TemplateRecord.parse(record.as_json()) == record
    assert record.template == Template.parse(template(BODY | {"chars": 900}, sections=["sport"]))


def test_the_papers_names_in_any_spelling():
    names = ["TITRE", "Sous-titre", "photo", "Légende", "CHAPO", "exergue", "THEMATIQUE", "Texte", "OTHERS"]
    assert list(map(read_role, names)) == list(Role)
    assert read_role("COMMUNE") == Role.TAG
