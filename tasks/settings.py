"""Changing a catalogue's settings."""

from collections.abc import Mapping
from typing import Any

from core.catalogue.settings import CatalogueSettings
from core.errors import InvalidInput
from infra.catalogue.catalogue import Catalogue
from infra.catalogue.manifest import CatalogueManifest


def store_settings(catalogue: Catalogue, changes: Mapping[str, Any]) -> CatalogueManifest:
    """`changes` has dotted names, such as `fit.typography.gutter`."""
    return catalogue.update(lambda manifest, _: manifest.but(settings=_changed(manifest.settings, changes)))


def _changed(settings: CatalogueSettings, changes: Mapping[str, Any]) -> CatalogueSettings:
    fields = settings.model_dump(mode="json")
    for name, value in changes.items():
        *groups, last = name.split(".")
        group: Any = fields
        for part in groups:
            if not isinstance(group := group.get(part), dict):
                raise InvalidInput(f"{name}: unknown field")
        group[last] = value
    return CatalogueSettings.parse(fields)
