"""Modern modular layouts: blocks on a column grid, and body text flowing round them."""

from dataclasses import dataclass, fields, replace
from random import Random
from typing import Literal, Self

import shapely

from core.samples.draft import Draft, Piece, surfaces
from core.templates.roles import Role

_CAPTION_MM = 6.0
_LEAST_TEXT_MM = 12.0  # three lines
_FAMILY_TRAITS = {"columns", "height", "body_per_column", "column_width", "gutter"}


@dataclass(frozen=True)
class Design:
    """What a designer decides; `draw` turns it into shapes."""

    columns: int
    height: float
    title_height: float
    tag: bool
    subtitle: bool
    lead: Literal["none", "column", "across"]
    quote: bool
    fact_box: bool
    photos: int
    photo_share: float  # of the columns, for the main photo
    photo_side: float  # 0 is left and 1 is right
    photo_place: Literal["above", "below", "beside", "foot"]
    photo_aspect: float
    gallery: Literal["strip", "stack", "mosaic"]
    captions: bool
    body_per_column: bool = False
    column_width: float = 40.0
    gutter: float = 4.0

    @classmethod
    def at_random(cls, random: Random) -> Self:
        photos = random.choices(range(9), (21, 41, 15, 9, 5, 3, 2.4, 1.6, 2))[0]
        columns = random.choices(range(1, 7), (18, 26, 22, 16, 10, 8))[0]
        columns = max(columns, min(4, (photos + 2) // 2))
        height = (50 + 10 * columns + 17 * photos) * random.lognormvariate(0, 0.33)
        return cls(
            columns=columns,
            height=4 * round(min(max(height, 28), 380) / 4),
            title_height=random.choice((8, 10, 12, 16)) + 2 * (columns // 2),
            tag=random.random() < 0.25,
            subtitle=random.random() < 0.14,
            lead=random.choices(("none", "column", "across"), (78, 13, 9))[0],
            quote=columns > 2 and random.random() < 0.14,
            fact_box=columns > 2 and random.random() < 0.08,
            photos=photos,
            photo_share=random.choice((0.3, 0.5, 0.6, 0.75, 1)),
            photo_side=random.choice((0, 0.5, 1, 1)),
            photo_place=random.choices(("above", "below", "beside", "foot"), (18, 50, 20, 12))[0],
            photo_aspect=random.choice((0.75, 1, 4 / 3, 1.5, 1.5, 16 / 9, 2.2)),
            gallery=random.choice(("strip", "stack", "mosaic")),
            captions=random.random() < 0.6,
        )

    def variant(self, random: Random) -> Self:
        """The same design at another depth, or with a decision or two made otherwise."""
        other = self.at_random(random)
        changed = random.sample(
            sorted({field.name for field in fields(self)} - _FAMILY_TRAITS), random.randint(0, 3)
        )
        height = 4 * round(self.height * random.uniform(0.8, 1.22) / 4)
        return replace(self, height=height, **{name: getattr(other, name) for name in changed})


class _Page:
    """Columns that fill from the top and from the foot."""

    def __init__(self, design: Design) -> None:
        self.design = design
        self.top = [0.0] * design.columns
        self.foot = [design.height] * design.columns
        self.pieces: list[Piece] = []

    def edges(self, columns: range) -> tuple[float, float]:
        pitch = self.design.column_width + self.design.gutter
        return columns.start * pitch, columns.stop * pitch - self.design.gutter

    def room(self, columns: range) -> float:
        return min(self.foot[c] for c in columns) - max(self.top[c] for c in columns)

    def put(self, role: Role, columns: range, height: float, *, at_foot: bool = False) -> None:
        gap = self.design.gutter / 2
        top = min(self.foot[c] for c in columns) - height if at_foot else max(self.top[c] for c in columns)
        for column in columns:
            if at_foot:
                self.foot[column] = top - gap
            else:
                self.top[column] = top + height + gap
        left, right = self.edges(columns)
        self.pieces.append((role, shapely.box(left, top, right, top + height)))

    def put_photo(self, columns: range, aspect: float, *, at_foot: bool = False) -> None:
        left, right = self.edges(columns)
        height = round(
            max((right - left) / max(aspect, 2.4), min((right - left) / aspect, self.room(columns) * 0.7))
        )
        blocks = [(Role.PHOTO, float(height))] + [(Role.CAPTION, _CAPTION_MM)] * self.design.captions
        for role, depth in reversed(blocks) if at_foot else blocks:
            self.put(role, columns, depth, at_foot=at_foot)

    def put_head(self, columns: range) -> None:
        design = self.design
        if design.tag:
            self.put(Role.TAG, columns[:1], 4)
        self.put(Role.TITLE, columns, design.title_height)
        if design.subtitle:
            self.put(Role.SUBTITLE, columns, 7)
        if design.lead == "across":
            self.put(Role.LEAD, columns, 6 + 24 // len(columns))

    def put_gallery(self, main: range) -> None:
        """The photos after the first: along the foot, stacked beside it, or in rows under it."""
        design = self.design
        every = range(design.columns)
        beside = sorted(every, key=lambda column: (column in main, -column))
        places = {"strip": every[::-1], "stack": beside[: 1 + (design.photos > 4)], "mosaic": main}
        order = places[design.gallery]
        for index in range(design.photos - 1):
            column = order[index % len(order)]
            self.put_photo(every[column : column + 1], 4 / 3, at_foot=design.gallery == "strip")

    def body(self) -> list[shapely.Polygon]:
        """What is left of each column, joined across the gutters unless each has a box of its own."""
        runs = [c for c in range(self.design.columns) if self.room(range(c, c + 1)) >= _LEAST_TEXT_MM]
        spans = [range(c, c + 1) for c in runs]
        if not self.design.body_per_column:
            spans += [range(c, c + 2) for c in runs if c + 1 in runs and self.room(range(c, c + 2)) > 1]
        boxes = []
        for span in spans:
            (left, right), top = self.edges(span), max(self.top[c] for c in span)
            boxes.append(shapely.box(left, top, right, top + self.room(span)))
        return surfaces(shapely.union_all(boxes)) if boxes else []


def draw(design: Design) -> Draft | None:
    """The design's shapes, or None if they do not fit its frame."""
    page, every = _Page(design), range(design.columns)
    span = max(1, round(design.photo_share * design.columns))
    first = round(design.photo_side * (design.columns - span))
    main = every[first : first + span]
    rest = max(every[:first], every[first + span :], key=len)
    place = design.photo_place if design.photos else None
    if place in ("above", "beside"):
        beside = place == "beside" and len(rest) + span == design.columns and len(rest) >= min(2, span)
        main = main if beside else every
        page.put_photo(main, design.photo_aspect)
        page.put_head(rest if beside else every)
    else:
        page.put_head(every)
        if place:
            page.put_photo(main, design.photo_aspect, at_foot=place == "foot")
    if design.lead == "column":
        page.put(Role.LEAD, (rest or every)[:1], 22)
    page.put_gallery(main)
    if design.quote:
        page.put(Role.QUOTE, every[design.columns // 2 :][:1], 20, at_foot=True)
    if design.fact_box:
        page.put(Role.OTHER, every[-1:], 36, at_foot=True)
    body = page.body()
    # A column is either full or has room for text: a few blank lines would be a hole in the page.
    rooms = [page.room(every[c : c + 1]) for c in every]
    if not body or not all(room >= _LEAST_TEXT_MM or abs(room) <= design.gutter for room in rooms):
        return None
    pieces = (*page.pieces, *((Role.BODY, shape) for shape in body))
    return Draft(page.edges(every)[1], design.height, pieces, design.columns)
