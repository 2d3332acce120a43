"""Cross-graph attention between every template of one block and every template of another."""

import torch
from torch import Tensor, nn

from core.gmn.blocks import GATES, Block, Nodes
from core.gmn.config import NetworkConfig
from core.gmn.edges import RELATIONS, relations

_LARGEST_LOGIT = 30.0  # sharp enough to choose, and far from float32's limits


class CrossAttention(nn.Module):
    """An edge joins any two nodes of one class, so nothing is padded and nothing is masked.

    A slot is one node facing one template of the other block: what the node hears is summed there.
    """

    def __init__(self, config: NetworkConfig) -> None:
        super().__init__()
        self.normalisations = config.normalisations
        self.channels = 2 + config.value
        self.hidden = nn.Linear(RELATIONS + 1, config.affinity)
        self.scores = nn.Linear(config.affinity, 2)

    def forward(self, a: Block, b: Block) -> tuple[Tensor, Tensor]:
        """Each side's gated sums, as [gates × channels, templates of a, templates of b]."""
        shared = [(ours, b.by_role[role]) for role, ours in a.by_role.items() if role in b.by_role]
        if not shared:
            silence = a.frames.new_zeros(GATES * self.channels, a.templates, b.templates)
            return silence, silence
        edges = zip(*(self._edges(i, j, a.templates, b.templates) for i, j in shared), strict=True)
        scores, differences, slots_a, slots_b = (
            torch.cat([p.flatten(-2) for p in parts], -1) for parts in edges
        )
        likeness, preference = (scores + self.scores.bias[:, None]).sigmoid_()

        def by_a(terms: Tensor) -> Tensor:
            return terms.new_zeros(a.nodes * b.templates).scatter_add_(0, slots_a, terms)

        def by_b(terms: Tensor) -> Tensor:
            return terms.new_zeros(b.nodes * a.templates).scatter_add_(0, slots_b, terms)

        # A softmax taken in both directions at once. Repeated, it tends to a one-to-one matching,
        # and what a node's attention lacks of 1 is its chance of having no match.
        attention = (_LARGEST_LOGIT * preference).exp_()
        for _ in range(self.normalisations):
            totals = by_a(attention).index_select(0, slots_a), by_b(attention).index_select(0, slots_b)
            attention = attention / torch.maximum(*totals)

        # A node hears how far it is matched, how alike its match is, and itself minus what it attends to.
        messages = [attention, attention * likeness, *(attention * differences)]
        heard_a = torch.stack([by_a(message).view(a.nodes, -1) for message in messages], 1).abs_()
        heard_b = torch.stack([by_b(message).view(b.nodes, -1) for message in messages], 1).abs_()
        return a.gated_sums(heard_a).flatten(0, 1), b.gated_sums(heard_b).mT.flatten(0, 1)

    def _edges(self, i: Nodes, j: Nodes, templates_i: int, templates_j: int) -> tuple[Tensor, ...]:
        geometry = relations(i.places[:, :, None], j.places[:, None])
        features = torch.cat([*geometry, (i.keys.T @ j.keys)[None]])
        hidden = (self.hidden.weight @ features.flatten(1)).add_(self.hidden.bias[:, None]).relu_()
        return (
            (self.scores.weight @ hidden).unflatten(1, features.shape[1:]),
            i.values[:, :, None] - j.values[:, None],
            i.position[:, None] * templates_j + j.owner,
            j.position * templates_i + i.owner[:, None],
        )
