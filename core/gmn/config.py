"""The network's shape, and how it is trained."""

from typing import Annotated, Literal

from pydantic import Field

from core.values import Value

Width = Annotated[int, Field(ge=1, le=1024)]


class NetworkConfig(Value):
    """Stored with the weights."""

    architecture: Literal["makeready-gmn-1"] = "makeready-gmn-1"
    state: Width = 64
    message: Width = 16
    rounds: int = Field(2, ge=1, le=16)
    heads: Width = 2
    key: Width = 12
    value: Width = 2
    affinity: Width = 12
    normalisations: int = Field(3, ge=1, le=16)
    vector: Width = 32
    readout: Width = 32


class TrainingConfig(Value):
    """The defaults are those of fine-tuning."""

    steps: int = Field(3000, ge=1)
    seed: int = Field(0, ge=0)
    learning_rate: float = Field(5e-4, gt=0, le=1)
