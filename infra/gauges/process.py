"""What one process can reach, and what it answers from."""

import time
from collections.abc import Iterator
from typing import get_args

from infra.catalogue.serving import shelves
from infra.gauges.readings import Gauge, Reading
from infra.news.serving import editions
from infra.queue.sending import backlog
from infra.queue.task import Queue
from infra.store.opening import store

ROLE = Gauge("makeready_role", "Always 1; its label says what this process is")
STORE_UP = Gauge("makeready_store_up", "Whether the store answers this process")
BROKER_UP = Gauge("makeready_broker_up", "Whether Redis answers this process")
DEPTH = Gauge("makeready_queue_depth", "Messages that wait for a worker")
SERVED = Gauge("makeready_served_version", "The version that this process answers from")
SERVED_AGE = Gauge("makeready_served_age_seconds", "Time since that version was published")
UNCONFIRMED = Gauge(
    "makeready_served_unconfirmed_seconds", "Time since the store last confirmed that version as current"
)
NEWS_SERVED = Gauge("makeready_news_served_version", "The generation of the news that it answers from")
NEWS_UNCONFIRMED = Gauge("makeready_news_unconfirmed_seconds", "Time since the store last confirmed that")


def reach_store() -> list[Reading]:
    store().get("probes/scrape")  # "no such key" is an answer too
    return []


def queue_depths() -> Iterator[Reading]:
    """Of every queue, because a dead worker cannot report its own."""
    for queue in get_args(Queue):
        yield DEPTH.reads(backlog(queue), queue=queue)


def versions_served() -> Iterator[Reading]:
    now = time.time()
    for name, held in shelves().held.copy().items():
        if published := held.manifest.published:
            yield SERVED.reads(published.version, catalogue=name)
            yield SERVED_AGE.reads(now - published.at, catalogue=name)
            yield UNCONFIRMED.reads(now - held.checked_at, catalogue=name)
    for name, news in editions().held.copy().items():
        yield NEWS_SERVED.reads(news.manifest.generation, catalogue=name)
        yield NEWS_UNCONFIRMED.reads(now - news.checked_at, catalogue=name)
