"""What the store says of each catalogue. Only manifests and job records are read, never an artifact."""

import time
from collections.abc import Iterator

from core.errors import Corrupt, Incompatible, InvalidInput, error_from
from infra.catalogue.catalogue import Catalogue, all_catalogues
from infra.catalogue.loose_uses import loose_use_files
from infra.catalogue.manifest import CatalogueManifest, Space
from infra.gauges.readings import Gauge, Reading
from infra.news.archive import open_news
from infra.store.jobs import Job

DAMAGED = Gauge("makeready_damaged", "Whether damage was found that is not mended yet")
PUBLISHED = Gauge("makeready_published_version", "The newest version in the store")
UNPUBLISHED = Gauge("makeready_unpublished", "Whether a stored change is not published yet")
TEMPLATES = Gauge("makeready_templates", "Templates that can be recommended")
WAITING = Gauge("makeready_templates_waiting", "Templates that wait for their distances")
CLUSTERS = Gauge("makeready_clusters", "Clusters in the published version")
UNCOUNTED = Gauge("makeready_uses_uncounted", "Uses that are recorded but not in the ratings yet")
UNCOUNTED_AGE = Gauge("makeready_uses_uncounted_seconds", "How long the oldest of them has waited")
MODEL = Gauge("makeready_model", "The number of the model in use")
ACCURACY = Gauge("makeready_model_accuracy", "Held-out pairs that it orders rightly, as of the last training")
NIGHT = Gauge("makeready_night_success_timestamp_seconds", "When a nightly run last ended well; 0 if never")
JOB_OPEN = Gauge("makeready_job_open_seconds", "How long a job has been queued or running")
JOB_SECONDS = Gauge("makeready_job_seconds", "How long the last job of a kind took, from request to end")
JOB_ENDED = Gauge("makeready_job_end_timestamp_seconds", "When it ended")
JOB_FAILED = Gauge("makeready_job_failed", "Whether it failed, other than by its caller's mistake")


def catalogue_states() -> Iterator[Reading]:
    for catalogue in all_catalogues():
        for gauge, value, labels in _state(catalogue):
            yield gauge.reads(value, catalogue=catalogue.name, **labels)


def _state(catalogue: Catalogue) -> Iterator[Reading]:
    try:
        manifest = catalogue.read()
    except (Corrupt, Incompatible):
        yield DAMAGED.reads(True)
        return
    reports = catalogue.damage_key, open_news(catalogue.name).damage_key
    yield DAMAGED.reads(any(catalogue.store.get(report) for report in reports))
    yield from _version(manifest)
    uses, now = loose_use_files(catalogue), time.time()
    yield UNCOUNTED.reads(len(uses))
    yield UNCOUNTED_AGE.reads(now - min((use.modified for use in uses), default=now))
    jobs = catalogue.jobs.all()
    yield from _jobs(jobs)
    if manifest.space:
        yield from _model(manifest.space)
        nights = [job.finished_at or 0 for job in jobs if job.kind == "night" and job.state == "done"]
        yield NIGHT.reads(max(nights, default=0))


def _version(manifest: CatalogueManifest) -> Iterator[Reading]:
    yield UNPUBLISHED.reads(manifest.unpublished)
    if published := manifest.published:
        yield PUBLISHED.reads(published.version)
        yield TEMPLATES.reads(published.templates)
        yield WAITING.reads(published.waiting)
        yield CLUSTERS.reads(published.clusters)


def _model(space: Space) -> Iterator[Reading]:
    yield MODEL.reads(space.model.number)
    for pairs, share in space.quality or ():
        if share is not None:
            yield ACCURACY.reads(share, pairs=pairs)


def _jobs(jobs: list[Job]) -> Iterator[Reading]:
    for job in jobs:
        if job.open:
            yield JOB_OPEN.reads(time.time() - job.created_at, kind=job.kind)
    last_ended = {job.kind: (job, job.finished_at) for job in jobs if job.finished_at}
    for kind, (job, at) in last_ended.items():
        error = (job.reply or {}).get("error")
        yield JOB_SECONDS.reads(at - job.created_at, kind=kind)
        yield JOB_ENDED.reads(at, kind=kind)
        yield JOB_FAILED.reads(
            error is not None and not isinstance(error_from(**error), InvalidInput), kind=kind
        )
