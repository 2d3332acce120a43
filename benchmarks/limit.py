"""A catalogue at the limit of 20,000 templates. It takes minutes, so it runs only when named."""

from collections.abc import Iterator

from benchmarks.commands import import_and_recommend
from benchmarks.figures import Figure
from core.catalogue.settings import MAX_TEMPLATES


def run() -> Iterator[Figure]:
    yield from import_and_recommend(MAX_TEMPLATES - 1)
