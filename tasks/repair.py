"""Checking every artifact, and mending what is damaged."""

import logging
import time

from core.catalogue.settings import Addressed
from core.errors import Corrupt
from infra.catalogue.catalogue import Catalogue
from infra.catalogue.manifest import CatalogueManifest, Space
from infra.queue.long_job import Run, long_job
from infra.queue.task import Reply
from infra.store.artifacts import Artifact
from infra.store.versioned import Draft, artifacts_in
from tasks.news.snapshots import look_after_news
from tasks.settle import settle

log = logging.getLogger(__name__)

_PAUSE_SECONDS = 300


@long_job("repair", "catalogue", Addressed)
def repair(run: Run, _: Addressed) -> Reply:
    reply = mend(run)
    look_after_news(run.catalogue)
    return reply


def repair_if_reported(catalogue: Catalogue) -> None:
    if catalogue.store.get(catalogue.damage_key):
        last = catalogue.jobs.latest().get("repair")
        # After one that failed, only a backup helps; trying again at once would only load the store.
        if (
            last is None
            or last.state == "done"
            or time.time() - (last.finished_at or time.time()) > _PAUSE_SECONDS
        ):
            repair.start(Addressed(catalogue=catalogue.name))


def mend(run: Run) -> Reply:
    """The user's data is restored from its second copy; what was derived is dropped and computed again."""
    catalogue = run.catalogue
    catalogue.store.delete(catalogue.damage_key)  # first, so that a report made meanwhile is not lost
    artifacts = list(dict.fromkeys(artifacts_in(catalogue.read())))
    damaged: dict[Artifact, Corrupt] = {}
    for done, artifact in enumerate(artifacts):
        run.progress("Checking artifacts", done, len(artifacts))
        try:
            catalogue.artifacts.check(artifact)
        except Corrupt as error:
            damaged[artifact] = error
    # One that clean-up took while we looked is not damaged, only no longer used.
    damaged = {
        artifact: damaged[artifact] for artifact in artifacts_in(catalogue.read()) if artifact in damaged
    }
    if damaged:
        log.warning("damaged in %s: %s", catalogue.name, ", ".join(artifact.key for artifact in damaged))
        _drop(catalogue, set(damaged))
    if lost := [str(error) for artifact, error in damaged.items() if artifact.copied]:
        raise Corrupt("; ".join(lost))
    version = settle(catalogue, run.progress).version
    return {"checked": len(artifacts), "damaged": [artifact.key for artifact in damaged], "version": version}


def _drop(catalogue: Catalogue, damaged: set[Artifact]) -> None:
    def is_damaged(*parts: object) -> bool:
        return not damaged.isdisjoint(artifacts_in(parts))

    def mended(space: Space) -> Space:
        if is_damaged(space.layouts, space.strips, space.plan):
            space = space.but(layouts=None, strips=(), plan=None)
        return space.but(clusters=None, threshold=None) if is_damaged(space.clusters) else space

    def without_damage(manifest: CatalogueManifest, _: Draft) -> CatalogueManifest:
        space, published = manifest.space and mended(manifest.space), manifest.published
        if published and (is_damaged(published) or space != manifest.space):
            published = published.but(sound=False)
        return manifest.but(
            space=space,
            next_space=manifest.next_space and mended(manifest.next_space),
            earlier=tuple(map(mended, manifest.earlier)),
            published=published,
            **({"tastes": None, "tastes_basis": None} if is_damaged(manifest.tastes) else {}),
        )

    with catalogue.turn["space"]:
        catalogue.update(without_damage)
