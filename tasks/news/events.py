"""New stories and impressions. Those that arrive together become one write, made before the reply."""

import logging
from dataclasses import dataclass, field
from datetime import UTC, datetime
from functools import partial
from typing import Annotated

from pydantic import Field

from core.catalogue.settings import Addressed
from core.errors import MakereadyError
from core.news.values import MAX_EVENTS, Impression, Story
from infra.news.archive import NewsArchive, bundled, open_news
from infra.news.cores import stay_on_one_core
from infra.news.manifest import NewsManifest
from infra.news.serving import editions
from infra.once import Once
from infra.queue.burst import Burst
from infra.queue.task import Reply, task, task_id
from infra.settings import settings
from infra.store.objects import Conflict, until_unopposed
from infra.store.versioned import Draft
from tasks.news.snapshots import snapshot_if_due

log = logging.getLogger(__name__)


class AddStories(Addressed):
    stories: Annotated[tuple[Story, ...], Field(max_length=MAX_EVENTS)]


class RecordImpressions(Addressed):
    impressions: Annotated[tuple[Impression, ...], Field(max_length=MAX_EVENTS)]


@dataclass(frozen=True)
class _Event:
    update: bytes
    encoded_for: NewsManifest | None = None  # stories suit one model only
    id: str | None = field(default_factory=task_id.get)

    def suits(self, manifest: NewsManifest) -> bool:
        return self.encoded_for is None or self.encoded_for.model == manifest.model


def newsroom_time() -> datetime:
    return datetime.now(UTC).astimezone(settings().timezone)


@task("makeready.add_stories", "news", AddStories)
def add_stories(request: AddStories) -> Reply:
    from core.news.desk import Desk
    from core.news.updates import stories_update

    stay_on_one_core()
    news, received = open_news(request.catalogue), newsroom_time()

    def encode(manifest: NewsManifest) -> _Event:
        if manifest.model is None:
            return _Event(stories_update(request.stories, Desk.untrained().model, None, received), manifest)
        with news.language(manifest) as language:
            return _Event(stories_update(request.stories, news.model(manifest), language, received), manifest)

    stored = (
        until_unopposed(lambda: _burst(news).submit(news.view(encode))) if request.stories else news.read()
    )
    return {"stories": len(request.stories), "version": stored.generation}


@task("makeready.record_impressions", "news", RecordImpressions)
def record_impressions(request: RecordImpressions) -> Reply:
    from core.news.desk import LATEST_ARRIVAL
    from core.news.updates import impressions_update

    stay_on_one_core()
    news, received = open_news(request.catalogue), newsroom_time()
    update = impressions_update(request.impressions, received)
    earliest = editions().get(request.catalogue).desk.trends.now - LATEST_ARRIVAL
    too_old = sum(impression.moment(received) < earliest for impression in request.impressions)
    stored = _burst(news).submit(_Event(update)) if request.impressions else news.read()
    return {
        "impressions": len(request.impressions) - too_old,
        "too_old": too_old,
        "version": stored.generation,
    }


@Once
def _burst(news: NewsArchive) -> Burst[_Event, NewsManifest]:
    return Burst(partial(_store, news))


def _store(news: NewsArchive, events: list[_Event]) -> list[NewsManifest | Exception]:
    def change(manifest: NewsManifest, draft: Draft) -> NewsManifest:
        # Delivered again, a story must not undo the correction that followed it.
        new = [event for event in events if event.suits(manifest) and event.id not in manifest.applied]
        if not new:
            return manifest
        manifest = manifest.with_update(bundled([event.update for event in new])(draft))
        return manifest.having_applied(*(event.id for event in new if event.id and event.encoded_for))

    manifest = news.update(change)
    try:  # so that the caller's next request here sees its own event
        snapshot_if_due(news, editions().refresh(news.catalogue.name))
    except MakereadyError as error:
        log.warning("the news of %s is stored, but: %s", news.catalogue.name, error)
    return [manifest if event.suits(manifest) else Conflict() for event in events]
