"""Click logs on their way to a job. Workers do not share the caller's disk, so these go through the store."""

import hashlib
import os
import time
from pathlib import Path

from core.errors import NotFound
from core.formats.mind import BEHAVIORS, NEWS, read_mind, read_mind_files
from core.news.log import DAY, ClickLog
from infra.news.archive import NewsArchive
from infra.settings import settings
from infra.store.scratch import Scratch, scratch_files

_VOUCHED = "text-model.txt"


def store_log(news: NewsArchive, stories: bytes, behaviors: bytes, *, vouch_for: str | None = None) -> str:
    """Returns its id. Whoever can write to the store may vouch for any text model to train it with."""
    files = {NEWS: stories, BEHAVIORS: behaviors} | ({_VOUCHED: os.fsencode(vouch_for)} if vouch_for else {})
    id = hashlib.sha256(b"".join(hashlib.sha256(data).digest() for data in files.values())).hexdigest()[:32]
    for name, data in files.items():
        _folder(news, id).put(name, data)
    return id


def read_log(news: NewsArchive, id: str) -> ClickLog:
    stories, behaviors = (_folder(news, id).get(name) for name in (NEWS, BEHAVIORS))
    if stories is None or behaviors is None:
        raise NotFound(
            f"log: {id} is not in the store, which keeps a log for one job or one day; send it again"
        )
    return parse_log(stories, behaviors)


def parse_log(stories: bytes, behaviors: bytes) -> ClickLog:
    return read_mind(stories, behaviors, settings().timezone)


def log_from_folder(folder: Path) -> ClickLog:
    return parse_log(*read_mind_files(folder))


def vouched_for(news: NewsArchive, id: str) -> str | None:
    name = _folder(news, id).get(_VOUCHED)
    return os.fsdecode(name) if name else None


def drop_log(news: NewsArchive, id: str, *, done_with: str) -> None:
    if id not in _in_use(news, done_with):
        _folder(news, id).clear()


def drop_abandoned_logs(news: NewsArchive) -> None:
    files = scratch_files(news.store, news.prefix)
    in_use = _in_use(news) if files else set()
    for file, log in files.items():
        if file.modified < time.time() - DAY and log not in in_use:
            news.store.delete(file.key)


def _in_use(news: NewsArchive, except_by: str | None = None) -> set[str | None]:
    return {job.options.get("log") for job in news.catalogue.jobs.all() if job.open and job.id != except_by}


def _folder(news: NewsArchive, id: str) -> Scratch:
    return Scratch(news.store, news.prefix, id)
