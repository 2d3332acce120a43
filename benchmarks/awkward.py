"""Templates that the sample catalogue has none of."""

import random

import shapely
from shapely import affinity

from core.templates.template import TemplateRecord

_CLASSES = ("body", "body", "photo", "photo", "caption", "title", "quote", "other")


def crowded(count: int, seed: int) -> list[TemplateRecord]:
    """Forty elements each, on an uneven grid."""
    rng, records = random.Random(seed), []
    for number in range(count):
        width, height = rng.uniform(200, 320), rng.uniform(250, 450)
        xs, ys = _cuts(rng, width, 5), _cuts(rng, height, 8)
        shapes = [shapely.box(xs[i], ys[j], xs[i + 1] - 1, ys[j + 1] - 1) for i in range(5) for j in range(8)]
        records.append(
            _record(number, width, height, [(rng.choice(_CLASSES), shape) for shape in shapes], rng)
        )
    return records


def curved(count: int, seed: int) -> list[TemplateRecord]:
    """Text that flows round two oval photos of 64 points each."""
    rng, records = random.Random(seed), []
    for number in range(count):
        width, height = rng.uniform(90, 280), rng.uniform(120, 350)
        photos = [
            affinity.scale(
                shapely.Point(
                    width * (side + rng.uniform(-0.04, 0.04)), height * rng.uniform(0.45, 0.7)
                ).buffer(1),
                width * rng.uniform(0.08, 0.18),
                height * rng.uniform(0.08, 0.2),
            )
            for side in (0.25, 0.75)
        ]
        body = shapely.box(0, 22, width, height).difference(shapely.union_all(photos))
        shapes = [("title", shapely.box(0, 0, width, 20)), ("body", body), *(("photo", p) for p in photos)]
        records.append(_record(number, width, height, shapes, rng))
    return records


def _cuts(rng: random.Random, length: float, parts: int) -> list[float]:
    return [0, *(length * (k + rng.uniform(-0.3, 0.3)) / parts for k in range(1, parts)), length]


def _record(
    number: int, width: float, height: float, shapes: list[tuple[str, shapely.Polygon]], rng: random.Random
) -> TemplateRecord:
    elements = [
        {
            "class": role,
            "polygon": list(shape.exterior.coords),
            "holes": [list(h.coords) for h in shape.interiors],
        }
        for role, shape in shapes
    ]
    usage = int(rng.paretovariate(0.7)) % 10**6
    return TemplateRecord.parse(
        {"id": number, "width": width, "height": height, "elements": elements, "usage": usage}
    )
