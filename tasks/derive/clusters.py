"""A space's clusters, stored by layout so that they survive whatever happens to the rows."""

import hashlib
import json
from collections.abc import Sequence

import numpy as np

from core.catalogue.clusters import UNPLACED, Clustering, recluster
from core.progress import Progress
from infra.catalogue.catalogue import Catalogue
from infra.catalogue.manifest import CatalogueManifest, Space, SpaceName
from infra.store.versioned import Draft

_LARGE_SHARE = 0.2  # an import that brings more than this of the catalogue is clustered in full


def clustering_of(catalogue: Catalogue, space: Space, layouts: Sequence[str]) -> Clustering:
    known = catalogue.clusters(space)
    return Clustering(
        np.array([known.get(layout, UNPLACED) for layout in layouts], np.intp), space.next_cluster
    )


def with_clustering(space: Space, draft: Draft, layouts: Sequence[str], clustering: Clustering) -> Space:
    clusters = json.dumps(dict(zip(layouts, clustering.labels.tolist(), strict=True))).encode()
    return space.but(
        clusters=draft.save("clusters.json", clusters, over=space.clusters),
        next_cluster=max(space.next_cluster, clustering.next_id),
    )


def cluster_in_full(
    catalogue: Catalogue,
    name: SpaceName,
    progress: Progress,
    manifest: CatalogueManifest,
    *,
    if_changed: bool,
) -> bool:
    """Cluster anew if newcomers are too many to join one by one or, with `if_changed`, if there are any."""
    if (space := manifest.space_named(name)) is None:
        return False
    rows, threshold = catalogue.rows(space), manifest.settings.cluster_threshold
    layouts = [entry.layout for entry in catalogue.collection(manifest).live if entry.layout in rows]
    before = clustering_of(catalogue, space, layouts)
    seen = hashlib.sha256(" ".join(layouts).encode()).hexdigest()
    many_new = (before.labels == UNPLACED).sum() > _LARGE_SHARE * len(layouts)
    if not layouts or not (
        many_new or space.threshold != threshold or (if_changed and space.clustered != seen)
    ):
        return False

    progress("Clustering", 0, 1)
    after = recluster(
        catalogue.distances(space.strips, [rows[layout] for layout in layouts]), threshold, before
    )

    def store(manifest: CatalogueManifest, draft: Draft) -> CatalogueManifest:
        # Templates added meanwhile are left unplaced, and join when the version is published.
        now = manifest.space_named(name)
        if now is None or now.model != space.model:
            return manifest
        now = with_clustering(now, draft, layouts, after).but(threshold=threshold, clustered=seen)
        return manifest.but(**{name: now})

    catalogue.update(store)
    return True
