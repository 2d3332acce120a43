"""A layout while it is being drawn: plain shapes, not yet validated."""

from dataclasses import dataclass
from typing import Any, Self

import shapely
from shapely import Polygon, affinity
from shapely.geometry.base import BaseGeometry

from core.templates.roles import Role

Piece = tuple[Role, Polygon]


@dataclass(frozen=True)
class Draft:
    width: float
    height: float
    pieces: tuple[Piece, ...]
    columns: int | None = None

    @classmethod
    def around(cls, pieces: list[Piece], columns: int) -> Self:
        """The pieces in the smallest frame that holds them."""
        left, top, right, foot = shapely.total_bounds([shape for _, shape in pieces])
        moved = tuple((role, affinity.translate(shape, -left, -top)) for role, shape in pieces)
        return cls(right - left, foot - top, moved, columns)

    def fields(self) -> dict[str, Any]:
        """The draft as a template's JSON, without an id, to a tenth of a millimetre."""
        elements = []
        for role, shape in self.pieces:
            rings = shapely.get_rings(shape) if shapely.get_num_interior_rings(shape) else [shape]
            outline, *holes = (shapely.get_coordinates(ring).round(1).tolist() for ring in rings)
            elements.append({"class": role, "polygon": outline, "holes": holes})
        frame = {"width": round(self.width, 1), "height": round(self.height, 1), "columns": self.columns}
        return frame | {"elements": elements}


def surfaces(shape: BaseGeometry, least_area: float = 1.0) -> list[Polygon]:
    """The polygons left by a boolean operation, without its crumbs and needless corners."""
    parts = shapely.get_parts(shapely.simplify(shape, 0.01))
    return [part for part in parts if isinstance(part, Polygon) and part.area >= least_area]
