"""Distances between templates, from a trained network."""

from collections.abc import Sequence

import numpy as np
import torch
from numpy.typing import NDArray

from core.device import backing_off, best_device
from core.gmn.attention import Block
from core.gmn.encodings import Encodings
from core.gmn.graphs import graphs_of, runs
from core.gmn.weights import load_network
from core.progress import Progress, unreported
from core.tdiou.outlines import outline
from core.templates.template import Template

_CPU_NODE_PAIRS = 2**18  # a block's tensors then stay in the cache
_BYTES_PER_NODE_PAIR = 1024  # at worst, when every element is of one class
_LEAST_NODE_PAIRS = 2**10


class Matcher:
    """One model on one device. It changes nothing once built, so threads can share it."""

    def __init__(self, weights: bytes, device: str | None = None) -> None:
        self.device = torch.device(device or best_device())
        self._network = load_network(weights).to(self.device).requires_grad_(False)

    @torch.inference_mode()
    def encode(self, templates: Sequence[Template]) -> Encodings:
        sizes = np.array([len(template.elements) for template in templates], dtype=np.int64)

        def attempt(node_pairs: int) -> Encodings:
            parts = runs(sizes**2 + 8 * sizes, node_pairs // 4)
            return Encodings.concatenate([self._encode(templates[run.start : run.stop]) for run in parts])

        return backing_off(attempt, self._node_pairs(), _LEAST_NODE_PAIRS)

    @torch.inference_mode()
    def distances(
        self, rows: Encodings, columns: Encodings | None = None, progress: Progress = unreported
    ) -> NDArray[np.float32]:
        """A row for each of `rows` and a column for each of `columns`, or else the square matrix."""
        out = np.empty((len(rows), len(rows if columns is None else columns)), np.float32)
        if out.size:
            backing_off(
                lambda size: self._fill(out, rows, columns, size, progress),
                self._node_pairs(),
                _LEAST_NODE_PAIRS,
            )
        return out

    def _node_pairs(self) -> int:
        """How many pairs of nodes to work on at once."""
        if self.device.type != "cuda":
            return _CPU_NODE_PAIRS
        free, _ = torch.cuda.mem_get_info(self.device)
        return int(np.clip(free // _BYTES_PER_NODE_PAIR, _LEAST_NODE_PAIRS, 2**26))

    def _encode(self, templates: Sequence[Template]) -> Encodings:
        graphs = graphs_of(outline(templates))
        wholes, nodes = self._network.encoder(graphs)
        return Encodings(graphs.sizes, wholes.cpu().numpy(), graphs.roles, nodes.cpu().numpy())

    def _blocks(self, encodings: Encodings, nodes: int) -> list[tuple[slice, Block]]:
        blocks = []
        for run in runs(encodings.sizes, nodes):
            part = encodings.take(run)
            tensors = (torch.as_tensor(array, device=self.device) for array in (part.wholes, part.nodes))
            blocks.append((slice(run.start, run.stop), Block.of(part, *tensors, self._network.config)))
        return blocks

    def _fill(
        self,
        out: NDArray[np.float32],
        rows: Encodings,
        columns: Encodings | None,
        node_pairs: int,
        progress: Progress,
    ) -> None:
        side = int(node_pairs**0.5)
        row_blocks = self._blocks(rows, side)
        column_blocks = row_blocks if columns is None else self._blocks(columns, side)
        pairs = [
            (a, b) for k, a in enumerate(row_blocks) for b in column_blocks[k if columns is None else 0 :]
        ]
        for done, ((i, a), (j, b)) in enumerate(pairs, 1):
            block = self._network(a, b).cpu().numpy()
            if a is b:
                block = np.triu(block, 1) + np.triu(block, 1).T
            out[i, j] = block
            if columns is None:
                out[j, i] = block.T
            progress("distances", done, len(pairs))
