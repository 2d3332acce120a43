"""New stories and impressions as small pieces of bytes, to be stored and then applied to a desk."""

import hashlib
from collections.abc import Sequence
from datetime import datetime

import numpy as np

from core.errors import InvalidInput, TooLarge
from core.news.model import NewsModel
from core.news.titles import LanguageModel
from core.news.values import Impression, Story
from core.taste.packing import pack

KIND = "news update"
MAX_EVENTS = 20_000
_CLOCK_SKEW = 600.0


def stories_update(
    stories: Sequence[Story], model: NewsModel, language: LanguageModel, received: datetime
) -> bytes:
    """Encode the titles. The update belongs to this model, and no other will take it."""
    _check_size(stories, "stories")
    facts = {
        "model": model.fingerprint,
        "ids": [story.id for story in stories],
        "titles": [story.title for story in stories],
        "dated": [story.published is not None for story in stories],
    }
    published = np.array([(story.published or received).timestamp() for story in stories])
    vectors = model.story_vectors([story.title for story in stories], language)
    return pack(KIND, facts, {"vectors": vectors, "published": published})


def impressions_update(impressions: Sequence[Impression], received: datetime) -> bytes:
    """The update suits any model."""
    _check_size(impressions, "impressions")
    events = []
    for number, impression in enumerate(impressions):
        at = impression.at or received
        # The latest impression sets the desk's clock, so one from next year would age every story.
        if at.timestamp() > received.timestamp() + _CLOCK_SKEW:
            raise InvalidInput(
                f"impressions.{number}.at: {at.isoformat()} is in the future (a time with no offset is UTC)"
            )
        key = int.from_bytes(hashlib.blake2b(impression.id.encode(), digest_size=8).digest(), signed=True)
        events.append((key, at.timestamp(), list(dict.fromkeys(impression.shown)), impression.clicked))
    return pack(KIND, {"impressions": events}, {})


def _check_size(events: Sequence[object], name: str) -> None:
    if len(events) > MAX_EVENTS:
        raise TooLarge(f"{name}: at most {MAX_EVENTS:,} at a time")
