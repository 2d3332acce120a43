"""One use of a template."""

from datetime import UTC, datetime, timedelta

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
        return None if at is None else past_moment(at)


def past_moment(moment: datetime) -> datetime:
    """The moment in UTC; one without a zone is in this machine's."""
    now = datetime.now(UTC)
    if not 1970 < moment.year <= now.year + 1 or moment.astimezone(UTC) > now + _CLOCK_SKEW:
        raise ValueError("should lie between 1971 and now")
    return moment.astimezone(UTC)
