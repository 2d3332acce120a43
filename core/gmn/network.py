"""The graph-matching network: a pair of templates to two graph vectors, and their distance (equation 1)."""

import torch
from torch import Tensor, nn

from core.gmn.attention import CrossAttention
from core.gmn.blocks import GATES, Block
from core.gmn.config import NetworkConfig
from core.gmn.encoder import Encoder, perceptron

_FRAME_FEATURES = 5
_LEAST_SUM = 0.01  # keeps the logarithm of an empty sum in range
_ROUNDING = 1e-4  # graph vectors nearer than this are the same one, summed in another order
_MOST_LOG_GAIN = 10.0


class Network(nn.Module):
    """A graph vector is a template's own vector, then the gated sums of what its nodes heard from the other.

    Both vectors of a pair are scaled by one gain, a learned and symmetric function of the pair.
    Their Euclidean distance r gives d = 1 - exp(-r), which saturates as 1 - s does.
    """

    def __init__(self, config: NetworkConfig) -> None:
        super().__init__()
        self.config = config
        self.encoder = Encoder(config)
        self.attention = CrossAttention(config)
        features = GATES * self.attention.channels + 1 + _FRAME_FEATURES
        self.gain = perceptron(features, config.readout, config.readout, 1)
        self.gain_shortcut = nn.Linear(features, 1, bias=False)

    def forward(self, a: Block, b: Block) -> Tensor:
        """The distance from each template of `a` to each of `b`."""
        ours, theirs = self.attention(a, b)
        # The faster mode subtracts large squares, and its error would pass _ROUNDING.
        own = torch.cdist(a.vectors, b.vectors, compute_mode="donot_use_mm_for_euclid_dist")
        apart = (own.square() + (ours - theirs).square().sum(0)).clamp(min=_ROUNDING**2 / 4).sqrt()

        sums = torch.cat([ours + theirs, apart[None]])
        pair = torch.cat([(sums + _LEAST_SUM).log(), _compare_frames(a, b)]).flatten(1).T
        log_gain = (self.gain(pair) + self.gain_shortcut(pair)).view_as(apart).clamp(max=_MOST_LOG_GAIN)
        return -torch.expm1(-log_gain.exp() * (apart - _ROUNDING).relu())


def _compare_frames(a: Block, b: Block) -> Tensor:
    """Only relative sizes, so that a paper's format does not matter."""
    ours, theirs = a.frames[:, :, None], b.frames[:, None]
    area, angle, covered, _ = (ours - theirs).abs()
    turned = (4 * ours[1] * theirs[1]).clamp(max=0)  # one is upright and the other is not
    return torch.stack([(-area).exp(), 2 * angle, turned, covered, ours[2] + theirs[2]])
