"""One use of a template."""

from datetime import UTC, datetime, timedelta, tzinfo
from typing import Self

from pydantic import Field, field_validator

from core.catalogue.settings import Addressed
from core.values import Id, Name

_CLOCK_SKEW = timedelta(days=1)


class Use(Addressed):
    event_id: Name = Field(description="Chosen by the caller; a use sent again under it counts once")
    template: Id
    editor: Name | None = None
    at: datetime | None = Field(None, description="ISO 8601 or Unix time; by default, when it is received")

    @field_validator("at")
    @classmethod
    def _has_happened(cls, at: datetime | None) -> datetime | None:
        if at is not None:
            past_moment(at, UTC)
        return at

    def received(self, zone: tzinfo | None) -> Self:
        """The use with the moment that it is kept under."""
        return self.model_copy(update={"at": past_moment(self.at or datetime.now(UTC), zone)})


def past_moment(moment: datetime, zone: tzinfo | None) -> datetime:
    """The moment in UTC; one without a zone is in `zone`, or else this machine's.

    One a little ahead of our clock is taken as now, or it would fall after baselines that include it.
    """
    now = datetime.now(UTC)
    if 1970 < moment.year <= now.year + 1:
        moment = moment.replace(tzinfo=moment.tzinfo or zone).astimezone(UTC)
        if moment <= now + _CLOCK_SKEW:
            return min(moment, now)
    raise ValueError("should lie between 1971 and now")
