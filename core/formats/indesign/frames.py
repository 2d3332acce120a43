"""A spread, its pages and its frames."""

from dataclasses import dataclass, field
from typing import NamedTuple

from shapely.geometry.base import BaseGeometry

from core.formats.indesign.stories import FrameStory
from core.formats.indesign.wrap import Wrap


class Page(NamedTuple):
    shape: BaseGeometry
    top_margin: float
    bottom_margin: float


@dataclass(eq=False)
class PageFrame:
    id: str
    shape: BaseGeometry
    depth: tuple[int, int]  # greater is nearer the reader
    names: list[str]  # object style, labels and XML tag
    layer: str
    groups: list[str]  # the groups and XML elements that hold it
    article: str  # where the document says so
    wrap: Wrap | None
    is_graphic: bool
    has_picture: bool
    story: FrameStory | None = None
    story_id: str = ""
    previous: str = ""  # in its thread
    is_threaded: bool = False
    is_upright: bool = True
    ignores_wrap: bool = False
    columns: int = 1
    gutter: float = 0

    @property
    def width(self) -> float:
        return self.shape.bounds[2] - self.shape.bounds[0]

    @property
    def height(self) -> float:
        return self.shape.bounds[3] - self.shape.bounds[1]


@dataclass
class Spread:
    name: str
    pages: list[Page]
    frames: list[PageFrame] = field(default_factory=list)
    group_wraps: list[tuple[str, Wrap]] = field(default_factory=list)
