import pytest
import torch

from core.gmn.batches import Batches
from core.gmn.config import TrainingConfig
from core.gmn.shipped import shipped_weights
from core.gmn.training import Training
from core.gmn.weights import dump_network, load_network
from core.samples.templates import sample_catalogue


def new_training():
    batches = Batches((sample_catalogue(60, 1), 1))
    return Training(load_network(shipped_weights()), batches, TrainingConfig(steps=5))


def cramp(training, rows):
    """Run out of memory late in the backward pass, when most gradients are already summed."""
    tried = []
    training.network.register_forward_pre_hook(lambda _, blocks: tried.append(blocks[0].templates))

    def allocate(_):
        if tried[-1] > rows[0]:
            raise torch.OutOfMemoryError

    training.network.encoder.embed[0].weight.register_hook(allocate)
    return tried


def test_a_step_short_of_memory_learns_from_a_smaller_batch_alone(monkeypatch):
    cramped, small, room = new_training(), new_training(), [4]
    tried = cramp(cramped, room)
    draw = small.batches.draw
    monkeypatch.setattr(small.batches, "draw", lambda seed, step, _: draw(seed, step, 4))
    assert cramped.advance() == small.advance()
    assert (tried, cramped.step) == ([16, 8, 4], 1)
    assert dump_network(cramped.network) == dump_network(small.network) != shipped_weights()
    room[0] = 16
    cramped.advance()
    assert tried[3:] == [16]


def test_with_no_room_for_one_pair_it_fails_and_changes_nothing():
    training = new_training()
    before = dump_network(training.network)
    tried = cramp(training, [0])
    with pytest.raises(torch.OutOfMemoryError):
        training.advance()
    assert (tried[-1], training.step, dump_network(training.network)) == (1, 0, before)
