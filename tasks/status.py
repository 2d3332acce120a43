"""What a catalogue serves, by which model, and how its last jobs went."""

from typing import Any

from infra.catalogue.catalogue import Catalogue
from infra.catalogue.loose_uses import loose_use_files
from infra.catalogue.manifest import CatalogueManifest, Space
from infra.store.jobs import Job


def status(catalogue: Catalogue) -> dict[str, Any]:
    jobs = catalogue.jobs.all()
    nights = [job for job in jobs if job.kind == "night" and job.state == "done"]

    def describe(manifest: CatalogueManifest) -> dict[str, Any]:
        collection, served = catalogue.collection(manifest), manifest.published
        return {
            "catalogue": catalogue.name,
            "version": manifest.version,
            "published_at": served.at if served else None,
            "up_to_date": not manifest.unpublished,
            "templates": len(collection.live),
            "retired": len(collection.entries) - len(collection.live),
            "waiting": catalogue.waiting(manifest),
            "clusters": served.clusters if served else 0,
            "uses": len(catalogue.ledger(manifest)),
            "uses_to_count": len(loose_use_files(catalogue)),
            "model": _model(manifest.space),
            "next_model": _model(manifest.next_space),
            "earlier_models": [_model(space) for space in manifest.earlier],
            "personalised": bool(served and served.tastes),
            "last_night": _night(nights[-1]) if nights else None,
            "jobs": {job.kind: job.as_json() for job in jobs},
        }

    return catalogue.view(describe)


def _model(space: Space | None) -> dict[str, Any] | None:
    if space is None:
        return None
    return {
        "number": space.model.number,
        "source": "trained" if space.model.job else "shipped",
        "sha256": space.model.weights.sha256,
        "created_at": space.model.created_at,
        "quality": space.quality.model_dump() if space.quality else None,
    }


def _night(job: Job) -> dict[str, Any]:
    return {"date": job.options["of"], "finished_at": job.finished_at, **(job.reply or {})}
