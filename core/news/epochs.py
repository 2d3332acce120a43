"""Negative sampling, and the passes of gradient descent over a click log."""

import copy
import math
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from core.arrays import Matrix
from core.news.config import NewsConfig
from core.news.log import ClickLog
from core.news.model import NewsModel, TrendNet, last_clicks
from core.news.titles import Titles

_LEAST_RUN, _RUNS = 4, 32  # a run is impressions of one reader that share a batch, and so one encoding
_MOST_STEPS, _LARGEST_BATCH = 400, 1024
_TREND_BATCH, _TREND_NEGATIVES, _TREND_EPOCHS, _TREND_ROUNDS = 256, 6, 24, 8


class Examples:
    """The impressions that hold both classes, kept on the device that trains."""

    def __init__(self, log: ClickLog, history: int, device: torch.device) -> None:
        def held(array: np.ndarray) -> Tensor:
            return torch.tensor(array, device=device)

        usable = log.contested
        self.shown, self.read = held(log.shown), held(log.already_read())
        self.readers, self.histories = held(log.readers[usable]), held(last_clicks(log.histories, history))
        self._clicks_first = held(np.lexsort((~log.clicked, log.impression_of_slot)))
        self._spans = held(np.stack([log.bounds[:-1], log.clicks, log.lengths - log.clicks], 1)[usable])

    def __len__(self) -> int:
        return len(self.readers)

    def sample(self, impressions: Tensor, positives: int, negatives: int) -> Tensor:
        """Slots drawn with replacement from each impression: first clicked ones, then passed ones."""
        start, clicks, passes = self._spans[impressions].split(1, dim=1)
        draw = torch.randint(2**31, (len(impressions), positives + negatives), device=start.device)
        places = torch.cat([draw[:, :positives] % clicks, clicks + draw[:, positives:] % passes], 1)
        return self._clicks_first[start + places]

    def suited(self, config: NewsConfig) -> NewsConfig:
        """A long log gets fewer and longer steps: larger batches share more titles and histories."""
        size = min(len(self) // _MOST_STEPS, _LARGEST_BATCH)
        if config.fine_tune or size <= config.batch_size:
            return config
        rate = min(config.learning_rate * math.sqrt(size / config.batch_size), 1)
        return config.model_copy(update={"batch_size": size, "learning_rate": rate})

    def batches(self, size: int) -> tuple[Tensor, ...]:
        device, length = self.readers.device, max(size // _RUNS, _LEAST_RUN)
        shuffled = torch.randperm(len(self), device=device)
        by_reader = shuffled[self.readers[shuffled].argsort(stable=True)]
        runs = torch.randperm(math.ceil(len(self) / length), device=device)
        places = (runs[:, None] * length + torch.arange(length, device=device)).flatten()
        return torch.split(by_reader[places[places < len(self)]], size)


def click_loss(logits: Tensor, positives: int, kind: str = "softmax") -> Tensor:
    """Equation 4: each click against the passed stories as in NRMS, or the paper's binary cross-entropy."""
    clicked, passed = logits[:, :positives], logits[:, positives:]
    if kind == "binary":
        return functional.softplus(torch.cat([-clicked, passed], 1)).mean()
    return functional.softplus(passed.logsumexp(1, keepdim=True) - clicked).mean()


class Encoded(NamedTuple):
    read: Tensor  # [readers, clicks] stories, padded with -1
    history: Tensor  # [readers, clicks, width]
    readers: Tensor  # each impression's row in the above
    candidates: Tensor  # [impressions, candidates, width]


Encode = Callable[[NewsModel, Titles, Tensor, Tensor, Tensor], Encoded]


def encode_once(
    model: NewsModel, titles: Titles, histories: Tensor, readers: Tensor, candidates: Tensor
) -> Encoded:
    """Each distinct title and each distinct history of the batch appears once."""
    distinct, reader_places = readers.unique(return_inverse=True)
    read = histories[distinct]
    stories, places = torch.cat([read.clamp_min(0).flatten(), candidates.flatten()]).unique(
        return_inverse=True
    )
    vectors = functional.dropout(titles.vectors(model.title, stories), model.config.dropout, model.training)
    history, shown = functional.embedding(places, vectors).split([read.numel(), candidates.numel()])
    return Encoded(
        read, history.unflatten(0, read.shape), reader_places, shown.unflatten(0, candidates.shape)
    )


def text_steps(
    model: NewsModel,
    titles: Titles,
    examples: Examples,
    optimiser: torch.optim.Optimizer,
    trend: Tensor | None = None,
    encode: Encode = encode_once,
) -> Iterator[Tensor]:
    """One epoch of equation 3, yielding each loss. With `trend`, text learns what the trend leaves over."""
    config = model.config
    for batch in examples.batches(config.batch_size):
        slots = examples.sample(batch, config.positives, config.negatives)
        encoded = encode(model, titles, examples.histories, examples.readers[batch], examples.shown[slots])
        users = model.user(encoded.history, encoded.read >= 0)
        general, specialised = (functional.embedding(encoded.readers, vectors) for vectors in users)
        logits = (encoded.candidates * (general + specialised)[:, None]).sum(2)
        loss = click_loss(logits if trend is None else logits + trend[slots], config.positives, config.loss)
        if model.user.general is not None:
            loss = loss + model.user.penalty(general, specialised)
        optimiser.zero_grad()
        loss.backward()
        optimiser.step()
        yield loss.detach()


def fit_trend(net: TrendNet, examples: Examples, features: Matrix, validate: Callable[[], float]) -> None:
    """Train the trend alone, so that no text can take its place."""
    slot_features = torch.from_numpy(features).to(examples.shown.device)
    steps = int(np.clip(_TREND_EPOCHS * len(examples) / _TREND_BATCH / _TREND_ROUNDS, 20, 600))
    groups: list[dict[str, Any]] = [
        {"params": net.layers.parameters()},
        {"params": net.read, "weight_decay": 0},
    ]
    optimiser = torch.optim.AdamW(groups)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, 5e-3, steps * _TREND_ROUNDS, pct_start=0.1)
    rounds = []
    for _ in range(_TREND_ROUNDS):
        for batch in torch.randint(len(examples), (steps, _TREND_BATCH), device=slot_features.device):
            slots = examples.sample(batch, 1, _TREND_NEGATIVES)
            optimiser.zero_grad()
            click_loss(net(slot_features[slots]) + net.read * examples.read[slots], 1).backward()
            optimiser.step()
            schedule.step()
        rounds.append((validate(), copy.deepcopy(net.state_dict())))
    # One day's AUC is noisy, so an earlier round wins only by a clear lead.
    highest = max(auc for auc, _ in rounds)
    net.load_state_dict([weights for auc, weights in rounds if auc >= highest - 0.002][-1])
