import json
from pathlib import Path

import numpy as np
import pytest

from core.samples.templates import generate_templates
from core.tdiou.similarity import similarities
from core.templates.template import Template
from tests.support.frames import box, element, odd_shapes
from tests.support.plain_tdiou import UnitTemplate, reference_similarities, tdiou
from tests.support.polygons import extremes, rewritten, stars, tiles

CASES = [
    json.loads(line)
    for line in (Path(__file__).parents[2] / "data/tdiou-cases.jsonl").read_text().splitlines()
]
KINDS = {
    "generated": lambda: generate_templates(60, 1) + odd_shapes(),
    "stars": lambda: stars(30, 2),
    "tiles": lambda: tiles(45, 3),
    "crowded": lambda: tiles(3, 4, elements=(30, 60)),
    "extremes": lambda: extremes()[:-1],
}


@pytest.mark.parametrize("case", CASES, ids=lambda c: c["shows"])
def test_worked_cases(case):
    a, b = Template.parse(case["a"]), Template.parse(case["b"])
    assert similarities([a], [b])[0, 0] == pytest.approx(case["similarity"], abs=1e-7)
    assert tdiou(UnitTemplate(a), UnitTemplate(b)) == pytest.approx(case["tdiou"], abs=1e-7)


@pytest.mark.parametrize("kind", KINDS)
def test_it_equals_shapely(kind):
    templates = KINDS[kind]()
    expected = reference_similarities(templates, templates)
    np.testing.assert_allclose(similarities(templates), expected, atol=1e-7, rtol=0)


@pytest.mark.parametrize("kind", KINDS)
def test_it_is_symmetric_and_ignores_how_a_layout_is_written(kind):
    templates = KINDS[kind]()
    s = similarities(templates, [rewritten(template, 5) for template in templates])
    np.testing.assert_allclose(s, s.T, atol=1e-7, rtol=0)
    np.testing.assert_allclose(s, similarities(templates), atol=1e-7, rtol=0)


def test_a_tie_goes_to_the_larger_element():
    def photos(*boxes):
        elements = [element("photo", polygon) for polygon in boxes]
        return Template.parse({"id": "t", "width": 80, "height": 80, "elements": elements})

    # Both are centred on the middle one, with an IoU of a half.
    small, middle, large = box(30, 0, 20, 80), box(20, 0, 40, 80), box(0, 0, 80, 80)
    expected = 1.5 * (0.5 + 1) / 2 / np.sqrt(2 * 0.5 * 2 * 1.25)
    s = similarities([photos(middle)], [photos(small, large), photos(large, small)])
    np.testing.assert_allclose(s, [[expected, expected]])


def test_a_large_matrix_is_the_same_as_its_rows():
    templates = generate_templates(260, 6) + extremes()
    square = similarities(templates)
    assert np.array_equal(square, square.T)
    np.testing.assert_allclose(square[-40:], similarities(templates[-40:], templates), atol=1e-7, rtol=0)


def test_no_templates():
    assert similarities([]).shape == (0, 0)
    assert similarities(odd_shapes(), []).shape == (5, 0)
