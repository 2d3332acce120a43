"""The process's settings, from `MAKEREADY_*` environment variables."""

import os
import re
from contextlib import suppress
from functools import cache
from typing import Literal
from urllib.parse import urlsplit
from zoneinfo import ZoneInfo

from platformdirs import user_data_path
from pydantic import Field, SecretStr, ValidationError, field_validator
from pydantic_settings import BaseSettings, SettingsConfigDict

from core.errors import InvalidInput
from core.values import describe


class Settings(BaseSettings):
    model_config = SettingsConfigDict(env_prefix="MAKEREADY_", env_ignore_empty=True, frozen=True)

    store: str = Field(default_factory=lambda: str(user_data_path("makeready") / "store"))
    broker_url: SecretStr | None = None
    api_token: SecretStr | None = None
    timezone: ZoneInfo | None = None  # the newsroom's; by default this machine's
    night_hour: int = Field(3, ge=0, le=23)
    lease_seconds: float = Field(15, ge=1)  # a job whose worker is silent this long is taken over
    text_models: str = ""  # those that a news training sent as a message may name, separated by commas
    log_level: Literal["DEBUG", "INFO", "WARNING", "ERROR"] = "INFO"

    @field_validator("broker_url")
    @classmethod
    def _is_redis(cls, url: SecretStr | None) -> SecretStr | None:
        if url is None:
            return None
        if not url.get_secret_value().startswith(("redis://", "rediss://")):
            raise ValueError("should start with redis:// or rediss://")
        # Left to the Redis client, this mistake ends in a traceback that quotes part of the password.
        with suppress(ValueError):
            parts = urlsplit(url.get_secret_value())
            if (
                parts.hostname
                and parts.port != 0
                and re.fullmatch(r"/?\d*", parts.path)
                and not parts.fragment
            ):
                return url
        raise ValueError(
            "should be like redis://:PASSWORD@HOST:6379/0, with / ? # in the password percent-encoded"
        )


@cache
def settings() -> Settings:
    try:
        return Settings()
    except ValidationError as error:
        field, _, cause = describe(error).partition(":")
        raise InvalidInput(f"MAKEREADY_{field.upper()}:{cause}") from None


def change_settings(**variables: str) -> None:
    """Through the environment, so that the processes this one starts have them too."""
    os.environ.update(variables)
    settings.cache_clear()
