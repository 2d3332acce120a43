"""Message passing inside each template's graph: the part that is computed once and stored."""

from itertools import pairwise

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn
from torch.nn import functional

from core.arrays import Indices
from core.gmn.blocks import GATES
from core.gmn.config import NetworkConfig
from core.gmn.edges import RELATIONS, relations
from core.gmn.graphs import FRAME, GRID, PLACE
from core.tdiou.outlines import owners
from core.templates.roles import Role


def perceptron(*widths: int) -> nn.Sequential:
    layers = [layer for a, b in pairwise(widths) for layer in (nn.Linear(a, b), nn.ReLU(inplace=True))]
    return nn.Sequential(*layers[:-1])


class _Round(nn.Module):
    """Each node hears from every node of its template, along edges that carry their geometry."""

    def __init__(self, config: NetworkConfig) -> None:
        super().__init__()
        self.ends = nn.Linear(config.state, 2 * config.message)
        self.edge = nn.Linear(RELATIONS + 3, config.message)  # also its direction, and a shared class
        self.update = perceptron(config.state + config.message, config.state, config.state)

    def forward(self, states: Tensor, edges: Tensor, ends: Tensor, shares: Tensor) -> Tensor:
        sender, receiver = ends
        sent, received = self.ends(states).chunk(2, dim=1)
        messages = (
            sent.index_select(0, sender) + received.index_select(0, receiver) + self.edge(edges)
        ).relu()
        # A mean rather than a sum, so that crowded templates give states like any other's.
        heard = torch.zeros_like(sent).index_add(0, receiver, messages) * shares
        change: Tensor = self.update(torch.cat([states, heard], 1))
        return states + change


class Encoder(nn.Module):
    def __init__(self, config: NetworkConfig) -> None:
        super().__init__()
        self.config = config
        self.role = nn.Embedding(len(Role), config.state)
        nn.init.normal_(self.role.weight, std=0.1)
        self.embed = perceptron(PLACE + 2 + GRID**2, config.state, config.state)
        self.rounds = nn.ModuleList(_Round(config) for _ in range(config.rounds))
        self.keys = nn.Linear(config.state + GRID**2, config.key)
        self.values = nn.Linear(config.state, config.value)
        self.gates = nn.Linear(config.state, GATES)
        self.summands = nn.Linear(config.state, 2 * config.state)
        self.vector = perceptron(config.state + FRAME, config.state, config.vector)

    def forward(
        self, sizes: Indices, roles: NDArray[np.uint8], frames: Tensor, nodes: Tensor
    ) -> tuple[Tensor, Tensor]:
        """From the parts of some `Graphs` to the `wholes` and the `nodes` of their encodings."""
        role, owner, ends = (
            torch.tensor(a, device=nodes.device) for a in (roles, owners(sizes), _all_pairs(sizes))
        )
        places, coverage = nodes[:, :PLACE], nodes[:, PLACE:]
        shares = (-frames[owner, 3:]).exp()  # one over the count of elements
        areas = places[:, 6:7]

        extent = (places[:, 2:4] - places[:, :2] + 0.01).log() / 2
        states = self.embed(torch.cat([2 * places - 1, extent, coverage], 1)) + self.role(role.long())
        a, b = (places.T[:, end] for end in ends)
        same_role = role[ends[:1]] == role[ends[1:]]
        edges = torch.cat([*relations(a, b), a[4:6] - b[4:6], same_role]).T
        for propagate in self.rounds:
            states = propagate(states, edges, ends, shares)

        # What cross-graph attention needs of a node, so that none of it is computed for each pair.
        keys = self.keys(torch.cat([states, coverage], 1))
        gates = 2 * self.gates(states).sigmoid() * torch.cat([areas, shares], 1)
        encoded = [gates, places, self.values(states).tanh(), functional.normalize(keys)]

        # The template's own vector: a gated sum of its nodes, and its frame.
        summands = functional.glu(self.summands(states)) * (areas + shares)
        summed = summands.new_zeros(len(frames), self.config.state).index_add(0, owner, summands)
        vectors = self.vector(torch.cat([summed, frames], 1))
        return torch.cat([frames, vectors], 1), torch.cat(encoded, 1)


def _all_pairs(sizes: Indices) -> Indices:
    """The sender and the receiver of every edge: each graph is complete."""
    degrees = np.repeat(sizes, sizes)
    last_neighbours = np.repeat(np.cumsum(sizes), sizes)
    senders = np.repeat(last_neighbours - np.cumsum(degrees), degrees) + np.arange(degrees.sum())
    return np.stack([senders, owners(degrees)])
