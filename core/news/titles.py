"""From a title to a vector: a pretrained language model, then attention over its tokens."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from functools import partial

import torch
from safetensors.torch import load, save
from torch import Tensor, nn
from torch.nn import functional
from torch.utils.checkpoint import checkpoint

from core.device import backing_off, batch_size, on_each_core
from core.news.config import NewsConfig
from core.progress import Progress, unreported
from core.taste.attention import Attention

_BATCH, _LARGEST_BATCH = 64, 1024  # larger ones mix lengths, and spend their time on padding
_BYTES_PER_FEATURE = 128  # of a token: 32 floats, about twice what a transformer's layer holds at once
_BASIS_SAMPLE = 2048
_TITLE_NORM = 3.0  # gives a reader's untrained scores a spread of the order of one logit


class LanguageModel(nn.Module, ABC):
    """Called with token ids and their mask, it gives [titles, tokens, width]."""

    name: str  # what loads it again
    width: int

    @abstractmethod
    def tokenize(self, titles: Sequence[str], length: int) -> tuple[Tensor, Tensor]:
        """Ids and a boolean mask, both cut or padded on the right to `length`."""

    def weights_to_bytes(self) -> bytes:
        return save({name: tensor.cpu().clone() for name, tensor in self.state_dict().items()})

    def load_weights(self, data: bytes) -> None:
        self.load_state_dict(load(data))


def token_states(language: LanguageModel, ids: Tensor, present: Tensor) -> Tensor:
    """Run the language model, sparing it the padding that all these titles share."""
    longest = max(int(present.sum(1).max()), 1)
    states = language(ids[:, :longest], present[:, :longest])
    return functional.pad(states, (0, 0, 0, ids.shape[1] - longest)) * present[..., None]


class Reduction(nn.Module):
    """A fixed map of token states onto the directions in which titles differ most."""

    centre: Tensor
    basis: Tensor

    def __init__(self, language_width: int, width: int) -> None:
        super().__init__()
        self.register_buffer("centre", torch.zeros(language_width))
        self.register_buffer("basis", torch.zeros(language_width, width))

    def fit(self, titles: Tensor) -> None:
        self.centre.copy_(titles.mean(0))
        _, spreads, directions = torch.linalg.svd(titles - self.centre, full_matrices=False)
        kept = min(len(spreads), self.basis.shape[1])
        norm = spreads[:kept].square().sum().div(len(titles)).sqrt().clamp_min(1e-3)
        self.basis[:, :kept] = directions[:kept].T * _TITLE_NORM / norm

    def forward(self, states: Tensor) -> Tensor:
        return (states - self.centre) @ self.basis


class TitleEncoder(nn.Module):
    def __init__(self, config: NewsConfig) -> None:
        super().__init__()
        user = config.user
        self.attend = Attention(
            user.width, user.heads if config.title_self_attention else None, user.query_width
        )
        self.project = nn.Linear(user.width, user.width)
        nn.init.eye_(self.project.weight)

    def forward(self, tokens: Tensor, present: Tensor) -> Tensor:
        vectors: Tensor = self.project(self.attend(tokens, present))
        return vectors


class Titles:
    """Titles as reduced token states. A frozen language model reads each of them once."""

    def __init__(
        self,
        titles: Sequence[str],
        language: LanguageModel,
        config: NewsConfig,
        reduction: Reduction | None = None,
        progress: Progress = unreported,
    ) -> None:
        """Without a `reduction`, one is fitted to these titles."""
        device = next(language.parameters()).device
        self.language = language.eval()
        self.reduction = reduction or Reduction(language.width, config.user.width).to(device)
        self._ids, self._present = (
            part.to(device) for part in language.tokenize(titles, config.title_tokens)
        )
        self._tokens = torch.empty(*self._ids.shape, config.user.width, dtype=torch.half, device=device)
        self.read(progress, fit=reduction is None)

    def __len__(self) -> int:
        return len(self._ids)

    @torch.no_grad()
    def read(self, progress: Progress = unreported, *, fit: bool = False) -> None:
        """Fill the cache; again whenever the language model has changed."""
        bytes_each = self._ids.shape[1] * self.language.width * _BYTES_PER_FEATURE
        size = batch_size(self._ids.device, bytes_each, on_cpu=_BATCH, least=1, most=_LARGEST_BATCH)
        backing_off(partial(self._read, progress, fit), size)

    def _read(self, progress: Progress, fit: bool, size: int) -> None:
        progress("Reading titles", 0, len(self))
        rows = torch.arange(len(self), device=self._ids.device)
        sampled = (rows % (len(self) // _BASIS_SAMPLE + 1) == 0) & fit
        if fit:
            sample = list(self._states(rows[sampled], size))
            means = [states.sum(1) / self._present[at].sum(1, True).clamp_min(1) for at, states in sample]
            self.reduction.fit(torch.cat(means))
            for at, states in sample:
                self._tokens[at] = self.reduction(states).half()
        progress("Reading titles", done := int(sampled.sum()), len(self))
        for at, states in self._states(rows[~sampled], size):
            self._tokens[at] = self.reduction(states).half()
            done += len(at)
            progress("Reading titles", done, len(self))

    def _states(self, rows: Tensor, size: int) -> Iterator[tuple[Tensor, Tensor]]:
        by_length = rows[self._present[rows].sum(1).argsort(stable=True)]

        @torch.no_grad()
        def read(at: Tensor) -> tuple[Tensor, Tensor]:
            return at, token_states(self.language, self._ids[at], self._present[at])

        batches = by_length.split(size) if len(rows) else ()
        return on_each_core(read, batches) if rows.is_cpu else map(read, batches)

    def vectors(self, encoder: TitleEncoder, rows: Tensor) -> Tensor:
        """Encode these titles in groups of like length, so that little time goes to padding."""
        lengths, order = self._present[rows].sum(1).sort(stable=True)
        tuning = self.language.training
        size, parts = _BATCH if tuning else 256, []
        for at, group in zip(rows[order].split(size), lengths.cpu().split(size), strict=True):
            longest = max(int(group[-1]), 1)
            present = self._present[at, :longest]
            if tuning:  # activations are recomputed on the way back, or a batch would need gigabytes
                states = checkpoint(self.language, self._ids[at, :longest], present, use_reentrant=False)
                parts.append(encoder(self.reduction(states), present))
            else:
                parts.append(encoder(self._tokens[:, :longest].index_select(0, at).float(), present))
        return torch.cat(parts).index_select(0, order.argsort())

    @torch.no_grad()
    def all_vectors(self, encoder: TitleEncoder) -> Tensor:
        return self.vectors(encoder, torch.arange(len(self), device=self._ids.device))
