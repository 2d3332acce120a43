"""Clustering a catalogue anew."""

from functools import partial

from core.catalogue.settings import Addressed
from core.errors import InvalidInput
from infra.catalogue.catalogue import Catalogue
from infra.queue.long_job import Run, long_job
from infra.queue.task import Reply
from tasks.derive.clusters import cluster_in_full
from tasks.settle import settle


@long_job("recluster", "catalogue", Addressed)
def recluster(run: Run, _: Addressed) -> Reply:
    refuse_if_empty(run.catalogue)
    return recluster_if_changed(run)


def recluster_if_changed(run: Run) -> Reply:
    settle(run.catalogue, run.progress)
    run.progress("Clustering", 0, 1)
    changed = run.catalogue.view(partial(cluster_in_full, run.catalogue, "space", if_changed=True))
    manifest = settle(run.catalogue, run.progress)
    clusters = manifest.published.clusters if manifest.published else 0
    return {"reclustered": changed, "clusters": clusters, "version": manifest.version}


def refuse_if_empty(catalogue: Catalogue) -> None:
    if not catalogue.view(catalogue.collection).live:
        raise InvalidInput(f"the catalogue {catalogue.name!r} has no templates; import some first")
