"""More templates to train on: each with some of its photos removed (section 4.2 of the template paper)."""

from contextlib import suppress
from random import Random

import shapely
from shapely import Polygon
from shapely.errors import GEOSException

from core.errors import InvalidInput
from core.fit.captions import captions_by_photo
from core.fit.outline import Outline
from core.templates.roles import Role
from core.templates.template import Element, Template

_GUTTER_MM = 8.0  # wider gaps part two elements on purpose


def without_photos(template: Template, limit: int = 255) -> list[Template]:
    """A variant for each subset of the photos, or for `limit` subsets drawn at random if there are more.

    A photo takes its captions with it, and their room goes to the body.
    """
    elements = template.elements
    shapes = [element.shape for element in elements]
    owned = captions_by_photo([Outline(element) for element in elements])
    photos = [[photo, *captions] for photo, captions in owned.items()]
    variants = []
    for subset in _subsets(len(photos), limit, Random(template.layout)):
        gone = {index for bit, group in enumerate(photos) if subset >> bit & 1 for index in group}
        text = gone | {index for index, element in enumerate(elements) if element.role is Role.BODY}
        kept = [element for index, element in enumerate(elements) if index not in text]
        freed, bodies = ([shapes[index] for index in sorted(part)] for part in (gone, text - gone))
        fields = {"id": f"{template.id[:100]}~{subset:x}", "width": template.width, "height": template.height}
        # A variant is left out if it passes a template's limits, or if growing a jagged body tangles it.
        with suppress(InvalidInput, GEOSException):
            body = _filled(freed, bodies, kept)
            variants.append(Template.parse(fields | {"columns": template.columns, "elements": kept + body}))
    return variants


def _subsets(count: int, limit: int, random: Random) -> list[int]:
    """Non-empty subsets, as bit masks."""
    if 2**count - 1 <= limit:
        return list(range(1, 2**count))
    chosen: set[int] = set()
    while len(chosen) < limit:
        chosen.add(random.randrange(1, 2**count))
    return sorted(chosen)


def _filled(freed: list[Polygon], bodies: list[Polygon], kept: list[Element]) -> list[dict[str, object]]:
    """The body boxes, those beside the freed room having grown into it across the gutter."""
    room = shapely.union_all(freed)
    beside = shapely.dwithin(bodies, room, _GUTTER_MM)
    joined = shapely.union_all([room, *(body for body, near in zip(bodies, beside, strict=True) if near)])
    closed = joined.buffer(_GUTTER_MM / 2, join_style="mitre").buffer(-_GUTTER_MM / 2, join_style="mitre")
    grown = shapely.difference(closed, shapely.union_all([element.shape for element in kept]))
    parts = [
        *shapely.get_parts(grown.simplify(0.01)),
        *(b for b, near in zip(bodies, beside, strict=True) if not near),
    ]
    return [
        {
            "class": Role.BODY,
            "polygon": list(part.exterior.coords),
            "holes": [list(h.coords) for h in part.interiors],
        }
        for part in parts
        if isinstance(part, Polygon) and part.area >= 1
    ]
