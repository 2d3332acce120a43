"""Learning editors' tastes in templates, and checking them against what the editors went on to use."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Annotated, Any

import numpy as np
import torch
from numpy.typing import NDArray
from pydantic import Field
from torch import Tensor, nn
from torch.nn import functional

from core.arrays import Floats, Indices, Matrix
from core.progress import Progress, unreported
from core.taste.ratings import MAX_SCORE, Styles, Taste, Tastes
from core.taste.user_model import UserModel, UserModelConfig
from core.taste.uses import Histories, Uses
from core.values import Value

_PERIODS, _HELD_OUT_PERIODS = 32, 10
_MOST_HELD_OUT, _MOST_LEARNED_FROM = 20_000, 200_000
_BATCH = 64
_STALENESS = 10  # a served history lacks the uses since the last training, so training drops a few too
_TOP = 5


class TasteConfig(Value):
    user: UserModelConfig = UserModelConfig(width=32, heads=4, query_width=32)
    steps: Annotated[int, Field(ge=1, le=100_000)] = 400
    learning_rate: Annotated[float, Field(gt=0, le=1)] = 5e-3
    least_uses: Annotated[int, Field(ge=20)] = 200
    held_out: Annotated[float, Field(ge=0.05, le=0.5)] = 0.2
    least_gain: Annotated[float, Field(ge=1)] = 1.05  # times the hit rate of usage alone
    standard_errors: Annotated[float, Field(ge=0)] = 3.0  # that the gain must exceed
    seed: Annotated[int, Field(ge=0, lt=2**32)] = 0


@dataclass(frozen=True)
class TasteOutcome:
    better: bool
    reason: str
    tastes: Tastes | None = None  # only when better
    personal_hit_rate: float | None = None  # at 5; None when there were too few uses to measure
    usage_hit_rate: float | None = None
    held_out_uses: int = 0


def learn_tastes(
    vectors: Matrix,
    template_ids: Sequence[str],
    baseline: NDArray[Any],
    uses: Uses,
    editor_names: Sequence[str],
    config: TasteConfig,
    progress: Progress = unreported,
) -> TasteOutcome:
    """Learn from the earlier uses and judge by the later. `baseline` is the usage apart from `uses`."""
    count = len(uses.times)
    if count < config.least_uses:
        return TasteOutcome(False, f"Editors have {count} recorded uses, and {config.least_uses} are needed.")
    uses, usage = uses.take(np.argsort(uses.times, kind="stable")), baseline.astype(np.float64)
    later = uses.periods(count - min(int(config.held_out * count), _MOST_HELD_OUT), _HELD_OUT_PERIODS)
    if later[0] < config.least_uses // 2 or count - later[0] > 5 * _MOST_HELD_OUT:
        return TasteOutcome(False, "Too many uses share one time to tell earlier ones from later ones.")
    earlier = uses.take(slice(later[0]))
    with torch.random.fork_rng(devices=[]):
        torch.default_generator.manual_seed(config.seed)
        model = _EditorModel(vectors, config.user)
    model.fit(earlier, len(editor_names), usage, config, progress)

    ratings = model.tastes(earlier, editor_names, template_ids).bind(template_ids, vectors)
    gains, plain_hits = [], 0
    for start, stop in pairwise(later):
        period, usage_then = uses.take(slice(start, stop)), uses.usage(start, usage)
        popular = _top(usage_then)
        for editor in np.unique(period.editors):
            used = period.templates[period.editors == editor]
            personal = ratings.of(editor_names[editor], usage_then)
            hits = int(np.isin(used, popular).sum())
            gains.append(0 if personal is None else int(np.isin(used, _top(personal)).sum()) - hits)
            plain_hits += hits

    held_out, gain = count - later[0], sum(gains)
    # One editor's uses in one period are not independent, so they count as one observation.
    noise = config.standard_errors * float(np.linalg.norm(gains))
    better = gain > max(noise, (config.least_gain - 1) * plain_hits)
    personal_rate, usage_rate = (plain_hits + gain) / held_out, plain_hits / held_out
    reason = (
        f"Personal ratings had {personal_rate:.1%} of {held_out:,} later uses in their top {_TOP}"
        f" and usage alone had {usage_rate:.1%}, which is {'a' if better else 'no'} clear gain."
    )
    tastes = model.tastes(uses, editor_names, template_ids) if better else None
    return TasteOutcome(better, reason, tastes, personal_rate, usage_rate, held_out)


def _top(ratings: Floats) -> Indices:
    return np.argpartition(-ratings, min(_TOP, len(ratings)) - 1)[:_TOP]


class _EditorModel(nn.Module):
    """Small enough that a GPU would not train it sooner."""

    def __init__(self, vectors: Matrix, config: UserModelConfig) -> None:
        super().__init__()
        self.styles = Styles.of(vectors, config.width)
        self.templates = torch.from_numpy(self.styles(vectors))
        self.user = UserModel(config, start_at_mean=True)
        self.log_loyalty = nn.Parameter(torch.tensor(-6.0))

    def forward(self, histories: Indices) -> tuple[Tensor, Tensor]:
        rows = torch.from_numpy(histories)
        general, specialised = self.user(3 * self.templates[rows], rows >= 0)
        return general, specialised

    def fit(
        self, uses: Uses, editors: int, baseline: Floats, config: TasteConfig, progress: Progress
    ) -> None:
        """Maximise the share of all ratings (see `Ratings.of`) that goes to the template used next."""
        rng, histories = np.random.default_rng(config.seed), Histories(uses, editors)
        bounds = uses.periods(max(len(uses.times) - _MOST_LEARNED_FROM, 0), _PERIODS)
        # Usage as it stood before each period, or the use to be predicted would count towards itself.
        usage = torch.tensor(np.stack([uses.usage(start, baseline) + 1 for start in bounds[:-1]])).float()
        steps = min(config.steps, max(8 * len(uses.times) // _BATCH, 1))
        rates = [config.learning_rate, 20 * config.learning_rate]
        optimiser = torch.optim.AdamW(
            [{"params": self.user.parameters(), "lr": rates[0]}, {"params": self.log_loyalty, "lr": rates[1]}]
        )
        schedule = torch.optim.lr_scheduler.LinearLR(optimiser, 1, 0.02, steps)
        for step in range(1, steps + 1):
            batch = rng.integers(bounds[0], bounds[-1], _BATCH)
            places = histories.place_of_use[batch] - rng.integers(_STALENESS, size=_BATCH)
            recent = histories.before(uses.editors[batch], places, config.user.history)
            general, specialised = self(recent)
            plain, rows = usage[np.searchsorted(bounds, batch, side="right") - 1], torch.from_numpy(recent)
            own = (rows >= 0) * self.log_loyalty.exp() * plain.sum(1, keepdim=True)
            scores = ((general + specialised) @ self.templates.T).clamp(-MAX_SCORE, MAX_SCORE)
            logits = plain.scatter_add(1, rows.clamp_min(0), own).log() + scores
            loss = functional.cross_entropy(logits, torch.from_numpy(uses.templates[batch]).long())
            optimiser.zero_grad()
            (loss + self.user.penalty(general, specialised)).backward()
            optimiser.step()
            schedule.step()
            progress("Learning editors' tastes", step, steps)

    @torch.no_grad()
    def tastes(self, uses: Uses, names: Sequence[str], template_ids: Sequence[str]) -> Tastes:
        histories, active, editors = Histories(uses, len(names)), np.unique(uses.editors), {}
        for group in np.array_split(active, len(active) // 256 + 1):
            recent = histories.before(group, histories.bounds[group + 1], self.user.config.history)
            for editor, vector, rows in zip(group, torch.add(*self(recent)).numpy(), recent, strict=True):
                editors[names[editor]] = Taste(vector, [template_ids[row] for row in rows if row >= 0])
        return Tastes(self.styles, self.log_loyalty.exp().item(), editors)
