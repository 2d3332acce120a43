"""One class of text against every frame for it."""

from collections.abc import Sequence

import numpy as np

from core.arrays import Floats, Indices, Mask
from core.fit.calibration import Limits
from core.fit.capacity import Room
from core.fit.report import TextFit
from core.fit.settings import Tolerance


class TextFrames:
    """A frame must be filled. A text with no frame is left out, unless it is `essential`."""

    def __init__(
        self, rooms: Sequence[Room], tolerance: Tolerance, *, essential: bool = False, flex: float = 0.0
    ) -> None:
        limits = Limits(rooms, tolerance, flex)
        self.essential = essential
        self.absent = limits.absent
        self.absent.flags.writeable = False  # handed to every request
        self.least = limits.least
        self.most = limits.most if essential else np.where(self.absent, np.iinfo(np.int32).max, limits.most)
        # Reports read single values, which lists give several times faster than arrays.
        self.capacity: list[int] = limits.capacity.tolist()
        columns = (limits.smallest, limits.largest, self.least, self.most, limits.lines, limits.estimated)
        self._rows = list(zip(*(column.tolist() for column in columns), strict=True))

    def admits(self, chars: int, among: slice | None = None) -> Mask:
        if among is None:
            return (self.least <= chars) & (self.most >= chars) if chars else self.absent
        return (self.least[among] <= chars) & (self.most[among] >= chars) if chars else self.absent[among]

    def excess(self, chars: int, indices: Indices | slice) -> Floats:
        """The share of the text to cut, or of the least that fits to add; 0 where it fits."""
        if not chars:
            return np.where(self.absent[indices], 0.0, 1.0)
        return 1 - np.minimum(np.minimum(self.most[indices] / chars, chars / self.least[indices]), 1)

    def shortfall(self, chars: int, index: int) -> int:
        """The fewest characters to add to make it fit; negative ones are to cut."""
        _, largest, least, most, _, _ = self._rows[index]
        if chars > most:
            return int(most - chars)
        return int(least - chars) if largest and chars < least else 0

    def lines(self, chars: int, index: int) -> int:
        """The lines that so many characters take up, a started one included."""
        return int(-(-chars * self._rows[index][4] // self.capacity[index]))

    def report(self, chars: int, index: int) -> TextFit:
        smallest, largest, least, most, lines, estimated = self._rows[index]
        # A headline is set in the size that comes closest to filling its frame.
        capacity = smallest if chars < smallest else largest if chars > largest else chars
        over, under = (chars - capacity, 0) if chars > capacity else (0, capacity - chars)
        fit: TextFit = {
            "fits": least <= chars <= most,
            "chars": chars,
            "capacity": capacity,
            "estimated": estimated,
            "fill": (2000 * chars + capacity) // (2 * capacity) / 1000 if capacity else None,
            "over": over,
            "under": under,
            "lines_over": -(-over * lines // capacity) if capacity else 0,
            "lines_under": under * lines // capacity if capacity else 0,
        }
        if smallest != largest:
            fit["type_scale"] = int(100 * (self.capacity[index] / capacity) ** 0.5 + 0.5) / 100
        return fit
