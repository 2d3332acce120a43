"""The capacities that a catalogue states correct the estimates of its other frames."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from core.arrays import Floats, Mask
from core.fit.capacity import Room
from core.fit.settings import Tolerance

_PLAUSIBLE = 5  # a stated capacity this many times off its estimate is a slip, and teaches nothing
_MOST = 10**8  # past any story, and safe in 32 bits
_ROUNDING = 1e-9
NO_ROOM = Room(lines=1, estimated=0)


class Limits:
    """For one class of text in many frames: the calibrated capacities, and the lengths that fit them.

    A capacity of 0 is no frame. With `flex`, estimated frames may take type that much smaller or larger.
    """

    def __init__(self, rooms: Sequence[Room], tolerance: Tolerance, flex: float = 0.0) -> None:
        flat = np.array([number for room in rooms for number in room], dtype=np.float64)
        lines, estimated, stated, estimate_of_stated = flat.reshape(-1, len(NO_ROOM)).T
        estimated = np.ceil(estimated * _correction(stated, estimate_of_stated) - _ROUNDING)
        self.lines = _whole(lines)
        self.estimated: Mask = estimated > 0
        self.capacity = _whole(stated + estimated)
        # Type scales in both directions, so capacity goes as the inverse square of its size.
        self.smallest = _whole(stated + np.ceil(estimated / (1 + flex) ** 2))
        self.largest = _whole(stated + estimated / (1 - flex) ** 2)
        self.least = _whole(np.maximum(np.ceil(self.smallest * (1 - tolerance.under) - _ROUNDING), 1))
        self.most = _whole(self.largest * (1 + tolerance.over) + _ROUNDING)
        self.absent: Mask = self.capacity == 0


def _correction(stated: Floats, estimate: Floats) -> float:
    ratios = stated[estimate > 0] / estimate[estimate > 0]
    ratios = np.sort(ratios[(ratios < _PLAUSIBLE) & (ratios > 1 / _PLAUSIBLE)])
    # The median, without np.median: its first call imports numpy.ma.
    return float(ratios[len(ratios) // 2] + ratios[(len(ratios) - 1) // 2]) / 2 if len(ratios) else 1.0


def _whole(values: NDArray[np.floating]) -> NDArray[np.int32]:
    return np.array(np.minimum(values, _MOST), np.int32)
