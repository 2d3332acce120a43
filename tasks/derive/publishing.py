"""Making a version out of what is stored."""

import time

import numpy as np

from core.arrays import Indices
from core.catalogue.clusters import UNPLACED, join
from core.catalogue.collection import Entry
from core.catalogue.measuring import profile
from core.catalogue.profiles import Profile, Profiles
from core.catalogue.standing import Standing
from core.fit.settings import Typography
from core.gmn.encodings import Encodings
from core.progress import Progress
from core.usage.counts import count_usage
from infra.catalogue.catalogue import Catalogue
from infra.catalogue.manifest import CatalogueManifest, Published, Space
from infra.store.artifacts import Artifact, npy_bytes
from infra.store.versioned import Draft
from tasks.derive.clusters import clustering_of, with_clustering


class Publication:
    """A change for `Catalogue.update`. It keeps its measurements, in case it is tried again."""

    def __init__(self, catalogue: Catalogue, progress: Progress) -> None:
        self._catalogue, self._progress = catalogue, progress
        self._measured: dict[tuple[str, Typography], Profile] = {}

    def __call__(self, manifest: CatalogueManifest, draft: Draft) -> CatalogueManifest:
        catalogue, space, settings = self._catalogue, manifest.space, manifest.settings
        before = manifest.published if manifest.published and manifest.published.sound else None
        if space is None or (before and before.basis == manifest.basis):
            return manifest
        rows, live = catalogue.rows(space), catalogue.collection(manifest).live
        waiting = catalogue.waiting(manifest)
        if waiting and before is None:  # a first version, or a repaired one, comes whole
            return manifest

        profiles = self._profiles(live, rows, settings.fit.typography, before)
        layouts = [served.layout for served in profiles]
        in_matrix = np.array([rows[layout] for layout in layouts], np.intp)
        clustering = clustering_of(catalogue, space, layouts)
        if (clustering.labels == UNPLACED).any():
            clustering = join(
                catalogue.distances(space.strips, in_matrix), settings.cluster_threshold, clustering
            )
            manifest = manifest.but(space=with_clustering(space, draft, layouts, clustering))
        usage = count_usage(
            [served.id for served in profiles],
            catalogue.baselines(manifest),
            catalogue.ledger(manifest),
            now=time.time(),
            half_life_days=settings.half_life_days,
        )

        profiles_json = Profiles.model_construct(templates=profiles).model_dump_json().encode()
        standing = Standing(in_matrix, clustering.labels, *usage).to_bytes()
        published = Published(
            version=manifest.version + 1,
            at=time.time(),
            basis=manifest.basis,
            generation=manifest.generation,
            settings=settings,
            model=space.model.number,
            profiles=draft.save("profiles.json", profiles_json, over=before.profiles if before else None),
            standing=draft.save("standing.safetensors", standing, over=before.standing if before else None),
            strips=space.strips,
            tastes=manifest.tastes,
            vectors=self._vectors(space, in_matrix, draft, before) if manifest.tastes else None,
            templates=len(profiles),
            clusters=len(set(clustering.labels.tolist())),
            waiting=waiting,
        )
        if before and before.serves_the_same_as(published):
            published = published.but(version=before.version, at=before.at)
        return manifest.but(published=published)

    def _vectors(self, space: Space, rows: Indices, draft: Draft, before: Published | None) -> Artifact:
        vectors = Encodings.concatenate(self._catalogue.encodings(space.strips)).vectors[rows]
        return draft.save("vectors.npy", npy_bytes(vectors), over=before.vectors if before else None)

    def _profiles(
        self, live: list[Entry], rows: dict[str, int], typography: Typography, before: Published | None
    ) -> tuple[Profile, ...]:
        served = {old.id: old for old in self._catalogue.profiles(before)} if before else {}
        still_true = before is not None and before.settings.fit.typography == typography
        profiles = []
        for done, entry in enumerate(live, 1):
            old = served.get(entry.id)
            if entry.layout not in rows:  # a changed template is served as it was until its distances come
                profiles += [old] if old and old.layout in rows else []
            elif old and still_true and old.revision == entry.revision:
                profiles.append(old)
            else:
                if (key := (entry.revision, typography)) not in self._measured:
                    self._measured[key] = profile(entry.template(), typography, entry.revision)
                    self._progress("Measuring templates", done, len(live))
                profiles.append(self._measured[key])
        return tuple(profiles)
