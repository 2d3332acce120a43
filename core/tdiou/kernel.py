"""The compiled loop behind `similarities`.

It is one file, constants included, because numba's cache notices changes only in a function's own file.
"""

import math
from collections.abc import Callable
from typing import TypeVar, cast

import numba
import numpy as np

from core.arrays import Floats, Indices
from core.tdiou.outlines import Outlines
from core.templates.roles import Role
from core.templates.template import MAX_ELEMENTS

# The constants of C_S (equations 6 and 7), which the paper does not give.
AREA_SIGMA = 0.5  # its γ is the larger of the two areas
ANGLE_GAMMA, ANGLE_SIGMA = math.pi / 2, 0.25
ORIENTATION_GAMMA, ORIENTATION_SIGMA = (math.pi / 4) ** 2, 0.5

# Of two matchings with the same sum of dIoU', the one with more area wins. Without this,
# C_M would depend on the order of the elements. It is far above rounding and far below design.
AREA_TIE_BREAK = 1e-9

_ROLES = len(Role)
_Function = TypeVar("_Function", bound=Callable[..., object])


def _compiled(function: _Function, **options: bool) -> _Function:
    return cast(_Function, numba.njit(function, cache=True, nogil=True, error_model="numpy", **options))


def _inner(function: _Function) -> _Function:
    """For functions that allocate nothing: counting references would cost more than their arithmetic."""
    return _compiled(function, _nrt=False, forceinline=True)


@_compiled
def fill_similarities(
    o: Outlines, rows: Indices, columns: Indices, square: bool, out: Floats, first: int, stride: int
) -> None:
    """Write s into every `stride`th row of `out`. If `square`, mirror it and skip the diagonal."""
    scores = np.empty((2, MAX_ELEMENTS**2))
    reals, integers = np.empty((3, MAX_ELEMENTS + 1)), np.empty((3, MAX_ELEMENTS + 1), np.int64)
    column_scales = np.array([_own_scale(o, b) for b in columns])
    for i in range(first, len(rows), stride):
        scale = _own_scale(o, rows[i])
        for j in range(i + 1 if square else 0, len(columns)):
            out[i, j] = _tdiou(o, rows[i], columns[j], scores, reals, integers) * scale * column_scales[j]
            if square:
                out[j, i] = out[i, j]


@_inner
def _own_scale(o: Outlines, a: int) -> float:
    """1 / sqrt(tdIoU(A, A)): each element matches itself, with dIoU' = 2."""
    area = 0.0
    for element in range(o.first_element[a * _ROLES], o.first_element[(a + 1) * _ROLES]):
        area += o.areas[element]
    return 1 / math.sqrt(2 * area)


@_inner
def _tdiou(o: Outlines, a: int, b: int, scores: Floats, reals: Floats, integers: Indices) -> float:
    """Equation 5, with C_M of equation 8."""
    matches, total, area = 0, 0.0, 0.0
    for role in range(_ROLES):
        p, q = o.first_element[a * _ROLES + role], o.first_element[b * _ROLES + role]
        few, many = o.first_element[a * _ROLES + role + 1] - p, o.first_element[b * _ROLES + role + 1] - q
        if few > many:
            p, q, few, many = q, p, many, few
        if few == 0:
            continue
        best = 0
        for i in range(few):
            for j in range(many):
                at = i * many + j
                scores[0, at] = _diou(o, p + i, q + j)
                scores[1, at] = -scores[0, at] - AREA_TIE_BREAK * o.areas[q + j]
                if scores[1, at] < scores[1, best]:
                    best = at
        matches += few
        if few == 1:
            total += scores[0, best]
            area += o.areas[p] + o.areas[q + best]
            continue
        _assign(scores[1], few, many, reals, integers)
        for j in range(many):
            i = integers[0, j]
            if i >= 0:
                total += scores[0, i * many + j]
                area += o.areas[p + i] + o.areas[q + j]
    return _rescaling_penalty(o.frames, a, b) * area / 2 * total / matches if matches else 0.0


@_inner
def _rescaling_penalty(frames: Floats, a: int, b: int) -> float:
    """C_S, equations 6 and 7."""
    area = (frames[a, 0] - frames[b, 0]) / (max(frames[a, 0], frames[b, 0]) * AREA_SIGMA)
    angle = (frames[a, 1] - frames[b, 1]) / (ANGLE_GAMMA * ANGLE_SIGMA)
    turned = min(0.0, frames[a, 1] * frames[b, 1]) / (ORIENTATION_GAMMA * ORIENTATION_SIGMA)
    return math.exp(turned - (area**2 + angle**2) / 2)


@_inner
def _diou(o: Outlines, p: int, q: int) -> float:
    boxes = o.boxes
    top = max(boxes[p, 1], boxes[q, 1])
    shared = 0.0
    if min(boxes[p, 3], boxes[q, 3]) > top and min(boxes[p, 2], boxes[q, 2]) > max(boxes[p, 0], boxes[q, 0]):
        shared = _shared_area(o.edges, o.first_edge, p, q, top)
    width = max(boxes[p, 2], boxes[q, 2]) - min(boxes[p, 0], boxes[q, 0])
    height = max(boxes[p, 3], boxes[q, 3]) - min(boxes[p, 1], boxes[q, 1])
    apart = (o.centroids[p, 0] - o.centroids[q, 0]) ** 2 + (o.centroids[p, 1] - o.centroids[q, 1]) ** 2
    return float(1 + shared / (o.areas[p] + o.areas[q] - shared) - apart / (width**2 + height**2))


@_inner
def _shared_area(edges: Floats, first_edge: Indices, p: int, q: int, base: float) -> float:
    """The signed sum, over each edge of p and each of q, of the strip that is under both."""
    shared = 0.0
    for e in range(first_edge[p], first_edge[p + 1]):
        for f in range(first_edge[q], first_edge[q + 1]):
            if edges[f, 0] >= edges[e, 1]:
                break
            left, right = max(edges[e, 0], edges[f, 0]), min(edges[e, 1], edges[f, 1])
            if right <= left:
                continue
            width = right - left
            if edges[e, 3] == 0 and edges[f, 3] == 0:
                height = min(edges[e, 2], edges[f, 2]) - base
            else:
                y = edges[e, 2] - base + edges[e, 3] * (left - edges[e, 0])
                z = edges[f, 2] - base + edges[f, 3] * (left - edges[f, 0])
                height = _mean_of_lower(y, y + edges[e, 3] * width, z, z + edges[f, 3] * width)
            shared += edges[e, 4] * edges[f, 4] * width * height
    return shared


@_inner
def _mean_of_lower(y0: float, y1: float, z0: float, z1: float) -> float:
    """The mean of min(y, z) along two straight lines, as (y + z - |y - z|) / 2."""
    start, end = abs(y0 - z0), abs(y1 - z1)
    crossing = (y0 - z0) * (y1 - z1) < 0
    gap = (start**2 + end**2) / (start + end) if crossing else start + end
    return (y0 + y1 + z0 + z1 - gap) / 4


@_inner
def _assign(costs: Floats, few: int, many: int, reals: Floats, integers: Indices) -> None:
    """The Hungarian method, by shortest augmenting paths: `integers[0]` gets each column's row, or -1.

    scipy's cannot be called from compiled code. Column `many` stands for the row being added.
    """
    row_price, column_price, slack = reals[0], reals[1], reals[2]
    row_of, came_from, reached = integers[0], integers[1], integers[2]
    for j in range(many + 1):
        row_price[j], column_price[j], row_of[j] = 0.0, 0.0, -1
    for row in range(few):
        for j in range(many + 1):
            slack[j], reached[j] = np.inf, 0
        column, row_of[many] = many, row
        while row_of[column] >= 0:
            i, reached[column] = row_of[column], 1
            step, nearest = np.inf, 0
            for j in range(many):
                if not reached[j]:
                    reduced = costs[i * many + j] - row_price[i] - column_price[j]
                    if reduced < slack[j]:
                        slack[j], came_from[j] = reduced, column
                    if slack[j] < step:
                        step, nearest = slack[j], j
            for j in range(many + 1):
                if reached[j]:
                    row_price[row_of[j]] += step
                    column_price[j] -= step
                else:
                    slack[j] -= step
            column = nearest
        while column != many:
            row_of[column] = row_of[came_from[column]]
            column = came_from[column]
