from itertools import combinations

import pytest
import torch

from core.errors import InvalidInput
from core.taste.user_model import UserModel, UserModelConfig, orthogonality_loss, similarity_loss

CONFIG = UserModelConfig(width=8, heads=2, query_width=4)


@pytest.fixture(autouse=True)
def _seeded():
    torch.manual_seed(0)


def test_padding_reaches_neither_attention_layer():
    model, history = UserModel(CONFIG), torch.randn(1, 3, 8)
    padded = torch.cat([history, 100 * torch.randn(1, 4, 8)], 1)
    alone = model(history, torch.ones(1, 3, dtype=torch.bool))
    torch.testing.assert_close(model(padded, torch.arange(7)[None] < 3), alone)


def test_an_empty_history_gives_zeros_and_finite_gradients():
    model = UserModel(CONFIG)
    general, specialised = model(torch.randn(2, 3, 8), torch.tensor([[False] * 3, [True] * 3]))
    model.penalty(general, specialised).backward()
    assert not general[0].any()
    assert not specialised[0].any()
    assert all(parameter.grad.isfinite().all() for parameter in model.parameters())


def test_the_regularisers_are_equations_1_and_2():
    general, specialised = torch.randn(2, 6, 8)

    def cosine(a, b):
        return float(a @ b / a.norm() / b.norm())

    pairs = sum(cosine(a, b) for a, b in combinations(general, 2))
    assert similarity_loss(general).item() == pytest.approx(-2 / (6 * 5) * pairs, abs=1e-6)
    own = sum(abs(cosine(*pair)) for pair in zip(general, specialised, strict=True))
    assert orthogonality_loss(general, specialised).item() == pytest.approx(own / 6)


def test_the_penalty_aligns_general_vectors_and_turns_specialised_ones_away():
    model, histories, present = UserModel(CONFIG), torch.randn(16, 2, 8), torch.ones(16, 2, dtype=torch.bool)
    optimiser = torch.optim.Adam(model.parameters(), 0.02)
    for _ in range(60):
        optimiser.zero_grad()
        model.penalty(*model(histories, present)).backward()
        optimiser.step()
    general, specialised = model(histories, present)
    assert similarity_loss(general) < -0.95
    assert orthogonality_loss(general, specialised) < 0.1


def test_heads_must_divide_the_width():
    with pytest.raises(InvalidInput, match="multiple of heads"):
        UserModelConfig.parse({"width": 10, "heads": 4})
