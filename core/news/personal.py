"""Choosing a model's default for `personal`, by its figures on the validation day."""

import math

import numpy as np

from core.news.evaluate import Measures

SETTINGS = [step / 20 for step in range(18)]
# We promise 0.05 more AUC than NRMS and half its JacSim@20. The aims leave room for the days to come,
# when readers share stories that the mean reader of training never read. No validation day shows that.
_AUC_PROMISE, _AUC_AIM = 0.05, 0.11
_OVERLAP_PROMISE, _OVERLAP_AIM = 1 / 2, 1 / 18


def choose_setting(measures: list[Measures], nrms: Measures) -> int:
    """The least personal setting that reaches both aims, or else the one whose worse margin is best."""

    def margin(auc: float | None, overlap: float | None) -> float:
        """0 at the promise, 1 at the aim."""
        gain = ((auc or 0) - (nrms.auc or 0) - _AUC_PROMISE) / (_AUC_AIM - _AUC_PROMISE)
        if not overlap or not nrms.jacsim20:
            return min(gain, 1)
        cut = math.log(overlap / nrms.jacsim20 / _OVERLAP_PROMISE, _OVERLAP_AIM / _OVERLAP_PROMISE)
        return min(gain, cut, 1)

    # Overlap falls off a cliff, whose place shifts from day to day: judge it a step before each setting.
    before = measures[:1] + measures[:-1]
    margins = np.array([margin(at.auc, edge.jacsim20) for at, edge in zip(measures, before, strict=True)])
    return int(np.argmax(margins >= margins.max() - 0.02))  # a hair's gain is not worth a further step
