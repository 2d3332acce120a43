"""The user model of NRMS-Reg (Choi, Kim and Gim, 2022), over stories or over templates."""

from typing import Annotated, Self

import torch
from pydantic import Field, model_validator
from torch import Tensor, nn
from torch.nn import functional

from core.taste.attention import Attention
from core.values import Value


class UserModelConfig(Value):
    width: Annotated[int, Field(ge=2, le=1024)] = 128
    heads: Annotated[int, Field(ge=1)] = 16
    query_width: Annotated[int, Field(ge=1, le=1024)] = 100
    history: Annotated[int, Field(ge=1, le=500)] = 50  # the last choices that the model reads
    similarity_weight: Annotated[float, Field(ge=0)] = 0.1
    orthogonality_weight: Annotated[float, Field(ge=0)] = 0.1

    @model_validator(mode="after")
    def _heads_share_the_width(self) -> Self:
        if self.width % self.heads:
            raise ValueError("width should be a multiple of heads")
        return self


class UserModel(nn.Module):
    """A general and a specialised encoder. Without the general one it is NRMS's user encoder."""

    def __init__(self, config: UserModelConfig, *, general: bool = True, start_at_mean: bool = False) -> None:
        super().__init__()
        self.config = config
        self.specialised = Attention(config.width, config.heads, config.query_width)
        self.general = Attention(config.width, config.heads, config.query_width) if general else None
        if start_at_mean and self.specialised.mix is not None:
            self.specialised.mix.pass_values_through()

    def forward(self, history: Tensor, present: Tensor) -> tuple[Tensor, Tensor]:
        """The general and the specialised vectors, whose sum is the user (equation 5)."""
        specialised = self.specialised(history, present)
        general = torch.zeros_like(specialised) if self.general is None else self.general(history, present)
        return general, specialised

    def penalty(self, general: Tensor, specialised: Tensor) -> Tensor:
        """The two regularisers' share of equation 3."""
        similarity = self.config.similarity_weight * similarity_loss(general)
        return similarity + self.config.orthogonality_weight * orthogonality_loss(general, specialised)


def similarity_loss(general: Tensor) -> Tensor:
    """Equation 1: minus the mean cosine over all pairs, from the square of the unit vectors' sum."""
    unit = functional.normalize(general, dim=1)
    return (unit.square().sum() - unit.sum(0).square().sum()) / max(len(unit) * (len(unit) - 1), 1)


def orthogonality_loss(general: Tensor, specialised: Tensor) -> Tensor:
    """Equation 2: the mean absolute cosine between each user's two vectors."""
    return functional.cosine_similarity(general, specialised, dim=1).abs().mean()
