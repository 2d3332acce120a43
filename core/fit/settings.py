"""A newspaper's type, and how closely its stories must fit."""

from typing import Annotated

from pydantic import Field

from core.values import NotAFlag, Value


class Face(Value):
    """A text style, in millimetres. The character width is the mean over running text, spaces included."""

    line_pitch: Annotated[float, Field(ge=1, le=100), NotAFlag]
    char_width: Annotated[float, Field(ge=0.2, le=100), NotAFlag]


class Typography(Value):
    """All that a measured capacity depends on. The defaults are 9 on 10 point type in 43 mm columns."""

    column_width: Annotated[float, Field(ge=10, le=1000), NotAFlag] = 43.0
    gutter: Annotated[float, Field(ge=0, le=50), NotAFlag] = 4.0
    # The white kept round whatever lies over the body.
    standoff: Annotated[float, Field(ge=0, le=50), NotAFlag] = 1.5
    # What paragraph ends and ragged lines leave of a line.
    line_fill: Annotated[float, Field(ge=0.1, le=1), NotAFlag] = 0.94
    body: Face = Field(default_factory=lambda: Face(line_pitch=3.5, char_width=1.45))
    lead: Face = Field(default_factory=lambda: Face(line_pitch=4.4, char_width=1.85))
    quote: Face = Field(default_factory=lambda: Face(line_pitch=5.6, char_width=2.3))
    subtitle: Face = Field(default_factory=lambda: Face(line_pitch=5.6, char_width=2.3))
    caption: Face = Field(default_factory=lambda: Face(line_pitch=3.2, char_width=1.3))
    # In a frame of 137 × 20 mm; the headlines of other frames are scaled from it.
    title: Face = Field(default_factory=lambda: Face(line_pitch=10.0, char_width=4.8))

    def columns_in(self, width: float, column_width: float | None = None) -> int:
        step = (column_width or self.column_width) + self.gutter
        return max(1, int((width + self.gutter) / step + 0.5))


class Tolerance(Value):
    """How far a text may run over or fall short, as shares of its frame's capacity."""

    over: Annotated[float, Field(ge=0, le=10), NotAFlag]
    under: Annotated[float, Field(ge=0, le=1), NotAFlag]


class FitSettings(Value):
    typography: Typography = Field(default_factory=Typography)
    body: Tolerance = Field(default_factory=lambda: Tolerance(over=0.05, under=0.10))
    title: Tolerance = Field(default_factory=lambda: Tolerance(over=0.20, under=0.50))
    subtitle: Tolerance = Field(default_factory=lambda: Tolerance(over=0.20, under=0.60))
    lead: Tolerance = Field(default_factory=lambda: Tolerance(over=0.15, under=0.50))
    quote: Tolerance = Field(default_factory=lambda: Tolerance(over=0.20, under=0.60))
    caption: Tolerance = Field(default_factory=lambda: Tolerance(over=0.25, under=0.80))
    # How much smaller or larger a headline may be set, in a frame that states no capacity.
    headline_flex: Annotated[float, Field(ge=0, le=0.5), NotAFlag] = 0.2
    # The share of a photo's area that cropping may take.
    max_crop: Annotated[float, Field(ge=0, le=0.99), NotAFlag] = 0.25
