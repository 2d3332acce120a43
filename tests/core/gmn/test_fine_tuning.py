import pytest
import safetensors.torch
import torch

from core.gmn.batches import Batches
from core.gmn.config import TrainingConfig
from core.gmn.fine_tuning import fine_tune, is_better
from core.gmn.holdout import augmented, is_held_out, split
from core.gmn.pretraining import pretrain
from core.gmn.quality import Quality
from core.gmn.shipped import shipped_weights
from core.samples.templates import sample_catalogue
from core.templates.template import MAX_ELEMENTS
from tests.support.frames import box, element, template
from tests.support.polygons import rewritten, tiles

BRIEF = TrainingConfig(steps=40, learning_rate=5e-3)


@pytest.fixture(scope="module")
def catalogue():
    return sample_catalogue(120, 1)


@pytest.fixture(scope="module")
def novice():
    return pretrain(TrainingConfig(steps=2), templates=30)


@pytest.fixture(scope="module")
def tuned(novice, catalogue):
    checkpoints = []
    return fine_tune(novice, catalogue, BRIEF, save=checkpoints.append), checkpoints


def steps_taken(*arguments, **options):
    reports = []
    outcome = fine_tune(*arguments, **options, progress=lambda *report: reports.append(report))
    return outcome, [done for stage, done, _ in reports if stage == "training"]


def test_pretraining_is_repeatable(novice):
    assert pretrain(TrainingConfig(steps=2), templates=30) == novice
    assert pretrain(TrainingConfig(steps=2, seed=1), templates=30) != novice


def test_a_better_model_is_returned(novice, tuned):
    outcome, _ = tuned
    assert outcome.improved
    assert outcome.after.close > outcome.before.close + 0.05
    assert outcome.weights != novice
    assert outcome.reason.startswith("The new model is better on")


@pytest.mark.parametrize("learning_rate", [0.05, 1])
def test_a_worse_model_is_not(catalogue, learning_rate):
    outcome = fine_tune(shipped_weights(), catalogue, TrainingConfig(steps=4, learning_rate=learning_rate))
    assert not outcome.improved
    assert outcome.weights == shipped_weights()


def test_resuming_ends_where_an_unbroken_run_does(novice, catalogue, tuned):
    outcome, checkpoints = tuned
    resumed, steps = steps_taken(novice, catalogue[::-1], BRIEF, resume=checkpoints[-1])
    assert steps[0] > 30
    expected = safetensors.torch.load(outcome.weights)
    torch.testing.assert_close(safetensors.torch.load(resumed.weights), expected, atol=1e-4, rtol=0)


def test_a_damaged_or_foreign_checkpoint_is_passed_over(novice, catalogue, tuned):
    checkpoint = tuned[1][0]
    for resume in checkpoint, checkpoint[:-1]:
        assert steps_taken(novice, catalogue, TrainingConfig(steps=2), resume=resume)[1] == [1, 2]


@pytest.mark.parametrize("count", [0, 1, 20])
def test_a_small_catalogue_is_not_trained_on(catalogue, count):
    outcome, steps = steps_taken(shipped_weights(), catalogue[:count] * 10, TrainingConfig())
    assert (outcome.improved, steps) == (False, [])
    assert "too small" in outcome.reason


def test_nor_is_one_whose_templates_are_all_alike():
    layouts = [template(element("body", box(0, 0, 90, 100 + k / 100))) for k in range(100)]
    outcome, steps = steps_taken(shipped_weights(), layouts, TrainingConfig())
    assert (outcome.improved, steps) == (False, [])
    assert "too alike" in outcome.reason


def test_a_layout_keeps_its_side_and_no_held_out_one_is_trained_on(catalogue):
    def layouts(templates):
        return {each.layout for each in templates}

    whole, part = split(catalogue), split([rewritten(record.template, 2) for record in catalogue[:60]])
    assert layouts(part.held_out) == layouts(whole.held_out) & layouts(catalogue[:60]) != set()
    trained = augmented(whole.training)
    assert layouts(trained) > layouts(whole.training)
    assert not any(map(is_held_out, layouts(trained)))
    assert not {each.id.split("~")[0] for each in trained} & {each.id for each in whole.held_out}


def test_crowded_templates_make_no_larger_a_batch():
    batches = Batches((tiles(12, 3, elements=(120, 200)), 1))
    batch = batches.draw(seed=0, step=0)
    assert batch.similarities.shape == (1, 1)
    assert batches.graphs.sizes[batch.templates].sum() <= 2 * MAX_ELEMENTS


@pytest.mark.parametrize(
    ("wide", "close", "error", "better"),
    [
        (0.99, 0.96, 0.01, True),
        (0.99, 0.95, 0.009, True),
        (0.99, 0.95, 0.0099, False),
        (0.98, 0.99, 0.005, False),
        (1.00, 0.94, 0.005, False),
        (0.99, 0.96, 0.02, False),
    ],
)
def test_better_means_nothing_is_worse(wide, close, error, better):
    assert is_better(Quality(wide=0.99, close=0.95), Quality(wide=wide, close=close), 0.01, error) is better
