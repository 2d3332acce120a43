"""The settings of a news model."""

from typing import Annotated, Any, Literal

from pydantic import Field

from core.news.values import ModelName
from core.taste.user_model import UserModelConfig
from core.values import Value

Rate = Annotated[float, Field(gt=0, le=1)]


class NewsConfig(Value):
    model: ModelName = "nrms-trend"
    user: UserModelConfig = UserModelConfig(width=64, heads=8, query_width=64)
    title_tokens: Annotated[int, Field(ge=3, le=128)] = 32
    title_self_attention: bool = False  # one more layer of it, above the language model's own
    fine_tune: bool = False
    loss: Literal["softmax", "binary"] = "softmax"
    positives: Annotated[int, Field(ge=1, le=20)] = 1
    negatives: Annotated[int, Field(ge=1, le=100)] = 4
    batch_size: Annotated[int, Field(ge=2, le=4096)] = 128
    epochs: Annotated[int, Field(ge=1, le=100)] = 6  # at most: the best on the validation day is kept
    learning_rate: Rate = 1e-3
    language_learning_rate: Rate = 1e-5
    dropout: Annotated[float, Field(ge=0, lt=1)] = 0.2
    seed: Annotated[int, Field(ge=0, lt=2**32)] = 0

    @property
    def has_trend(self) -> bool:
        return self.model == "nrms-trend"


PAPER: dict[str, Any] = {
    "model": "nrms-reg",
    "user": {"width": 128, "heads": 16, "query_width": 100},
    "title_self_attention": True,
    "fine_tune": True,
    "loss": "binary",
    "positives": 3,
    "negatives": 6,
    "learning_rate": 1e-4,
}
"""Where the paper's section 3 differs from our defaults: `NewsConfig.parse(PAPER)`."""
