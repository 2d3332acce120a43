"""The desks that this process answers from. Updates go to a copy, which is then swapped in whole."""

from typing import TYPE_CHECKING, NamedTuple

from infra.catalogue.catalogue import all_catalogues
from infra.news.archive import open_news
from infra.news.manifest import NewsManifest
from infra.once import Once
from infra.settings import settings
from infra.store.follower import Follower

if TYPE_CHECKING:
    from core.news.desk import Desk


class Edition(NamedTuple):
    manifest: NewsManifest
    desk: "Desk"


def editions() -> Follower[NewsManifest, Edition]:
    return _editions(settings().store)


def follow_editions() -> None:
    """For a worker: load every catalogue's news now, and keep each current in the background."""
    editions().follow(lambda: [catalogue.name for catalogue in all_catalogues()])


@Once
def _editions(store: str) -> Follower[NewsManifest, Edition]:
    def load(name: str, manifest: NewsManifest) -> Edition:
        news, held = open_news(name), follower.held.get(name)
        if held and (missed := manifest.since(held.manifest)) is not None:
            desk = held.value.desk.after(news.updates(missed)) if missed else held.value.desk
        else:
            desk = news.desk(manifest)
        if manifest.model:
            desk.prepare()
        return Edition(manifest, desk)

    follower = Follower(open_news, load)
    return follower
