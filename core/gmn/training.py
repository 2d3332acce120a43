"""The training loop, and its checkpoints."""

from collections import defaultdict

import safetensors.torch
import torch
from safetensors import SafetensorError
from torch import Tensor

from core.arrays import Floats
from core.device import backing_off
from core.gmn.batches import SIDE, Batches, TrainingBatch
from core.gmn.blocks import Block
from core.gmn.config import TrainingConfig
from core.gmn.network import Network
from core.gmn.weights import read_metadata

_WARM_UP = 0.03  # of the steps
_RANKED, _LEAST_GAP, _MARGIN = 12, 0.02, 0.03
_RANKING_WEIGHT, _VECTOR_WEIGHT = 1.0, 0.1


class Training:
    def __init__(self, network: Network, batches: Batches, config: TrainingConfig) -> None:
        self.network, self.batches, self.config = network, batches, config
        self.step = 0
        # The graphs' features stay on the device: a step sends only indices and labels.
        device = next(network.parameters()).device
        self._wholes = torch.as_tensor(batches.graphs.wholes, device=device)
        self._nodes = torch.as_tensor(batches.graphs.nodes, device=device)
        self._optimiser = torch.optim.AdamW(
            network.parameters(), betas=(0.9, 0.98), weight_decay=0.01, fused=True
        )

    def advance(self) -> float:
        """Take one step, and return its loss."""
        done = self.step / self.config.steps
        rate = self.config.learning_rate * min((done + 1 / self.config.steps) / _WARM_UP, 1 - done)
        self._optimiser.param_groups[0]["lr"] = rate
        # Every step tries its whole batch first, so a passing shortage does not shrink all the rest.
        loss = backing_off(self._backpropagate, SIDE)
        torch.nn.utils.clip_grad_norm_(self.network.parameters(), 0.5, foreach=True)
        self._optimiser.step()
        self.step += 1
        return loss.item()

    def _backpropagate(self, side: int) -> Tensor:
        self._optimiser.zero_grad()  # also of what a failed attempt left
        batch = self.batches.draw(self.config.seed, self.step, side)
        loss = _loss(self.network, *self._blocks(batch), batch.similarities)
        loss.backward()
        return loss

    def _blocks(self, batch: TrainingBatch) -> tuple[Block, Block]:
        """The batch's rows and its columns, encoded."""
        graphs, config = self.batches.graphs, self.network.config
        members = graphs.nodes_of(batch.templates)
        sizes, roles = graphs.sizes[batch.templates], graphs.roles[members]
        wholes, nodes = self.network.encoder(
            sizes, roles, self._wholes[batch.templates], self._nodes[members]
        )
        rows = len(batch.similarities)
        split = int(sizes[:rows].sum())
        return (
            Block(sizes[:rows], roles[:split], wholes[:rows], nodes[:split], config),
            Block(sizes[rows:], roles[split:], wholes[rows:], nodes[split:], config),
        )

    def checkpoint(self, inputs: str) -> bytes:
        """All that is needed to go on from here. `inputs` names what the training started from."""
        tensors = {f"network/{name}": tensor for name, tensor in self.network.state_dict().items()}
        for index, moments in self._optimiser.state_dict()["state"].items():
            tensors |= {f"{index}/{name}": tensor for name, tensor in moments.items()}
        return safetensors.torch.save(
            tensors | {"training/step": torch.tensor(self.step)}, {"inputs": inputs}
        )

    def resume(self, checkpoint: bytes, inputs: str) -> None:
        """Go on from a checkpoint. One that is damaged, or of other inputs, is passed over."""
        try:
            tensors = safetensors.torch.load(checkpoint)
        except SafetensorError:
            return
        if read_metadata(checkpoint).get("inputs") != inputs:
            return
        groups: defaultdict[str, dict[str, Tensor]] = defaultdict(dict)
        for path, tensor in tensors.items():
            group, name = path.split("/")
            groups[group][name] = tensor.clone()
        self.step = int(groups.pop("training")["step"])
        self.network.load_state_dict(groups.pop("network"))
        moments = {int(index): group for index, group in groups.items()}
        self._optimiser.load_state_dict(self._optimiser.state_dict() | {"state": moments})


def _loss(network: Network, a: Block, b: Block, similarities: Floats) -> Tensor:
    d = network(a, b)
    s = torch.as_tensor(similarities, dtype=torch.float32, device=d.device).clamp(max=1)
    # A template's own vector should mean something without the other template.
    alone = 1 - (-torch.cdist(a.vectors, b.vectors)).exp()
    return (
        _misfit(d, s)
        + _RANKING_WEIGHT * (_disorder(d, s) + _disorder(d.T, s.T))
        + _VECTOR_WEIGHT * _misfit(alone, s)
    )


def _misfit(d: Tensor, s: Tensor) -> Tensor:
    """The error of d as 1 - s. Alike pairs count for more, as clusters are made of them."""
    return (torch.nn.functional.smooth_l1_loss(d, 1 - s, reduction="none", beta=0.02) * (0.5 + 2 * s)).mean()


def _disorder(d: Tensor, s: Tensor) -> Tensor:
    """The paper's triplet loss, among each row's most similar columns."""
    s, nearest = s.topk(min(_RANKED, s.shape[1]))
    d = d.gather(1, nearest)
    gap = s[:, :, None] - s[:, None]
    ordered = gap > _LEAST_GAP
    shortfall = (gap.clamp(max=_MARGIN) + d[:, :, None] - d[:, None]).relu()
    return (shortfall * ordered).sum() / ordered.sum().clamp(min=1)
