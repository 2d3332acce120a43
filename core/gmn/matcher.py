"""Distances between templates, from a trained network."""

import math
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import combinations_with_replacement, product

import numpy as np
import torch
from torch import Tensor

from core.arrays import Matrix
from core.device import Item, T, backing_off, batch_size, best_device, on_each_core
from core.gmn.blocks import Block
from core.gmn.encodings import Encodings
from core.gmn.graphs import Graphs, graphs_of, runs
from core.gmn.weights import load_network
from core.progress import Progress, unreported
from core.tdiou.outlines import outline
from core.templates.template import Template

_CPU_NODE_PAIRS = 2**19  # fewer cost more calls, and more leave the cache
_EDGES_PER_NODE = 8  # what a node's own state costs to encode
_BYTES_PER_NODE_PAIR = 1024  # at worst, when every element is of one class
_LEAST_NODE_PAIRS, _MOST_NODE_PAIRS = 2**10, 2**26

_Placed = tuple[slice, Block]  # with its rows, or its columns, in the matrix


class Matcher:
    """One model on one device. It changes nothing once built, so threads can share it."""

    def __init__(self, weights: bytes, device: str | None = None) -> None:
        self.device = torch.device(device or best_device())
        self._network = load_network(weights).to(self.device).requires_grad_(False)

    def encode(self, templates: Sequence[Template]) -> Encodings:
        sizes = np.array([len(template.elements) for template in templates], dtype=np.int64)

        def attempt(node_pairs: int) -> Encodings:
            costs = sizes * (sizes + _EDGES_PER_NODE)
            parts = [templates[run.start : run.stop] for run in runs(costs, node_pairs // 8)]
            return Encodings.concatenate(list(self._each(self._encode, parts)))

        return backing_off(attempt, self._node_pairs(), _LEAST_NODE_PAIRS)

    def distances(
        self, rows: Encodings, columns: Encodings | None = None, progress: Progress = unreported
    ) -> Matrix:
        """A row for each of `rows` and a column for each of `columns`, or else the square matrix."""
        out = np.empty((len(rows), len(rows if columns is None else columns)), np.float32)
        if out.size:
            fill = partial(self._fill, out, rows, columns, progress)
            backing_off(fill, self._node_pairs(), _LEAST_NODE_PAIRS)
        return out

    def _each(self, work: Callable[[Item], T], items: Sequence[Item]) -> Iterator[T]:
        return on_each_core(work, items) if self.device.type == "cpu" else map(work, items)

    def _node_pairs(self) -> int:
        """How many pairs of nodes to work on at once."""
        return batch_size(
            self.device,
            _BYTES_PER_NODE_PAIR,
            on_cpu=_CPU_NODE_PAIRS,
            least=_LEAST_NODE_PAIRS,
            most=_MOST_NODE_PAIRS,
        )

    def _on_device(self, graphs: Graphs) -> tuple[Tensor, Tensor]:
        return torch.as_tensor(graphs.wholes, device=self.device), torch.as_tensor(
            graphs.nodes, device=self.device
        )

    @torch.inference_mode()
    def _encode(self, templates: Sequence[Template]) -> Encodings:
        graphs = graphs_of(outline(templates))
        wholes, nodes = self._network.encoder(graphs.sizes, graphs.roles, *self._on_device(graphs))
        return Encodings(graphs.sizes, wholes.cpu().numpy(), graphs.roles, nodes.cpu().numpy())

    def _blocks(self, encodings: Encodings, side: int) -> list[_Placed]:
        blocks = []
        for run in runs(encodings.sizes, side):
            part = encodings.take(run)
            block = Block(part.sizes, part.roles, *self._on_device(part), self._network.config)
            blocks.append((slice(run.start, run.stop), block))
        return blocks

    def _fill(
        self,
        out: Matrix,
        rows: Encodings,
        columns: Encodings | None,
        progress: Progress,
        node_pairs: int,
    ) -> None:
        side = math.isqrt(node_pairs)
        if columns is None:
            tiles = list(combinations_with_replacement(self._blocks(rows, side), 2))
        else:
            # Few nodes on one side leave room for many on the other.
            tall, wide = (node_pairs // np.clip(len(e.nodes), side // 16, side) for e in (columns, rows))
            tiles = list(product(self._blocks(rows, tall), self._blocks(columns, wide)))

        @torch.inference_mode()
        def fill_tile(tile: tuple[_Placed, _Placed]) -> None:
            (i, a), (j, b) = tile
            distances = self._network(a, b).cpu().numpy()
            if a is b:
                distances = np.triu(distances, 1) + np.triu(distances, 1).T
            out[i, j] = distances
            if columns is None:
                out[j, i] = distances.T

        for done, _ in enumerate(self._each(fill_tile, tiles), 1):
            progress("distances", done, len(tiles))
