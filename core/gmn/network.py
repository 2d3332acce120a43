"""The graph-matching network: d = the Euclidean distance between a pair's two graph vectors (equation 1)."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from core.gmn.attention import Block, CrossAttention
from core.gmn.config import NetworkConfig
from core.gmn.encoder import Encoder, perceptron
from core.gmn.graphs import FRAME

_ROUNDING = 1e-4
_KNEE = 0.02


class Network(nn.Module):
    def __init__(self, config: NetworkConfig) -> None:
        super().__init__()
        self.config = config
        self.encoder = Encoder(config)
        self.attention = CrossAttention(config)
        sums = 2 * (2 + config.value)
        self.gain = perceptron(sums + 6, config.readout, config.readout, 1)
        self.skip = nn.Linear(sums + 6, 1)

    def forward(self, a: Block, b: Block) -> Tensor:
        ours, theirs = self.attention(a, b)
        fa, fb = a.wholes.T[:FRAME, :, None], b.wholes.T[:FRAME, None]
        own = torch.cdist(
            a.wholes[:, FRAME:], b.wholes[:, FRAME:], compute_mode="donot_use_mm_for_euclid_dist"
        )
        apart = (own**2 + (ours - theirs).square().sum(0) + 1e-12).sqrt()
        pair = torch.cat(
            [
                (ours + theirs + 0.01).log(),
                (fa - fb).abs().clamp(max=4),
                (4 * fa[1:2] * fb[1:2]).clamp(max=0),
                fa[2:3] + fb[2:3],
            ]
        )
        pair = pair.flatten(1).T
        reach = 1 - (-functional.softplus(self.gain(pair) + self.skip(pair), beta=10)).exp()
        return reach.view_as(apart) * ((apart - _ROUNDING).relu() / _KNEE).tanh()
