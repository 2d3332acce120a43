"""The versions that this process answers from."""

from core.recommend.shelf import Shelf
from infra.catalogue.catalogue import all_catalogues, open_catalogue
from infra.catalogue.manifest import CatalogueManifest
from infra.catalogue.shelf import load_shelf
from infra.once import Once
from infra.queue.sending import has_workers
from infra.settings import settings
from infra.store.follower import Follower


def shelves() -> Follower[CatalogueManifest, Shelf]:
    return _shelves(settings().store)


def follow_shelves() -> None:
    """For a server: load every catalogue now, and keep each current in the background."""
    shelves().follow(lambda: [catalogue.name for catalogue in all_catalogues()])
    if has_workers():
        from infra.queue.announcing import listen  # Celery is slow to import

        listen(shelves().refresh)


def hurry_servers(catalogue: str) -> None:
    if has_workers():
        from infra.queue.announcing import announce

        announce(catalogue)


@Once
def _shelves(store: str) -> Follower[CatalogueManifest, Shelf]:
    return Follower(open_catalogue, lambda name, manifest: load_shelf(open_catalogue(name), manifest))
