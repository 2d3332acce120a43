"""NRMS's two attention layers, which turn a padded sequence into one vector."""

import torch
from torch import Tensor, nn
from torch.nn import functional


class SelfAttention(nn.Module):
    def __init__(self, width: int, heads: int) -> None:
        super().__init__()
        self.heads = heads
        self.project = nn.Linear(width, 3 * width)

    def forward(self, items: Tensor, present: Tensor) -> Tensor:
        query, key, value = self.project(items).unflatten(-1, (3, self.heads, -1)).permute(2, 0, 3, 1, 4)
        mixed = functional.scaled_dot_product_attention(query, key, value, present[:, None, None, :])
        return mixed.transpose(1, 2).flatten(2)

    @torch.no_grad()
    def pass_values_through(self) -> None:
        """Start with values that are the items themselves, so the output begins near their mean."""
        width = self.project.in_features
        self.project.weight[2 * width :] = torch.eye(width)
        self.project.bias.zero_()


class Attention(nn.Module):
    """Multi-head self-attention, if it has `heads`, then additive attention. Both mask padding."""

    def __init__(self, width: int, heads: int | None, query_width: int) -> None:
        super().__init__()
        self.mix = SelfAttention(width, heads) if heads else None
        self.weigh = nn.Sequential(
            nn.Linear(width, query_width), nn.Tanh(), nn.Linear(query_width, 1, bias=False)
        )

    def forward(self, items: Tensor, present: Tensor) -> Tensor:
        """[batch, length, width] to [batch, width]. An empty sequence gives zeros."""
        filled = present.any(1, keepdim=True)
        present = present | ~filled  # a softmax over nothing would be NaN
        if self.mix is not None:
            items = self.mix(items, present)
        weights = self.weigh(items).squeeze(-1).masked_fill(~present, -torch.inf).softmax(1)
        pooled: Tensor = (weights[:, None] @ items).squeeze(1) * filled
        return pooled
