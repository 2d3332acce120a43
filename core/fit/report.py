"""The `fit` object of a reply."""

from typing import NotRequired

from typing_extensions import TypedDict


class TextFit(TypedDict):
    """A text in its frames. `over` and `under` count from the capacity, `fits` allows the tolerance."""

    fits: bool
    chars: int
    capacity: int
    estimated: bool
    fill: float | None
    over: int
    under: int
    lines_over: int
    lines_under: int
    type_scale: NotRequired[float]


class Frame(TypedDict):
    """A photo frame: its index among the template's elements, and its size in millimetres."""

    element: int
    width: float
    height: float


class PhotoFit(TypedDict):
    """A frame with the index of its photo, if there is one for it, and the share of that photo cropped."""

    fits: bool
    frame: Frame
    photo: int | None
    crop_loss: float | None
    caption: NotRequired[TextFit]


class FitReport(TypedDict):
    """How a story fits a template. What the request left unknown is absent."""

    fits: bool
    body: NotRequired[TextFit]
    title: NotRequired[TextFit]
    subtitle: NotRequired[TextFit]
    lead: NotRequired[TextFit]
    quote: NotRequired[TextFit]
    unused_texts: NotRequired[list[str]]
    photos: NotRequired[list[PhotoFit]]
    unused_photos: NotRequired[list[int]]
