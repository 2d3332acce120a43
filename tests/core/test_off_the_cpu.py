"""Each network gives the CPU's results on CUDA, and on a stand-in that needs no GPU."""

from functools import partial
from unittest.mock import patch

import numpy as np
import pytest
import torch

from core.gmn.batches import Batches
from core.gmn.config import TrainingConfig
from core.gmn.matcher import Matcher
from core.gmn.shipped import shipped_weights
from core.gmn.training import Training
from core.gmn.weights import dump_network, load_network
from core.news.config import PAPER, NewsConfig
from core.news.evaluate import evaluate_news
from core.news.train import train_news
from core.samples.templates import generate_templates, sample_catalogue
from tests.support.frames import odd_shapes
from tests.support.news import SMALL_MODEL, logs, new_language
from tests.support.polygons import extremes, stars, tiles
from tests.support.second_device import with_second_device

NEEDS_CUDA = pytest.mark.skipif(not torch.cuda.is_available(), reason="there is no CUDA device")


def with_cuda(work):
    return work("cuda")


@pytest.fixture(params=[pytest.param(with_cuda, marks=NEEDS_CUDA), with_second_device])
def elsewhere(request):
    return request.param


def mix(device):
    return torch.ones(3, device=device) + torch.ones(3)


def test_tensors_there_do_not_mix_with_the_cpus(elsewhere):
    with pytest.raises(RuntimeError, match="two devices"):
        elsewhere(mix)


@NEEDS_CUDA
def test_a_gpu_is_taken_unasked():
    assert Matcher(shipped_weights()).device.type == "cuda"


def distances(device):
    matcher = Matcher(shipped_weights(), device)
    templates = [*generate_templates(150, 1), *odd_shapes(), *stars(10, 2), *tiles(10, 3), *extremes()]
    encodings, of_the_cpu = matcher.encode(templates), Matcher(shipped_weights(), "cpu").encode(templates)
    pairs = [(encodings,), (encodings.take([7]), encodings), (encodings, of_the_cpu)]
    return np.vstack([matcher.distances(*sides) for sides in pairs])


def test_distances_agree(elsewhere):
    np.testing.assert_allclose(elsewhere(distances), distances("cpu"), atol=1e-5, rtol=0)


def losses(device):
    """Of a first step, of one after a resumption, and of one from the saved weights."""

    def training(weights):
        return Training(load_network(weights).to(device), batches, TrainingConfig(steps=5))

    batches = Batches((sample_catalogue(60, 1), 1))
    first, resumed = training(shipped_weights()), training(shipped_weights())
    loss = first.advance()
    resumed.resume(first.checkpoint("inputs"), "inputs")
    return loss, resumed.advance(), training(dump_network(resumed.network)).advance()


def test_training_agrees(elsewhere):
    there, here = elsewhere(losses), losses("cpu")
    assert there[0] == pytest.approx(here[0], rel=1e-2)
    assert there == pytest.approx(here, rel=0.05)


def news_auc(settings, device):
    language, config = new_language(), NewsConfig.parse(settings | SMALL_MODEL | {"epochs": 1})
    with (
        patch("core.news.train.best_device", lambda: device),
        patch("core.news.evaluate.best_device", lambda: device),
    ):
        desk = train_news(logs()[0].part(900, 1500), language, config).desk
        assert next(language.parameters()).device.type == torch.device(device).type
        return evaluate_news(desk, logs()[1].part(0, 600), language, personal=0).auc


@pytest.mark.parametrize("settings", [{}, PAPER], ids=["default", "fine-tuned"])
def test_news_agrees(elsewhere, settings):
    # A GPU draws other random numbers.
    assert elsewhere(partial(news_auc, settings)) == pytest.approx(news_auc(settings, "cpu"), abs=0.05)
