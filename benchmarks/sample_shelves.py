"""Sample catalogues as the shipped model sees them, and other ways that their usage might have fallen."""

from collections.abc import Iterator

import numpy as np

from core.evaluation.scenarios import dealt
from core.gmn.matcher import Matcher
from core.gmn.shipped import shipped_weights
from core.recommend.shelf import Shelf
from core.samples.templates import sample_catalogue
from core.templates.template import Template
from tests.support.shelves import shelve

PAPERS_COUNT = 452


def sample_shelf(seed: int) -> tuple[Shelf, list[Template]]:
    matcher = Matcher(shipped_weights())
    return shelve(
        sample_catalogue(PAPERS_COUNT, seed), lambda found: matcher.distances(matcher.encode(found))
    )


def usage_draws(shelf: Shelf, count: int) -> Iterator[Shelf]:
    """The same counts, dealt to the templates at random."""
    random = np.random.default_rng(int(shelf.usage.sum()))
    for _ in range(count):
        yield dealt(shelf, random.permutation(len(shelf.ranked)))
