"""The geometry that an edge carries, between two elements of one template or of two."""

import torch
from torch import Tensor

RELATIONS = 8
_TINY = 1e-7  # of the frame: float32 cannot tell thinner elements from nothing


def relations(a: Tensor, b: Tensor) -> list[Tensor]:
    """Overlap, offset and relative size of two nodes' places, the same whichever comes first.

    Features run along the first axis, and the other axes broadcast.
    """
    span = (torch.maximum(a[2:4], b[2:4]) - torch.minimum(a[:2], b[:2])).add_(_TINY)
    overlap = (a[2:4] - a[:2] + (b[2:4] - b[:2])).div_(span).sub_(1).relu_()
    offset = (a[4:6] - b[4:6]).div_(span).abs_()
    return [
        overlap,
        offset,
        overlap[:1] * overlap[1:],
        span[:1] / (span[:1] + span[1:]),
        (a[6:7] - b[6:7]).abs_().div_(a[6:7] + b[6:7]),
        torch.minimum(a[7:8], b[7:8]),
    ]
