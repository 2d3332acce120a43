"""A trained news model. It answers requests by itself; only new titles need the language model."""

import hashlib
from collections.abc import Sequence
from functools import cached_property
from typing import Self

import numpy as np
import torch
from torch import Tensor, nn

from core.arrays import Indices, Matrix
from core.errors import InvalidInput
from core.news.config import NewsConfig
from core.news.scoring import Blend, Crowd
from core.news.titles import LanguageModel, Reduction, TitleEncoder, Titles
from core.news.trends import FEATURES, Trends
from core.packing import pack, unpack
from core.progress import Progress, unreported
from core.taste.user_model import UserModel

_PROBE = "Council votes on the new bridge"


class TrendNet(nn.Module):
    """A story's logit from its trend features, and what having read it already adds to that."""

    def __init__(self) -> None:
        super().__init__()
        self.layers = nn.Sequential(
            nn.Linear(FEATURES, 64), nn.SiLU(), nn.Linear(64, 32), nn.SiLU(), nn.Linear(32, 1, bias=False)
        )
        self.read = nn.Parameter(torch.tensor(-2.0))  # stays so on a log that never shows a story again

    def forward(self, features: Tensor) -> Tensor:
        logits: Tensor = self.layers(features).squeeze(-1)
        return logits


class NewsModel(nn.Module):
    probe: Tensor

    def __init__(self, config: NewsConfig, text_model: str, language_width: int) -> None:
        super().__init__()
        self.config = config
        self.text_model = text_model
        self.reduction = Reduction(language_width, config.user.width)
        self.title = TitleEncoder(config)
        self.user = UserModel(config.user, general=config.model != "nrms", start_at_mean=config.has_trend)
        self.trend = TrendNet() if config.has_trend else None
        self.register_buffer("probe", torch.zeros(config.user.width))
        self.blend = Blend()
        self.crowd = Crowd.unknown(config.user.width)
        self.log_trends = Trends().to_bytes()  # as the training log left them

    @property
    def device(self) -> torch.device:
        return self.probe.device

    @cached_property
    def fingerprint(self) -> str:
        """Names the title encoder, since two models' story vectors must never mix."""
        return hashlib.sha256(self.probe.cpu().numpy().tobytes()).hexdigest()[:16]

    def remember(self, language: LanguageModel) -> None:
        self.probe.copy_(self._encode([_PROBE], language, unreported)[0])

    def story_vectors(
        self, titles: Sequence[str], language: LanguageModel, progress: Progress = unreported
    ) -> Matrix:
        if language.width == len(self.reduction.centre):
            language.to(self.device)
            vectors = self._encode([_PROBE, *titles], language, progress)
            if torch.dist(vectors[0], self.probe) <= 0.02 * self.probe.norm():
                return vectors[1:].cpu().numpy()
        raise InvalidInput(
            f"the text model {language.name!r} is not the one that the news model was trained with;"
            " restore that one, or train again"
        )

    def _encode(self, titles: Sequence[str], language: LanguageModel, progress: Progress) -> Tensor:
        return Titles(titles, language, self.config, self.reduction, progress).all_vectors(self.title)

    @torch.inference_mode()
    def user_vectors(self, stories: Matrix, histories: Sequence[Indices]) -> Matrix:
        """[readers, 2, width]: the general and the specialised vector of each history."""
        parts = []
        for start in range(0, len(histories), 128):
            rows = last_clicks(histories[start : start + 128], self.config.user.history)
            read, present = torch.from_numpy(stories[rows]), torch.from_numpy(rows >= 0)
            parts.append(torch.stack(self.user(read.to(self.device), present.to(self.device)), 1))
        return torch.cat(parts).cpu().numpy()

    @torch.inference_mode()
    def trend_logits(self, features: Matrix) -> Matrix:
        if self.trend is None:
            return np.zeros(len(features), np.float32)
        parts = torch.from_numpy(features).split(8192)
        return torch.cat([self.trend(part.to(self.device)) for part in parts]).cpu().numpy()

    @property
    def read_logit(self) -> float:
        return 0.0 if self.trend is None else self.trend.read.item()

    def to_bytes(self) -> bytes:
        facts = {
            "config": self.config.model_dump(),
            "text_model": self.text_model,
            "blend": self.blend._asdict(),
        }
        arrays = {name: tensor.cpu().numpy() for name, tensor in self.state_dict().items()}
        arrays |= self.crowd._asdict() | {"log_trends": np.frombuffer(self.log_trends, np.uint8)}
        return pack("news model", facts, arrays)

    @classmethod
    def from_bytes(cls, data: bytes) -> Self:
        facts, arrays = unpack("news model", data)
        model = cls(NewsConfig.parse(facts["config"]), facts["text_model"], len(arrays["reduction.centre"]))
        model.blend = Blend(**facts["blend"])
        model.crowd = Crowd(*(arrays.pop(name) for name in Crowd._fields))
        model.log_trends = arrays.pop("log_trends").tobytes()
        model.load_state_dict({name: torch.from_numpy(array) for name, array in arrays.items()})
        return model.eval()


def last_clicks(histories: Sequence[Indices], limit: int) -> Indices:
    """The end of each history, padded with -1."""
    rows = np.full((len(histories), max(min(max(map(len, histories)), limit), 1)), -1, np.intp)
    for row, history in zip(rows, histories, strict=True):
        row[: len(history)] = history[-limit:]
    return rows
