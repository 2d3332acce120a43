"""Training a model further on one catalogue, and judging the result on templates that it never saw."""

import hashlib
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

import numpy as np

from core.arrays import Floats
from core.device import best_device, one_thread
from core.errors import Corrupt
from core.gmn.batches import Batches
from core.gmn.config import TrainingConfig
from core.gmn.holdout import augmented, is_held_out, split
from core.gmn.matcher import Matcher
from core.gmn.quality import Quality, measure_quality
from core.gmn.training import Training
from core.gmn.weights import dump_network, load_network
from core.progress import Progress, unreported
from core.samples.templates import generate_templates
from core.tdiou.similarity import similarities
from core.templates.template import Template

_LEAST_ON_EACH_SIDE = 10
_MOST_GENERATED = 4_000
_SAVE_EVERY_S, _SAVE_AT = 10, (0.25, 0.5, 0.75)
_LEAST_GAIN = 0.05  # of the error: for less, it is not worth computing every distance again
_UNKNOWN = Quality(wide=None, close=None)


@dataclass(frozen=True)
class Outcome:
    weights: bytes = field(repr=False)  # the new model if it is better, or else the one given
    improved: bool
    before: Quality
    after: Quality
    reason: str


def fine_tune(
    weights: bytes,
    templates: Sequence[Template],
    config: TrainingConfig,
    *,
    resume: bytes | None = None,
    save: Callable[[bytes], None] = lambda checkpoint: None,
    progress: Progress = unreported,
) -> Outcome:
    """`save` is given checkpoints; `resume` takes one back, and is ignored if the inputs have changed."""
    progress("preparing", 0, 1)
    sides = split(templates)
    if min(len(sides.training), len(sides.held_out)) < _LEAST_ON_EACH_SIDE:
        reason = (
            f"The catalogue is too small to judge a new model: it has {len(sides.held_out)} layouts "
            f"to hold out and {len(sides.training)} to train on, and needs {_LEAST_ON_EACH_SIDE} of each "
            "(about 60 templates in all)."
        )
        return Outcome(weights, False, _UNKNOWN, _UNKNOWN, reason)
    truth = similarities(sides.held_out)
    before, error_before = _measure(weights, sides.held_out, truth)
    if before.close is None:
        reason = "The held-out templates are too alike, or too unlike, to judge a new model."
        return Outcome(weights, False, before, before, reason)

    with one_thread():
        tuned = _train(weights, sides.training, config, resume, save, progress)
    try:
        after, error_after = _measure(tuned, sides.held_out, truth)
    except Corrupt:
        return Outcome(weights, False, before, _UNKNOWN, "The training diverged.")
    improved = is_better(before, after, error_before, error_after)
    verdict = "better" if improved else "no better"
    changes = [f"{name} {old:.2%} to {getattr(after, name):.2%}" for name, old in before if old is not None]
    changes.append(f"mean error {error_before:.4f} to {error_after:.4f}")
    reason = f"The new model is {verdict} on {len(sides.held_out)} held-out templates: {', '.join(changes)}."
    return Outcome(tuned if improved else weights, improved, before, after, reason)


def is_better(before: Quality, after: Quality, error_before: float, error_after: float) -> bool:
    """Nothing is worse, to the places shown, and either a measure rises or d is clearly nearer 1 - s."""
    pairs = (before.wide, after.wide), (before.close, after.close)
    gains = [round(new or 0, 4) - round(old or 0, 4) for old, new in pairs]
    if min(gains) < 0 or error_after > error_before:
        return False
    return max(gains) > 0 or error_after < (1 - _LEAST_GAIN) * error_before


def _measure(weights: bytes, templates: list[Template], truth: Floats) -> tuple[Quality, float]:
    matcher = Matcher(weights)
    distances = matcher.distances(matcher.encode(templates))
    return measure_quality(distances, truth), float(np.abs(distances - (1 - truth).clip(min=0)).mean())


def _train(
    weights: bytes,
    templates: list[Template],
    config: TrainingConfig,
    resume: bytes | None,
    save: Callable[[bytes], None],
    progress: Progress,
) -> bytes:
    # A third of every batch is generated, so that the model stays good on templates imported later.
    generated = generate_templates(min(100 + 2 * config.steps, _MOST_GENERATED), config.seed)
    generated = [template for template in generated if not is_held_out(template.layout)]
    batches = Batches((templates, 1), (augmented(templates), 1), (generated, 1))
    training = Training(load_network(weights).to(best_device()), batches, config)
    described = config.model_dump_json() + "".join(template.layout for template in templates)
    inputs = hashlib.sha256(weights + described.encode()).hexdigest()
    if resume is not None:
        training.resume(resume, inputs)
    progress("preparing", 1, 1)

    milestones, saved_at = {round(share * config.steps) for share in _SAVE_AT}, time.monotonic()
    while training.step < config.steps:
        training.advance()
        if training.step in milestones or time.monotonic() - saved_at >= _SAVE_EVERY_S:
            save(training.checkpoint(inputs))
            saved_at = time.monotonic()
        progress("training", training.step, config.steps)
    return dump_network(training.network)
