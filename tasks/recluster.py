"""Clustering a catalogue anew."""

from functools import partial

from core.catalogue.settings import Addressed
from infra.queue.long_job import Run, long_job
from infra.queue.task import Reply
from tasks.derive.clusters import cluster_in_full
from tasks.settle import settle


@long_job("recluster", "catalogue", Addressed, needs_templates=True)
def recluster(run: Run, _: Addressed) -> Reply:
    return recluster_if_changed(run)


def recluster_if_changed(run: Run) -> Reply:
    settle(run.catalogue, run.progress)
    once = partial(
        run.catalogue.view, partial(cluster_in_full, run.catalogue, "space", run.progress, if_changed=True)
    )
    if changed := once():
        once()  # for templates added meanwhile, whose caller may have joined this job
    manifest = settle(run.catalogue, run.progress)
    clusters = manifest.published.clusters if manifest.published else 0
    return {"reclustered": changed, "clusters": clusters, "version": manifest.version}
