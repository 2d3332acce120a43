"""What a newspaper may set for its catalogue, and how a catalogue is named."""

import re
from typing import Annotated

from pydantic import BeforeValidator, Field

from core.fit.settings import FitSettings
from core.values import Value, read_name

DEFAULT_CATALOGUE = "default"
MAX_TEMPLATES = 20_000


def _read_catalogue_name(value: object) -> str:
    name = read_name(value)
    # The name becomes a folder in the store.
    if not re.fullmatch(r"\w([\w .'’-]{0,58}\w)?", name):
        raise ValueError("should be up to 60 letters and digits, with spaces, dots or hyphens between them")
    return name


CatalogueName = Annotated[str, BeforeValidator(_read_catalogue_name, json_schema_input_type=str)]


class Addressed(Value):
    """A message for one catalogue."""

    catalogue: CatalogueName = DEFAULT_CATALOGUE


class CatalogueSettings(Value):
    cluster_threshold: float = Field(0.45, gt=0, le=2)
    suppression_radius: float = Field(0.1, ge=0, le=2)
    half_life_days: float | None = Field(None, ge=1)
    fit: FitSettings = Field(default_factory=FitSettings)
