"""The network's shape, and how it is trained."""

from typing import Annotated, Literal

from pydantic import Field

from core.values import Value

Width = Annotated[int, Field(ge=1, le=1024)]


class NetworkConfig(Value):
    """Stored with the weights."""

    architecture: Literal["makeready-gmn-1"] = "makeready-gmn-1"
    state: Width = 64  # of a node
    message: Width = 16
    rounds: int = Field(2, ge=1, le=16)
    key: Width = 16  # what attention compares of two nodes' shapes
    value: Width = 2  # what a node takes from those it attends to
    affinity: Width = 12  # the hidden layer that scores an edge between two graphs
    normalisations: int = Field(3, ge=1, le=16)
    vector: Width = 32  # of a template on its own
    readout: Width = 24  # the hidden layers of the gain


class TrainingConfig(Value):
    """The defaults are those of fine-tuning."""

    steps: int = Field(4000, ge=1, le=10**7)
    seed: int = Field(0, ge=0, lt=2**63)
    learning_rate: float = Field(5e-4, gt=0, le=1)
