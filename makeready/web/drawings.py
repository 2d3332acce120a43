"""Each catalogue's polygons, followed in memory like its shelf, so that a preview reads no store."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

from core.catalogue.collection import Collection, Entry
from core.fit.settings import Typography
from core.preview.template import render_template
from infra.catalogue.catalogue import open_catalogue
from infra.catalogue.manifest import CatalogueManifest
from infra.once import Once
from infra.settings import settings
from infra.store.follower import Follower


@dataclass(frozen=True)
class Drawings:
    collection: Collection
    typography: Typography
    sections: list[str]


def drawings() -> Follower[CatalogueManifest, Drawings]:
    return _drawings(settings().store)


def previews(catalogue: str, ids: Sequence[str], *, labels: bool) -> list[str | None]:
    """An SVG for each id, retired ones included, or None if there is no such template."""
    held = drawings().get(catalogue)
    if not all(id in held.collection.entries for id in ids):  # it may have been added a moment ago
        held = drawings().refresh(catalogue)
    entries = map(held.collection.entries.get, ids)
    return [_drawn(entry, held.typography, labels) if entry else None for entry in entries]


@lru_cache(maxsize=4_096)
def _drawn(entry: Entry, typography: Typography, labels: bool) -> str:
    return render_template(entry.template(), typography, labels=labels)


@Once
def _drawings(store: str) -> Follower[CatalogueManifest, Drawings]:
    return Follower(open_catalogue, _load)


def _load(name: str, manifest: CatalogueManifest) -> Drawings:
    catalogue = open_catalogue(name)
    collection = catalogue.collection(manifest)

    def sections() -> list[str]:
        named = (json.loads(entry.line).get("sections", ()) for entry in collection.live)
        spellings = {section.casefold(): section for some in named for section in some}
        return [spellings[key] for key in sorted(spellings)]

    return Drawings(
        collection,
        manifest.settings.fit.typography,
        catalogue.derived(manifest.index, Drawings, sections) if manifest.index else [],
    )
