"""Templates scaled to the unit square and laid out in flat arrays."""

from collections.abc import Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from core.arrays import Floats, Indices
from core.templates.roles import ROLE_INDEX, Role
from core.templates.template import Template


class Outlines(NamedTuple):
    """Elements run template by template, and class by class within each.

    An element is the signed sum of the strips between its edges and any horizontal line,
    whatever its shape and its holes. Upright edges have no strip and are left out.
    """

    frames: Floats  # per template: area in mm², and the angle of the diagonal from a square's
    first_element: Indices  # per template and class, then the end
    roles: Indices
    boxes: Floats  # left, top, right, bottom
    centroids: Floats
    areas: Floats
    fills: Floats  # the share of its box
    first_edge: Indices  # per element, then the end
    edges: Floats  # left x, right x, y at the left, slope, sign; sorted by left x within an element

    @property
    def sizes(self) -> Indices:
        """The number of elements in each template."""
        return np.diff(self.first_element[:: len(Role)])


def outline(templates: Sequence[Template]) -> Outlines:
    elements = [e for t in templates for e in sorted(t.elements, key=lambda e: ROLE_INDEX[e.role])]
    rings = [ring for e in elements for ring in e.rings]
    sides = np.array([(t.width, t.height) for t in templates]).reshape(-1, 2)
    roles = np.array([ROLE_INDEX[e.role] for e in elements], dtype=np.int64)
    template_of = owners([len(t.elements) for t in templates])
    element_of_ring = owners([1 + len(e.holes) for e in elements])
    ring_of = owners([len(ring) for ring in rings])
    element_of = element_of_ring[ring_of]

    points = np.fromiter(chain.from_iterable(chain.from_iterable(rings)), float).reshape(-1, 2)
    points /= sides[template_of[element_of]]
    first_point = _firsts(ring_of, len(rings))
    following = np.arange(1, len(points) + 1)
    following[first_point[1:] - 1] = first_point[:-1]
    first_ring = _firsts(element_of_ring, len(elements))[:-1]
    starts = first_point[first_ring]
    boxes = np.hstack([np.minimum.reduceat(points, starts), np.maximum.reduceat(points, starts)])

    # The shoelace formula, from each element's own corner so that tiny ones keep their precision.
    here = points - boxes[element_of, :2]
    there = here[following]
    cross = here[:, 0] * there[:, 1] - there[:, 0] * here[:, 1]
    winding = -np.sign(np.bincount(ring_of, cross))
    winding[first_ring] *= -1  # an outline adds, a hole takes away
    cross *= winding[ring_of]
    areas = np.add.reduceat(cross, starts) / 2
    centroids = boxes[:, :2] + np.add.reduceat((here + there) * cross[:, None], starts) / (6 * areas[:, None])

    edges, edge_owners = _edges(points, points[following], winding[ring_of], element_of)
    return Outlines(
        frames=np.column_stack([sides.prod(axis=1), np.arctan2(sides[:, 1], sides[:, 0]) - np.pi / 4]),
        first_element=_firsts(template_of * len(Role) + roles, len(templates) * len(Role)),
        roles=roles,
        boxes=boxes,
        centroids=centroids,
        areas=areas,
        fills=areas / (boxes[:, 2:] - boxes[:, :2]).prod(axis=1),
        first_edge=_firsts(edge_owners, len(elements)),
        edges=edges,
    )


def owners(sizes: ArrayLike) -> Indices:
    """For runs of these sizes laid end to end, the run that each item is in."""
    counts = np.asarray(sizes, dtype=np.int64)
    return np.repeat(np.arange(len(counts)), counts)


def _firsts(owner: Indices, count: int) -> Indices:
    return np.searchsorted(owner, np.arange(count + 1))


def _edges(start: Floats, end: Floats, winding: Floats, element_of: Indices) -> tuple[Floats, Indices]:
    wide = np.abs(end[:, 0] - start[:, 0]) > 1e-100  # any narrower, and the slope could overflow
    start, end, element_of = start[wide], end[wide], element_of[wide]
    run, rise = (end - start).T
    left = np.where(run[:, None] > 0, start, end)
    right_x = np.maximum(start[:, 0], end[:, 0])
    edges = np.column_stack([left[:, 0], right_x, left[:, 1], rise / run, -np.sign(run) * winding[wide]])
    return edges[np.lexsort((left[:, 0], element_of))], element_of
