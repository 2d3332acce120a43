"""tdIoU as the paper writes it, with shapely: the check and the baseline for the compiled version."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.optimize import linear_sum_assignment
from shapely import Polygon, affinity

from core.arrays import Floats
from core.tdiou import kernel
from core.templates.roles import Role
from core.templates.template import Template


@dataclass(frozen=True)
class _Shape:
    polygon: Polygon
    area: float
    centroid: tuple[float, float]
    bounds: tuple[float, float, float, float]


class UnitTemplate:
    """A template scaled to the unit square, with all that can be measured once."""

    def __init__(self, template: Template) -> None:
        self.area = template.width * template.height
        self.angle = math.atan(template.height / template.width)
        self.shapes: dict[Role, list[_Shape]] = {}
        for element in template.elements:
            polygon = affinity.scale(element.shape, 1 / template.width, 1 / template.height, origin=(0, 0))
            shape = _Shape(polygon, polygon.area, (polygon.centroid.x, polygon.centroid.y), polygon.bounds)
            self.shapes.setdefault(element.role, []).append(shape)


def reference_similarities(templates: Sequence[Template], others: Sequence[Template]) -> Floats:
    rows, columns = [UnitTemplate(t) for t in templates], [UnitTemplate(t) for t in others]
    raw = np.array([[tdiou(a, b) for b in columns] for a in rows])
    own = np.outer([tdiou(a, a) for a in rows], [tdiou(b, b) for b in columns])
    return np.asarray(raw / np.sqrt(own))


def tdiou(a: UnitTemplate, b: UnitTemplate) -> float:
    """Equation 5, with C_M of equation 8."""
    matches, total, area = 0, 0.0, 0.0
    for role in a.shapes.keys() & b.shapes.keys():
        ours, theirs = a.shapes[role], b.shapes[role]
        scores = [[_diou(p, q) for q in theirs] for p in ours]
        areas = np.add.outer([p.area for p in ours], [q.area for q in theirs])
        matching = linear_sum_assignment(scores + kernel.AREA_TIE_BREAK * areas, maximize=True)
        for i, j in zip(*matching, strict=True):
            matches, total, area = matches + 1, total + scores[i][j], area + areas[i, j]
    return _rescaling_penalty(a, b) * area / 2 * total / matches if matches else 0.0


def _diou(p: _Shape, q: _Shape) -> float:
    shared = p.polygon.intersection(q.polygon).area
    width = max(p.bounds[2], q.bounds[2]) - min(p.bounds[0], q.bounds[0])
    height = max(p.bounds[3], q.bounds[3]) - min(p.bounds[1], q.bounds[1])
    apart = math.dist(p.centroid, q.centroid) ** 2 / (width**2 + height**2)
    return 1 + shared / (p.area + q.area - shared) - apart


def _rescaling_penalty(a: UnitTemplate, b: UnitTemplate) -> float:
    """C_S, equations 6 and 7."""

    def f(t: float, gamma: float, sigma: float) -> float:
        return math.exp(-((t / gamma) ** 2) / (2 * sigma**2))

    turned = min(0.0, (a.angle - math.pi / 4) * (b.angle - math.pi / 4))
    return (
        f(a.area - b.area, max(a.area, b.area), kernel.AREA_SIGMA)
        * f(a.angle - b.angle, kernel.ANGLE_GAMMA, kernel.ANGLE_SIGMA)
        * math.exp(turned / kernel.ORIENTATION_GAMMA / kernel.ORIENTATION_SIGMA)
    )
