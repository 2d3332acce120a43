"""A story as copy fitting sees it. What is left out is unknown; 0 or [] says that the story has none."""

from typing import Annotated, Self

from pydantic import Field, model_validator

from core.values import NotAFlag, Value

MAX_CHARS = 1_000_000
MAX_PHOTOS = 64  # one bit each in a machine word

Chars = Annotated[int, Field(ge=0, le=MAX_CHARS), NotAFlag]
Pixels = Annotated[float, Field(ge=0.01, le=1_000_000), NotAFlag]


class Photo(Value):
    """Only its shape counts, so any unit will do. A photo of unknown size suits every frame."""

    width: Pixels | None = None
    height: Pixels | None = None
    caption_chars: Chars | None = None

    @model_validator(mode="after")
    def _has_both_sides(self) -> Self:
        if (self.width is None) != (self.height is None):
            raise ValueError("give both width and height, or neither")
        return self


class Article(Value):
    """Lengths in characters, spaces included. What is left out filters nothing; 0 or [] means none."""

    title_chars: Chars | None = None
    subtitle_chars: Chars | None = None
    lead_chars: Chars | None = None
    quote_chars: Chars | None = None
    body_chars: Chars | None = None
    photos: Annotated[tuple[Photo, ...], Field(max_length=MAX_PHOTOS)] | None = None
