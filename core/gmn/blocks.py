"""Encoded templates on the device, arranged to be matched against many others."""

from typing import NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor
from torch.nn import functional

from core.arrays import Indices
from core.gmn.config import NetworkConfig
from core.gmn.graphs import FRAME, PLACE
from core.tdiou.outlines import owners

GATES = 2  # one weighs a node by its area, and one counts it


class Nodes(NamedTuple):
    """A block's nodes of one class, along the last axis."""

    position: Tensor
    owner: Tensor
    places: Tensor
    values: Tensor
    keys: Tensor


class Block:
    def __init__(
        self, sizes: Indices, roles: NDArray[np.uint8], wholes: Tensor, nodes: Tensor, config: NetworkConfig
    ) -> None:
        def on_device(indices: Indices) -> Tensor:
            return torch.as_tensor(indices, device=nodes.device)

        self.templates, self.nodes = len(wholes), len(nodes)
        self.frames, self.vectors = wholes[:, :FRAME].T.contiguous(), wholes[:, FRAME:].contiguous()
        self._gates = nodes[:, :GATES].T.flatten()
        self._members = on_device(np.tile(np.arange(self.nodes), GATES))
        self._starts = on_device(np.cumsum(np.tile(sizes, GATES)) - np.tile(sizes, GATES))

        order = np.argsort(roles, kind="stable")
        features = nodes.index_select(0, on_device(order))[:, GATES:].T.contiguous()
        places, values, keys = features.split([PLACE, config.value, config.key])
        parts = on_device(order), on_device(owners(sizes)[order]), places.detach(), values, keys
        present, counts = np.unique(roles, return_counts=True)
        by_role = (part.split(counts.tolist(), -1) for part in parts)
        self.by_role = {role: Nodes(*part) for role, *part in zip(present.tolist(), *by_role, strict=True)}

    def gated_sums(self, messages: Tensor) -> Tensor:
        """From [nodes, channels, other templates] to [gates, channels, templates, other templates]."""
        sums = functional.embedding_bag(
            self._members, messages.flatten(1), self._starts, mode="sum", per_sample_weights=self._gates
        )
        return sums.view(GATES, self.templates, *messages.shape[1:]).transpose(1, 2)
