"""Text wrap: the room that an item keeps clear of text."""

from typing import NamedTuple

import shapely
from shapely.geometry.base import BaseGeometry

from core.formats.indesign.document import Node, number
from core.formats.indesign.outlines import MM_PER_POINT
from core.formats.indesign.styles import StyleSheet, setting

_FAR = 1e5  # mm


class Wrap(NamedTuple):
    zone: BaseGeometry
    mode: str
    side: str
    is_inverse: bool

    def kept_clear(self, columns: list[tuple[float, float]]) -> BaseGeometry:
        """What this takes from a frame whose columns have these left and right edges."""
        left, top, right, bottom = self.zone.bounds
        if self.is_inverse:
            return shapely.box(-_FAR, -_FAR, _FAR, _FAR).difference(self.zone)
        touched = [(start, end) for start, end in columns if min(end, right) - max(start, left) > 0.5]
        if not touched:
            return self.zone
        start, end = min(touched[0][0], left), max(touched[-1][1], right)
        if self.mode == "JumpObjectTextWrap":
            return shapely.box(start, top, end, bottom)
        if self.mode == "NextColumnTextWrap":
            return shapely.box(start, top, end, _FAR)
        side, middle = self.side, (left + right) / 2
        if side == "LargestArea":
            side = "LeftSide" if left - start > end - right else "RightSide"
        if side in ("LeftSide", "RightSide"):
            return self.zone.union(shapely.box(middle, top, end if side == "LeftSide" else start, bottom))
        return self.zone


def read_wrap(item: Node, shape: BaseGeometry, styles: StyleSheet) -> Wrap | None:
    preferences = styles.preferences(item, "TextWrapPreference")
    if setting(preferences, "TextWrapMode") in ("", "None"):  # it may be set on the picture instead
        preferences = [] if item.tag == "Group" else item.findall("Image/TextWrapPreference")
    if (mode := setting(preferences, "TextWrapMode")) in ("", "None"):
        return None
    offsets = (node for each in preferences for node in each.iterfind("Properties/TextWrapOffset"))
    offset = next(offsets, preferences[0])
    top, left, bottom, right = (
        number(offset, s, 0) * MM_PER_POINT for s in ("Top", "Left", "Bottom", "Right")
    )
    is_inverse = setting(preferences, "Inverse") == "true"
    zone: BaseGeometry
    if mode == "Contour":  # which has one offset for all sides, kept in Top
        zone = shape.buffer(-top if is_inverse else top, join_style="mitre")
    else:
        x0, y0, x1, y1 = shape.bounds
        if x0 - left >= x1 + right or y0 - top >= y1 + bottom:
            return None
        zone = shapely.box(x0 - left, y0 - top, x1 + right, y1 + bottom)
    return Wrap(zone, mode, setting(preferences, "TextWrapSide"), is_inverse) if zone.area else None
