"""Replacing the stored desk: by one that holds its updates, or by that of a new model."""

from collections.abc import Callable
from functools import cache
from typing import TYPE_CHECKING

from infra.catalogue.catalogue import Catalogue
from infra.news.archive import NewsArchive, bundled, open_news, saving
from infra.news.click_logs import drop_abandoned_logs
from infra.news.manifest import NewsManifest, TrainedModel
from infra.news.serving import Edition, editions
from infra.queue.long_job import Run
from infra.store.artifacts import Artifact
from infra.store.versioned import Draft, artifacts_in

if TYPE_CHECKING:
    from core.news.titles import LanguageModel
    from core.news.train import Trained

_PUBLISHING = "Publishing the news model"
_DESK = "desk.safetensors"


def snapshot_if_due(news: NewsArchive, edition: Edition) -> None:
    seen = edition.manifest
    if not seen.wants_snapshot or _is_publishing(news):
        return
    snapshot = saving(_DESK, edition.desk.to_bytes())

    def change(manifest: NewsManifest, draft: Draft) -> NewsManifest:
        if manifest.snapshot != seen.snapshot or manifest.since(seen) is None:
            return manifest
        return manifest.with_snapshot(snapshot(draft), seen.sequence)

    news.update(change)
    news.clean()


def publish_model(run: Run, trained: "Trained", language: "LanguageModel") -> NewsManifest:
    """The new desk inherits the old one's events, and then, in the swap itself, those that came meanwhile."""
    from core.news.updates import for_model

    news, desk = open_news(run.catalogue.name), trained.desk
    weights = saving("model.safetensors", desk.model.to_bytes())
    tuned = saving("language.safetensors", trained.tuned_weights) if trained.tuned_weights else None

    @cache
    def carried_over(bundle: Artifact) -> Callable[[Draft], Artifact]:
        return bundled([for_model(update, desk.model, language) for update in news.updates([bundle])])

    def change(manifest: NewsManifest, draft: Draft) -> NewsManifest:
        if (meanwhile := manifest.since(seen)) is None:
            return manifest
        model = TrainedModel(
            weights=weights(draft),
            tuned_language=tuned(draft) if tuned else None,
            job=run.id,
            report=trained.report.model_dump(mode="json"),
        )
        updates = tuple(carried_over(bundle)(draft) for bundle in meanwhile)
        return manifest.but(model=model, snapshot=snapshot(draft), snapshot_at=seen.sequence, updates=updates)

    while not trained_by(run, manifest := news.read()):
        seen, earlier = editions().refresh(run.catalogue.name)
        desk.inherit(earlier, language, run.progress)
        run.progress(_PUBLISHING, 0, 1)
        snapshot = saving(_DESK, desk.to_bytes())
        news.update(change)
    return manifest


def trained_by(run: Run, manifest: NewsManifest) -> bool:
    return manifest.model is not None and manifest.model.job == run.id


def look_after_news(catalogue: Catalogue) -> None:
    """Delete what nothing refers to, and restore any damaged copy from its twin."""
    news = open_news(catalogue.name)

    def check(manifest: NewsManifest) -> None:
        for artifact in artifacts_in(manifest):
            news.artifacts.check(artifact)

    drop_abandoned_logs(news)
    if not _is_publishing(news):
        news.clean()
    news.view(check)
    news.store.delete(news.damage_key)


def _is_publishing(news: NewsArchive) -> bool:
    """A snapshot or a clean-up would then make the training start its swap again."""
    jobs = news.catalogue.jobs.of_kind("train_news")
    return any(job.progress and job.progress.stage == _PUBLISHING and not job.unattended for job in jobs)
