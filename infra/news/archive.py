"""One catalogue's news in the store, read as the values that `core.news` works on."""

import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING

import numpy as np

from core.errors import NotFound
from core.packing import pack, unpack
from infra.catalogue.catalogue import Catalogue, open_catalogue
from infra.news.manifest import NewsManifest
from infra.once import Once
from infra.store.artifacts import Artifact
from infra.store.versioned import Draft, Versioned

if TYPE_CHECKING:
    from core.news.desk import Desk
    from core.news.model import NewsModel
    from core.news.titles import LanguageModel

_BUNDLE = "news updates"


class NewsArchive(Versioned[NewsManifest]):
    """None of it can be computed again, so every artifact is stored twice."""

    def __init__(self, catalogue: Catalogue) -> None:
        super().__init__(catalogue.store, f"{catalogue.prefix}news/", NewsManifest)
        self.catalogue = catalogue
        self._reading_titles = threading.Lock()

    def untrained(self) -> NotFound:
        name = self.catalogue.name
        return NotFound(
            f"catalogue {name!r} has no news model yet; train one with `makeready news train DIR`"
        )

    def model(self, manifest: NewsManifest) -> "NewsModel":
        from core.news.model import NewsModel

        if manifest.model is None:
            raise self.untrained()
        return self.load(manifest.model.weights, NewsModel.from_bytes)

    def desk(self, manifest: NewsManifest) -> "Desk":
        from core.news.desk import Desk

        if manifest.snapshot is None:
            desk = Desk.untrained()
        else:
            model = self.model(manifest) if manifest.model else Desk.untrained().model
            desk = Desk.from_bytes(model, self.artifacts.get(manifest.snapshot))
        desk.apply(*self.updates(manifest.after_snapshot))
        return desk

    def own_language(self, manifest: NewsManifest) -> "LanguageModel":
        from infra.news.pretrained import load_text_model

        tuned = manifest.model.tuned_language if manifest.model else None
        return load_text_model(self.model(manifest).text_model, self.artifacts.get(tuned) if tuned else None)

    @contextmanager
    def language(self, manifest: NewsManifest) -> Iterator["LanguageModel"]:
        """Loaded on first use, and lent to one thread at a time, as its tokenizer demands."""
        assert manifest.model
        with self._reading_titles:
            yield self.derived(manifest.model.weights, "language", lambda: self.own_language(manifest))

    def updates(self, bundles: Iterable[Artifact]) -> Iterator[bytes]:
        for bundle in bundles:
            arrays = unpack(_BUNDLE, self.artifacts.get(bundle))[1]
            yield from (arrays[str(place)].tobytes() for place in range(len(arrays)))


def bundled(updates: Sequence[bytes]) -> Callable[[Draft], Artifact]:
    arrays = {str(place): np.frombuffer(update, np.uint8) for place, update in enumerate(updates)}
    return saving("updates.safetensors", pack(_BUNDLE, {}, arrays))


def saving(name: str, data: bytes) -> Callable[[Draft], Artifact]:
    """Hashed once for all attempts: a slow one would lose every race against a stream of events."""
    by_epoch: dict[int, Artifact] = {}

    def save(draft: Draft) -> Artifact:
        if draft.epoch not in by_epoch:
            by_epoch[draft.epoch] = draft.save(name, data, copied=True)
        return by_epoch[draft.epoch]

    return save


def open_news(name: str) -> NewsArchive:
    return _opened(open_catalogue(name))


_opened = Once(NewsArchive)
