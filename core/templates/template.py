"""A template: a frame in millimetres (origin top left, y down) and the elements in it."""

import hashlib
import json
from typing import Annotated, Any, Self

import shapely
from pydantic import AfterValidator, BeforeValidator, Field, field_validator, model_validator

from core.templates.roles import Role, read_role
from core.values import Count, Id, Name, NotAFlag, Value

MAX_ELEMENTS = 200
MAX_POINTS = 5_000  # in a whole template
MAX_SIDE_MM = 5_000
# How far an element may leave its frame: rounding, or the bleed of a photo.
_BLEED_MM, _BLEED_SHARE = 3.0, 0.02
_LEAST_AREA_MM2 = 1e-4

Point = tuple[float, float]


def _open_ring(points: tuple[Point, ...]) -> tuple[Point, ...]:
    ring = tuple(
        point for point, after in zip(points, points[1:] + points[:1], strict=True) if point != after
    )
    if len(ring) < 3:
        raise ValueError("is empty: a polygon needs at least three different points")
    if any(abs(x) > 2 * MAX_SIDE_MM or abs(y) > 2 * MAX_SIDE_MM for x, y in ring):
        raise ValueError("lies far outside the frame; are its units millimetres?")
    return ring


Ring = Annotated[tuple[Point, ...], Field(max_length=MAX_POINTS), AfterValidator(_open_ring)]
Side = Annotated[float, Field(ge=1, le=MAX_SIDE_MM), NotAFlag]


class Element(Value, validate_by_name=True, serialize_by_alias=True):
    role: Annotated[Role, BeforeValidator(read_role, json_schema_input_type=str)] = Field(alias="class")
    polygon: Ring
    holes: tuple[Ring, ...] = Field((), max_length=MAX_ELEMENTS)
    chars: Count | None = Field(None, description="The stated capacity, in characters")

    @property
    def rings(self) -> tuple[tuple[Point, ...], ...]:
        """The polygon, then its holes."""
        return self.polygon, *self.holes

    @property
    def shape(self) -> shapely.Polygon:
        return shapely.Polygon(self.polygon, self.holes)

    @field_validator("holes", mode="before")
    @classmethod
    def _null_is_none(cls, holes: Any) -> Any:
        return () if holes is None else holes

    @model_validator(mode="after")
    def _is_a_surface(self) -> Self:
        shape = self.shape
        if not shape.is_valid and shape.convex_hull.area >= _LEAST_AREA_MM2:
            reason = shapely.is_valid_reason(shape)
            raise ValueError(f"the polygon crosses itself or has a misplaced hole ({reason})")
        if shape.area < _LEAST_AREA_MM2:
            raise ValueError("the polygon is empty: it has no area")
        return self


class Template(Value):
    id: Id
    width: Side
    height: Side
    columns: Annotated[int, Field(ge=1, le=100), NotAFlag] | None = None
    sections: tuple[Name, ...] = Field((), max_length=200)
    elements: tuple[Element, ...] = Field(max_length=MAX_ELEMENTS)

    @field_validator("sections", mode="before")
    @classmethod
    def _one_or_many(cls, sections: Any) -> Any:
        if sections is None:
            return ()
        return (sections,) if isinstance(sections, str) else sections

    @model_validator(mode="after")
    def _holds_its_elements(self) -> Self:
        if not self.elements:
            raise ValueError("elements: a template needs at least one")
        if sum(len(ring) for e in self.elements for ring in e.rings) > MAX_POINTS:
            raise ValueError(f"elements: more than {MAX_POINTS:,} points in all")
        for index, element in enumerate(self.elements):
            for along, side in zip(
                zip(*element.polygon, strict=True), (self.width, self.height), strict=True
            ):
                overhang = max(-min(along), max(along) - side)
                if overhang > max(_BLEED_MM, _BLEED_SHARE * side):
                    raise ValueError(
                        f"elements.{index}: lies {overhang:.1f} mm outside the "
                        f"{self.width:g} × {self.height:g} mm frame"
                    )
        return self

    @property
    def layout(self) -> str:
        """A digest of all that distances depend on: not the id, the order of elements or their winding."""
        elements = sorted(
            (e.role.value, _canonical(e.polygon), sorted(map(_canonical, e.holes))) for e in self.elements
        )
        geometry = json.dumps([self.width, self.height, elements])
        return hashlib.blake2b(geometry.encode(), digest_size=12).hexdigest()

    def as_json(self) -> dict[str, Any]:
        return self.model_dump(mode="json", exclude_defaults=True)


class TemplateRecord(Template):
    """A template as `export` writes it and `import` reads it."""

    usage: Count | None = None
    cluster: int | None = Field(None, description="Written by export, ignored by import")
    retired: bool | None = None

    @property
    def template(self) -> Template:
        return Template.model_construct(**{name: getattr(self, name) for name in Template.model_fields})


def _canonical(ring: tuple[Point, ...]) -> tuple[Point, ...]:
    start = ring.index(min(ring))
    forward = ring[start:] + ring[:start]
    return min(forward, forward[:1] + forward[:0:-1])
