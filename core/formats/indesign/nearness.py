"""How surely two neighbouring pieces belong to one article, by the habits of newspaper pages."""

from typing import NamedTuple

import shapely

from core.formats.indesign.content import Content
from core.formats.indesign.flow import Piece
from core.templates.roles import Role

_REACH_MM = 60  # the most white space inside an article
_OPENERS = (Role.TAG, Role.TITLE)
_HEADINGS = (*_OPENERS, Role.SUBTITLE, Role.LEAD)
_PICTURE = (Role.PHOTO, Role.CAPTION)


class Pair(NamedTuple):
    upper: Piece
    lower: Piece
    gap: float


def neighbours(pieces: list[Piece], content: Content) -> list[Pair]:
    """Pieces within reach of each other, the surest pairs first."""
    if not pieces:
        return []
    pieces = sorted(pieces, key=lambda piece: (piece.shape.bounds[1], piece.shape.bounds[0]))
    shapes = [piece.shape for piece in pieces]
    bounds = [shape.bounds for shape in shapes]
    rules = shapely.STRtree([rule.shape for rule in content.rules if rule.width > rule.height])
    ranked = []
    for i, j in shapely.STRtree(shapes).query(shapes, "dwithin", _REACH_MM).T.tolist():
        if i < j:
            pair = Pair(pieces[i], pieces[j], shapes[i].distance(shapes[j]))
            ranked.append((pair.gap + _doubt(pair, bounds[i], bounds[j], rules), i, j, pair))
    return [pair for *_, pair in sorted(ranked)]


def _doubt(pair: Pair, a: tuple[float, ...], b: tuple[float, ...], rules: shapely.STRtree) -> float:
    """In millimetres, to be added to the gap."""
    upper, lower = pair.upper.role, pair.lower.role
    left, right = max(a[0], b[0]), min(a[2], b[2])
    shared_height = min(a[3], b[3]) - b[1]
    if right - left < 1 and shared_height < 1:
        return 30  # corner to corner
    if {upper, lower} == set(_PICTURE):
        is_under_it = upper == Role.PHOTO and right - left >= 1
        return -5 if is_under_it else 2
    if right - left < 1:  # side by side: modules end on one line
        return 8 if min(abs(a[3] - b[3]), abs(a[1] - b[1])) < 2 else 12
    if shared_height >= 1:
        return 3  # one flows round the other
    if upper in _HEADINGS:
        return 0
    middle = (left + right) / 2
    is_ruled_off = rules.query(
        shapely.LineString([(middle, a[3] - 1), (middle, b[1] + 1)]), "intersects"
    ).size
    if lower in _OPENERS:
        if upper not in _PICTURE:
            return 40  # a headline opens a story, so the text above it ended another
        is_as_wide = abs(a[0] - b[0]) + abs(a[2] - b[2]) < 4
        return (5 if is_as_wide else 10) + 20 * bool(is_ruled_off)
    return (4 if upper in _PICTURE else 7) + 20 * bool(is_ruled_off)
