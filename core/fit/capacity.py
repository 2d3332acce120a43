"""What one template holds, as measured at import and before the catalogue calibrates it."""

from typing import NamedTuple

from core.values import Value


class Room(NamedTuple):
    """The frames of one class of text, taken together."""

    lines: int
    estimated: int  # characters in the frames that state no capacity
    stated: int = 0  # characters in those that do
    estimate_of_stated: int = 0  # what we would have made of these, which calibrates the others


class PhotoFrame(NamedTuple):
    element: int  # its place among the template's elements
    width: float
    height: float
    caption: Room | None = None


class Capacity(Value):
    # Tuples, not models: a catalogue's thousands are read at every start.
    texts: dict[str, Room]  # by class: title, subtitle, lead, quote, body
    photos: tuple[PhotoFrame, ...] = ()
