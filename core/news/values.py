"""What callers send: new stories, new impressions, and requests."""

import unicodedata
from datetime import datetime
from typing import Annotated, Literal, Self

from pydantic import AfterValidator, Field, StringConstraints, model_validator

from core.errors import InvalidInput
from core.values import Name, NotAFlag, Value

MAX_LISTED = MAX_EVENTS = 20_000
_CLOCK_SKEW = 600.0

ModelName = Literal["nrms", "nrms-reg", "nrms-trend"]
Personal = Annotated[float, Field(ge=0, le=1), NotAFlag]
Title = Annotated[
    str,
    StringConstraints(strip_whitespace=True, min_length=1, max_length=1000),
    AfterValidator(lambda title: unicodedata.normalize("NFC", title)),
]


def dated(stated: datetime | None, received: datetime) -> datetime:
    """A time with no offset is in the zone of `received`, which is the newsroom's."""
    return stated.replace(tzinfo=stated.tzinfo or received.tzinfo) if stated else received


class Story(Value):
    id: Name
    title: Title
    published: datetime | None = None  # by default, when it first arrived


class Impression(Value):
    """One list of stories put before one reader."""

    id: Name
    shown: Annotated[tuple[Name, ...], Field(min_length=1, max_length=1000)]
    clicked: Annotated[tuple[Name, ...], Field(max_length=1000)] = ()
    at: datetime | None = None  # by default, when it arrived

    @model_validator(mode="after")
    def _clicks_were_shown(self) -> Self:
        if unseen := set(self.clicked) - set(self.shown):
            raise ValueError(f"clicked: story {min(unseen)!r} is not among those shown")
        return self

    def moment(self, received: datetime) -> float:
        """The latest impression sets the desk's clock, so one from next year would age every story."""
        at = dated(self.at, received)
        if at.timestamp() > received.timestamp() + _CLOCK_SKEW:
            raise InvalidInput(f"at: {at.isoformat()} is in the future")
        return at.timestamp()


class NewsRequest(Value):
    history: Annotated[tuple[Name, ...], Field(max_length=MAX_LISTED)] = ()  # oldest click first
    candidates: Annotated[tuple[Name, ...], Field(max_length=MAX_LISTED)] | None = None
    n: Annotated[int, Field(ge=1, le=MAX_LISTED), NotAFlag] | None = None  # 10, or all the candidates
    personal: Personal | None = None  # by default, the setting chosen in training
