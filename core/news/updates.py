"""New stories and impressions as small pieces of bytes, to be stored and then applied to a desk."""

import hashlib
from collections.abc import Sequence
from datetime import datetime

import numpy as np

from core.errors import InvalidInput
from core.news.model import NewsModel
from core.news.titles import LanguageModel
from core.news.values import Impression, Story, dated
from core.packing import pack, unpack

KIND = "news update"


def stories_update(
    stories: Sequence[Story], model: NewsModel, language: LanguageModel | None, received: datetime
) -> bytes:
    """Encode the titles; an untrained desk needs no `language`. No other model will take the update."""
    facts = {
        "model": model.fingerprint,
        "ids": [story.id for story in stories],
        "titles": [story.title for story in stories],
        "dated": [story.published is not None for story in stories],
    }
    published = np.array([dated(story.published, received).timestamp() for story in stories])
    if language is None:
        vectors = np.zeros((len(stories), model.config.user.width), np.float32)
    else:
        vectors = model.story_vectors([story.title for story in stories], language)
    return pack(KIND, facts, {"vectors": vectors, "published": published})


def for_model(update: bytes, model: NewsModel, language: LanguageModel) -> bytes:
    """The same events, for the model that has replaced the one they were made for."""
    facts, arrays = unpack(KIND, update)
    if "impressions" in facts:
        return update
    vectors = model.story_vectors(facts["titles"], language)
    return pack(KIND, facts | {"model": model.fingerprint}, arrays | {"vectors": vectors})


def impressions_update(impressions: Sequence[Impression], received: datetime) -> bytes:
    """The update suits any model."""
    events = []
    for number, impression in enumerate(impressions):
        try:
            at = impression.moment(received)
        except InvalidInput as error:
            raise InvalidInput(f"impressions.{number}.{error}") from None
        key = int.from_bytes(hashlib.blake2b(impression.id.encode(), digest_size=8).digest(), signed=True)
        events.append((key, at, list(dict.fromkeys(impression.shown)), impression.clicked))
    return pack(KIND, {"impressions": events}, {})
