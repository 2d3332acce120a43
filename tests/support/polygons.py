"""Awkward templates, drawn by other rules than the project's generator."""

import numpy as np

from core.templates.template import Template
from tests.support.frames import box, element


def star(random, centre, radii, least, most):
    """A concave ring, in either winding, whose corners are `least` to `most` of the radii from its centre."""
    count = random.integers(5, 14)
    angles = (np.arange(count) + random.uniform(0, 0.5, count)) * 2 * np.pi / count
    unit = np.column_stack([np.cos(angles), np.sin(angles)]) * random.uniform(least, most, (count, 1))
    return (centre + unit * radii)[:: random.choice((1, -1))].tolist()


def stars(count, seed):
    """Overlapping concave shapes, half of them with a hole."""
    random = np.random.default_rng(seed)

    def draw(id):
        frame, elements = random.uniform(80, 200, 2), []
        for role in random.choice(["photo", "body", "title"], random.integers(1, 9)).tolist():
            radii = frame * random.uniform(0.1, 0.5, 2)
            centre = random.uniform(radii, frame - radii)
            holes = [star(random, centre, radii, 0.1, 0.25)] * random.integers(2)
            elements.append(element(role, star(random, centre, radii, 0.5, 1), holes=holes))
        return Template.parse({"id": id, "width": frame[0], "height": frame[1], "elements": elements})

    return [draw(id) for id in range(count)]


def tiles(count, seed, elements=(1, 7)):
    """Boxes on a coarse grid: shared edges, twins and tied matchings."""
    random = np.random.default_rng(seed)

    def draw(id):
        corners = random.integers(0, 3, (random.integers(*elements), 4)) * 20 + (0, 0, 20, 20)
        boxes = [element("photo", box(*corner)) for corner in corners.tolist()]
        return Template.parse({"id": id, "width": 100, "height": 100, "elements": boxes})

    return [draw(id) for id in range(count)]


def extremes():
    """Templates at the limits of what is valid."""
    layouts = [
        (5000, 5000, [element("body", box(4000, 4000, 0.02, 0.02))]),
        (5000, 5000, [element("body", [[4000, 4000], [4000.03, 4000.01], [4000, 4000.02]])]),
        (5000, 1, [element("body", box(0, 0, 5000, 1)), element("title", box(0, 0.5, 5000, 1e-7))]),
        (1, 5000, [element("other", box(-3, 0, 7, 5000))]),
        (90, 90, [element("body", [[0, 0], [90, 0], [90, 90], [1e-300, 90]])]),
        (100, 200, [element("photo", box(k % 10 * 10, k // 10 * 10, 9, 9)) for k in range(200)]),
    ]
    return [
        Template.parse({"id": id, "width": width, "height": height, "elements": elements})
        for id, (width, height, elements) in enumerate(layouts)
    ]


def rewritten(template, seed):
    """The same layout with its elements in another order, and its rings reversed and started elsewhere."""
    data = template.as_json()
    np.random.default_rng(seed).shuffle(data["elements"])
    for each in data["elements"]:
        each["polygon"] = (each["polygon"][1:] + each["polygon"][:1])[::-1]
    return Template.parse(data)
