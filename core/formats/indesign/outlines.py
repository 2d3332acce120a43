"""The outline of a page item: its paths, flattened and carried through its transforms."""

import math
from functools import reduce

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from core.arrays import Floats
from core.errors import TooLarge
from core.formats.indesign.document import Node, numbers

MM_PER_POINT = 25.4 / 72
# An item with more is a drawing, and stands as its bounding box. Untangling paths takes far longer.
MAX_PATHS, MAX_PATH_POINTS, MAX_TANGLED_POINTS = 50, 2_000, 70
_STEPS = np.linspace(0, 1, 8, endpoint=False)[:, None]  # a quarter circle then keeps 99.4% of its area
_BERNSTEIN = np.hstack([math.comb(3, k) * _STEPS**k * (1 - _STEPS) ** (3 - k) for k in range(4)])

Transform = Floats  # 3 × 3, for row vectors
TO_MM: Transform = np.diag([MM_PER_POINT, MM_PER_POINT, 1.0])


def placed(node: Node, parent: Transform) -> Transform:
    """From the node's own coordinates, as row vectors, to wherever `parent` leads."""
    a, b, c, d, x, y = numbers(node, "ItemTransform", (1, 0, 0, 1, 0, 0))
    matrix: Transform = np.array([[a, b, 0], [c, d, 0], [x, y, 1]]) @ parent
    if np.abs(matrix).max() > 1e9:
        raise TooLarge(f"{node.tag!s} {node.get('Self', '')!r:.40}: ItemTransform is absurdly large")
    return matrix


def moved(shape: BaseGeometry, matrix: Transform) -> BaseGeometry:
    return shapely.transform(shape, lambda points: points @ matrix[:2, :2] + matrix[2, :2])


def outline(item: Node, matrix: Transform) -> BaseGeometry:
    """What the item covers. A path inside another is a hole; a rule is a line and a stray click is empty."""
    paths = [
        points
        for path in item.iterfind("Properties/PathGeometry/GeometryPathType")
        if len(points := _flattened(path) @ matrix[:2, :2] + matrix[2, :2]) > 1
    ]
    if not paths:
        return shapely.Polygon()
    if _is_drawing(paths):
        return shapely.LineString(np.vstack(paths)).envelope
    rings = [
        surface(shapely.make_valid(shapely.Polygon(path), method="structure"))
        for path in paths
        if len(path) > 2
    ]
    covered = reduce(lambda a, b: surface(a.symmetric_difference(b)), rings, shapely.MultiPolygon())
    return covered if covered.area else shapely.LineString(paths[0])


def _is_drawing(paths: list[Floats]) -> bool:
    points = sum(map(len, paths))
    if len(paths) > MAX_PATHS or points > MAX_PATH_POINTS:
        return True
    rings = (np.vstack([path, path[0]]) for path in paths)
    return points > MAX_TANGLED_POINTS and not shapely.MultiLineString(list(rings)).is_simple


def _flattened(path: Node) -> Floats:
    nodes = path.findall("PathPointArray/PathPointType")
    anchors = [numbers(node, "Anchor", (0, 0)) for node in nodes]
    points = [np.empty((0, 2))]
    for index, start in enumerate(anchors):
        after = (index + 1) % len(nodes)
        leaving = numbers(nodes[index], "RightDirection", start)
        arriving = numbers(nodes[after], "LeftDirection", end := anchors[after])
        straight = (leaving == start and arriving == end) or (not after and path.get("PathOpen") == "true")
        points.append(np.array([start]) if straight else _BERNSTEIN @ [start, leaving, arriving, end])
    return np.vstack(points)


def polygons(shape: BaseGeometry) -> list[shapely.Polygon]:
    parts = shapely.get_parts(shapely.get_parts(shape))
    return [part for part in parts if isinstance(part, shapely.Polygon) and not part.is_empty]


def surface(shape: BaseGeometry) -> shapely.MultiPolygon:
    """A shape without the stray lines and points that cutting leaves."""
    return shapely.MultiPolygon(polygons(shape))
