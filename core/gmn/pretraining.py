"""Rebuild the shipped model from the seeded generator: `python -m core.gmn.pretraining [OUT]`."""

import sys
from pathlib import Path

import torch
from rich.progress import track

from core.gmn.batches import Batches
from core.gmn.config import NetworkConfig, TrainingConfig
from core.gmn.holdout import augmented
from core.gmn.network import Network
from core.gmn.shipped import SHIPPED_MODEL
from core.gmn.training import Training
from core.gmn.weights import dump_network
from core.samples.templates import generate_templates

# Far from the small seeds that samples, tests and benchmarks use, so that they are new to the model.
PRETRAINING = TrainingConfig(steps=40_000, seed=9560, learning_rate=8e-3)
TEMPLATES = 60_000


def pretrain(config: TrainingConfig = PRETRAINING, templates: int = TEMPLATES) -> bytes:
    torch.manual_seed(config.seed)
    batches = Batches((augmented(generate_templates(templates, config.seed)), 3))
    training = Training(Network(NetworkConfig()), batches, config)
    for _ in track(range(config.steps), "Training"):
        training.advance()
    return dump_network(training.network)


if __name__ == "__main__":
    # One CPU thread adds in a fixed order, so the same machine and libraries give the same bytes.
    torch.set_num_threads(1)
    Path(sys.argv[1] if len(sys.argv) > 1 else SHIPPED_MODEL).write_bytes(pretrain())
