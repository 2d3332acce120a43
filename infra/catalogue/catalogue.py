"""One catalogue in the store, with its artifacts read as the values that `core` works on."""

import json
import threading
from typing import TYPE_CHECKING

import numpy as np

from core.arrays import Indices, Matrix
from core.catalogue.collection import Collection
from core.catalogue.distances import Distances
from core.catalogue.profiles import Profile, Profiles
from core.usage.counts import Baselines
from core.usage.ledger import Ledger
from infra.catalogue.manifest import CatalogueManifest, Published, Space, Strip
from infra.once import Once
from infra.store.jobs import JobBoard
from infra.store.objects import CATALOGUES, ObjectStore
from infra.store.opening import store
from infra.store.scratch import Scratch
from infra.store.versioned import Draft, Versioned

if TYPE_CHECKING:
    from core.gmn.encodings import Encodings


class Catalogue(Versioned[CatalogueManifest]):
    def __init__(self, store: ObjectStore, name: str) -> None:
        super().__init__(store, f"{CATALOGUES}{name}/", CatalogueManifest)
        self.name = name
        self.jobs = JobBoard(store, self.prefix)
        # Threads take turns at each space, so whoever comes second finds the work done.
        self.turn = {"space": threading.RLock(), "next_space": threading.RLock()}

    def scratch(self, work: str) -> Scratch:
        return Scratch(self.store, self.prefix, work)

    def collection(self, manifest: CatalogueManifest) -> Collection:
        index, lines, get = manifest.index, manifest.templates, self.artifacts.get
        if index is None or lines is None:
            return Collection()
        return self.derived(index, Collection, lambda: Collection.from_bytes(get(index), get(lines)))

    def with_collection(
        self, manifest: CatalogueManifest, draft: Draft, new: Collection
    ) -> CatalogueManifest:
        index, lines = new.to_bytes()
        return manifest.but(
            index=draft.save("index.json", index, copied=True, over=manifest.index),
            templates=draft.save("templates.jsonl", lines, copied=True, over=manifest.templates),
        )

    def baselines(self, manifest: CatalogueManifest) -> Baselines:
        return (
            self.load(manifest.baselines, Baselines.model_validate_json)
            if manifest.baselines
            else Baselines()
        )

    def with_baselines(self, manifest: CatalogueManifest, draft: Draft, new: Baselines) -> CatalogueManifest:
        data = new.model_dump_json().encode()
        return manifest.but(
            baselines=draft.save("baselines.json", data, copied=True, over=manifest.baselines)
        )

    def ledger(self, manifest: CatalogueManifest) -> Ledger:
        return Ledger.concatenate([self.load(part, Ledger.from_bytes) for part in manifest.uses])

    def layouts(self, space: Space) -> list[str]:
        return self.load(space.layouts, json.loads) if space.layouts else []

    def rows(self, space: Space) -> dict[str, int]:
        return {layout: row for row, layout in enumerate(self.layouts(space))}

    def waiting(self, manifest: CatalogueManifest) -> int:
        """How many templates are stored but cannot be recommended until their distances come."""
        rows = self.rows(manifest.space) if manifest.space else {}
        return sum(entry.layout not in rows for entry in self.collection(manifest).live)

    def clusters(self, space: Space) -> dict[str, int]:
        return self.load(space.clusters, json.loads) if space.clusters else {}

    def encodings(self, strips: tuple[Strip, ...]) -> "list[Encodings]":
        from core.gmn.encodings import Encodings  # it imports shapely, which requests do without

        return [self.load(strip.encodings, Encodings.from_bytes) for strip in strips]

    def distances(self, strips: tuple[Strip, ...], rows: Indices | list[int]) -> Distances:
        return Distances([self._mapped(strip) for strip in strips], np.asarray(rows, np.intp))

    def profiles(self, published: Published) -> tuple[Profile, ...]:
        return self.load(published.profiles, Profiles.model_validate_json).templates

    def _mapped(self, strip: Strip) -> Matrix:
        return self.derived(strip.distances, Distances, lambda: self.artifacts.map(strip.distances))


def open_catalogue(name: str) -> Catalogue:
    return _opened(store(), name)


_opened = Once(Catalogue)


def all_catalogues() -> list[Catalogue]:
    return [open_catalogue(name) for name in store().folders(CATALOGUES)]
