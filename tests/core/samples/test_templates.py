from itertools import combinations

import numpy as np
import pytest
import shapely

from core.samples.templates import generate_templates, sample_catalogue
from core.templates.roles import Role


def count(template, role):
    return sum(element.role is role for element in template.elements)


@pytest.mark.parametrize("generate", [generate_templates, sample_catalogue])
def test_a_seed_gives_the_same_distinct_layouts(generate):
    templates = generate(150, 1)
    assert templates == generate(150, 1)
    assert templates != generate(150, 2)
    assert len({t.layout for t in templates}) == len({t.id for t in templates}) == 150
    assert generate(0, 1) == []


def test_the_sample_is_like_the_papers_catalogue():
    records = sample_catalogue(2000, 0)
    means = np.mean([(r.width, r.height, r.columns, count(r, Role.PHOTO)) for r in records], axis=0)
    assert means == pytest.approx([137.1, 132.9, 3.19, 1.48], rel=0.15)
    usage = np.array([record.usage for record in records])
    assert (usage == 0).mean() == pytest.approx(0.17, abs=0.03)
    assert (usage < 1600).mean() == pytest.approx(0.92, abs=0.03)
    assert usage.max() > 15_000
    assert 0.1 < np.mean([bool(record.sections) for record in records]) < 0.5


def test_the_sample_is_tidy():
    for record in sample_catalogue(300, 3):
        shapes = [element.shape for element in record.elements]
        assert count(record, Role.TITLE) == 1
        assert count(record, Role.BODY) >= 1
        assert shapely.total_bounds(shapes)[:3].tolist() == [0, 0, record.width]
        assert not any(a.intersection(b).area for a, b in combinations(shapes, 2))


def test_training_templates_are_of_every_kind():
    templates = generate_templates(1200, 4)
    shapes = [[element.shape for element in template.elements] for template in templates]
    kinds = {
        "eight photos": [count(t, Role.PHOTO) >= 8 for t in templates],
        "many boxes of text": [count(t, Role.BODY) >= 6 for t in templates],
        "no title": [count(t, Role.TITLE) == 0 for t in templates],
        "no body": [count(t, Role.BODY) == 0 for t in templates],
        "brief": [t.width * t.height < 2000 for t in templates],
        "spread": [t.width > 450 for t in templates],
        "tall": [t.height > 5 * t.width for t in templates],
        "flat": [t.width > 4 * t.height for t in templates],
        "hole": [any(e.holes for e in t.elements) for t in templates],
        "round": [
            any(len(e.polygon) > 10 and e.role is not Role.BODY for e in t.elements) for t in templates
        ],
        "overlap": [sum(s.area for s in group) > 1.02 * shapely.union_all(group).area for group in shapes],
    }
    assert [kind for kind, found in kinds.items() if sum(found) < 3] == []
