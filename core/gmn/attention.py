"""Cross-graph attention between every template of one block and every template of another."""

from dataclasses import dataclass
from typing import Self

import numpy as np
import torch
from torch import Tensor, nn

from core.gmn.config import NetworkConfig
from core.gmn.edges import RELATIONS, relations
from core.gmn.graphs import PLACE, Graphs
from core.tdiou.outlines import owners
from core.templates.roles import Role

_LARGEST_LOGIT = 30.0  # sharp enough to choose, and far from float32's limits


@dataclass(frozen=True)
class Block:
    """Encoded templates on the device. Nodes are sorted by class, and run along the last axis."""

    wholes: Tensor
    owner: Tensor
    places: Tensor
    gates: Tensor
    values: Tensor
    keys: Tensor
    by_role: list[slice]

    @classmethod
    def of(cls, graphs: Graphs, wholes: Tensor, nodes: Tensor, config: NetworkConfig) -> Self:
        order = np.argsort(graphs.roles, kind="stable")
        firsts = np.searchsorted(graphs.roles[order], np.arange(len(Role) + 1)).tolist()
        features = nodes[torch.as_tensor(order, device=nodes.device)].T.contiguous()
        places, gates, values, keys = features.split([PLACE, 2, config.value, config.heads * config.key])
        return cls(
            wholes=wholes,
            owner=torch.as_tensor(owners(graphs.sizes)[order], device=nodes.device),
            places=places.detach(),
            gates=gates,
            values=values,
            keys=keys.unflatten(0, (config.heads, -1)),
            by_role=[slice(*firsts[role : role + 2]) for role in range(len(Role))],
        )


class CrossAttention(nn.Module):
    def __init__(self, config: NetworkConfig) -> None:
        super().__init__()
        self.config = config
        self.hidden = nn.Linear(RELATIONS + config.heads, config.affinity)
        self.scores = nn.Linear(config.affinity, 2)

    def forward(self, a: Block, b: Block) -> Tensor:
        """The gated sums of both graphs of each pair, as [2, channels, templates of a, templates of b]."""
        shared = [(i, j) for i, j in zip(a.by_role, b.by_role, strict=True)]
        shared = [(i, j) for i, j in shared if i.stop > i.start and j.stop > j.start] or shared[:1]
        edges = torch.cat([_edges(a, b, i, j) for i, j in shared], 1)
        hidden = torch.addmm(self.hidden.bias[:, None], self.hidden.weight, edges).relu_()
        likeness, logits = torch.addmm(self.scores.bias[:, None], self.scores.weight, hidden)
        attention = (_LARGEST_LOGIT * (logits + likeness).sigmoid()).exp()
        likeness = likeness.sigmoid()

        ta, tb = len(a.wholes), len(b.wholes)
        na, nb = (
            torch.arange(len(a.owner), device=edges.device),
            torch.arange(len(b.owner), device=edges.device),
        )
        slots_a = torch.cat([(na[i, None] * tb + b.owner[j]).flatten() for i, j in shared])
        slots_b = torch.cat([(a.owner[i, None] + nb[j] * ta).flatten() for i, j in shared])

        def total(terms: Tensor, slots: Tensor, size: int) -> Tensor:
            return terms.new_zeros(size).scatter_add_(0, slots, terms)

        sa, sb = len(na) * tb, len(nb) * ta
        for _ in range(self.config.normalisations):
            by_a, by_b = total(attention, slots_a, sa), total(attention, slots_b, sb)
            attention = attention / torch.maximum(by_a.gather(0, slots_a), by_b.gather(0, slots_b))
        va = torch.cat(
            [a.values[:, i, None].expand(-1, -1, j.stop - j.start).flatten(1) for i, j in shared], 1
        )
        vb = torch.cat(
            [b.values[:, None, j].expand(-1, i.stop - i.start, -1).flatten(1) for i, j in shared], 1
        )
        terms = [attention, attention * likeness, *(attention * (va - vb))]
        out = []
        for own, slots, size, others in (a, slots_a, sa, tb), (b, slots_b, sb, ta):
            heard = torch.stack([total(t, slots, size) for t in terms]).abs().view(len(terms), -1, others)
            gates = own.gates.new_zeros(2, len(own.wholes), len(own.owner))
            gates = gates.scatter(1, own.owner.expand(2, 1, -1), own.gates[:, None])
            out.append((gates.flatten(0, 1) @ heard).view(-1, len(own.wholes), others))
        return torch.stack([out[0], out[1].mT])


def _edges(a: Block, b: Block, i: slice, j: slice) -> Tensor:
    geometry = relations(a.places[:, i, None], b.places[:, None, j])
    return torch.cat([*geometry, a.keys[..., i].mT @ b.keys[..., j]]).flatten(1)
