"""How closely the distances that a catalogue serves follow tdIoU."""

import numpy as np

from core.arrays import Floats
from core.catalogue.distances import Distances
from core.evaluation.results import Accuracy, Agreement
from core.gmn.quality import measure_quality
from core.tdiou.outlines import Outlines
from core.tdiou.similarity import similarities_among

_MOST_TEMPLATES = 1_000
_STEPS = 20


def accuracy(distances: Distances, outlines: Outlines, fine_tuned: bool) -> Accuracy:
    sample = np.sort(np.random.default_rng(0).permutation(len(distances))[:_MOST_TEMPLATES])
    served, similarities = distances.between(sample, sample), similarities_among(outlines, sample)
    quality = measure_quality(served, similarities)
    pairs = np.triu_indices(len(sample), 1)
    found, true = served[pairs].astype(np.float64), 1 - similarities[pairs]
    steps = np.clip(true * _STEPS, 0, _STEPS - 1).astype(np.intp)
    return Accuracy(
        wide=quality.wide,
        close=quality.close,
        templates=len(sample),
        includes_training_templates=fine_tuned,
        mean_absolute_error=float(np.abs(found - true).mean()),
        agreement=[_agreement(found[steps == step], true[steps == step]) for step in np.unique(steps)],
    )


def _agreement(found: Floats, true: Floats) -> Agreement:
    low, median, high = np.percentile(found, (5, 50, 95)).tolist()
    return Agreement(
        tdiou_distance=float(np.median(true)),
        pairs=len(true),
        percentile_5=low,
        median=median,
        percentile_95=high,
    )
