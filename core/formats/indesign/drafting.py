"""An article's pieces as the JSON of a template."""

from typing import Any

import shapely

from core.formats.indesign.content import Content
from core.formats.indesign.flow import Piece
from core.formats.indesign.frames import PageFrame
from core.formats.indesign.outlines import polygons, surface
from core.templates.roles import Role

_PRECISION_MM, _CURVE_TOLERANCE_MM = 0.01, 0.05
_LEAST_AREA_MM2 = 4


def draft(id: str, pieces: list[Piece], content: Content) -> dict[str, Any]:
    left, top, right, bottom = shapely.total_bounds([piece.shape for piece in pieces]).tolist()
    elements = []
    for piece, role in zip(pieces, _with_one_guessed_title(pieces, content), strict=True):
        shape = shapely.transform(piece.shape, lambda points: points - (left, top))
        shape = shapely.set_precision(surface(shape).simplify(_CURVE_TOLERANCE_MM), _PRECISION_MM)
        parts = [part for part in polygons(shape) if part.area >= _LEAST_AREA_MM2]
        if role == Role.PHOTO and len(parts) > 1:  # one picture seen through several windows
            parts = polygons(shapely.MultiPolygon(parts).convex_hull)
        for part in parts:
            outer, *holes = (_points(ring) for ring in (part.exterior, *part.interiors))
            elements.append({"class": role, "polygon": outer, "holes": holes})
    elements.sort(key=lambda element: min((y, x) for x, y in element["polygon"]))
    bodies = [piece.frame for piece in pieces if piece.role == Role.BODY and piece.frame.is_upright]
    return {
        "id": id,
        "width": round(right - left, 2),
        "height": round(bottom - top, 2),
        "columns": _columns(bodies, left, right),
        "elements": elements,
    }


def _points(ring: shapely.LinearRing) -> list[tuple[float, float]]:
    return [(round(x, 2) + 0.0, round(y, 2) + 0.0) for x, y in ring.coords]  # + 0.0 turns -0.0 into 0.0


def _with_one_guessed_title(pieces: list[Piece], content: Content) -> list[Role]:
    """Of several lines in display type, the largest is the title, with tags above and subtitles below."""

    def prominence(piece: Piece) -> tuple[bool, float, float]:
        story = piece.frame.story
        return not content.is_guessed(piece.frame), story.main.size if story else 0, piece.shape.area

    titles = [piece for piece in pieces if piece.role == Role.TITLE]
    title = max(titles, key=prominence, default=None)
    roles = []
    for piece in pieces:
        if title and piece.role == Role.TITLE and piece is not title and content.is_guessed(piece.frame):
            roles.append(Role.TAG if piece.shape.bounds[1] < title.shape.bounds[1] else Role.SUBTITLE)
        else:
            roles.append(piece.role)
    return roles


def _columns(bodies: list[PageFrame], left: float, right: float) -> int | None:
    """The columns of the body, and as many more of their width as fit beside them."""
    if not bodies:
        return None
    main = max(bodies, key=lambda frame: frame.shape.area)
    pitch = (main.width + main.gutter) / main.columns
    spans = shapely.union_all([shapely.box(f.shape.bounds[0], 0, f.shape.bounds[2], 1) for f in bodies])
    free = shapely.box(left, 0, right, 1).difference(spans)
    of_text = sum(max(round((span.area + main.gutter) / pitch), 1) for span in polygons(spans))
    # The margins at the spine are most of a column wide, and are not one.
    return min(of_text + sum(int(span.area / pitch + 0.25) for span in polygons(free)), 100)
