"""Writes a small store with something of every kind in it: `python -m tests.stores.write`.

Run it once for each new store format and commit the archive. Those of earlier formats are never rewritten.
"""

import json
import os
import shutil
import tarfile
import time
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest

from core.usage.use import Use
from infra.catalogue.catalogue import open_catalogue
from infra.catalogue.loose_uses import keep_use
from infra.queue.chore import Nothing
from infra.store.opening import store
from infra.store.versioned import FORMAT
from tasks.models import Train, train
from tasks.news.events import RecordImpressions, record_impressions
from tasks.news.recommend import recommend_news
from tasks.night import start_night
from tasks.settings import store_settings
from tasks.templates import RetireTemplates, retire_templates
from tasks.upkeep import tidy_up
from tests.support import news
from tests.support.catalogues import add, ask, brief, exported, ids, sample, start_with_a_poor_model
from tests.support.editors import simulate_editors

WEEKLY = "Hebdo d'été"
REQUESTS = [
    {"n": 12, "max_per_cluster": 1},
    {"method": "popular", "section": "sport"},
    {"article": {"body_chars": 1200}},
    {"editor": "editor-name-0"},
    {"catalogue": WEEKLY},
]


def observed():
    """What a later version must find unchanged."""
    stories = recommend_news(recommend_news.argument.parse({"history": [], "n": 5}))["stories"]
    return {
        "export": {name: exported(name) for name in ("default", WEEKLY)},
        "lists": [ids(ask(**request)) for request in REQUESTS],
        "news": [[story["id"], story["title"]] for story in stories],
    }


def fill(patch, scratch):
    add([brief("007", usage=3, sections=["région"])], WEEKLY)
    start_with_a_poor_model(patch, scratch)
    simulate_editors(habit=3)
    catalogue = open_catalogue("default")
    store_settings(catalogue, {"half_life_days": 90, "fit.typography.gutter": 5})
    assert train.run(Train(steps=30))["editors"]["used"]
    start_night(Nothing())
    add([brief("added later", usage=40)])
    retire_templates(RetireTemplates(ids=[sample(1)[0]["id"]]))
    keep_use(catalogue, Use(event_id="not counted yet", template="added later", at=time.time()))
    tidy_up(catalogue)

    news.publish(news.write_tiny_bert(Path("bert")))
    shown = news.logs()[0].story_ids[:3]
    record_impressions(
        RecordImpressions.parse({"impressions": [{"id": "i", "shown": shown, "at": "2025-03-06T07:00"}]})
    )
    assert store().scan("catalogues/default/news/")


def anonymous(member):
    return member.replace(uid=0, gid=0, uname="", gname="", deep=False)


if __name__ == "__main__":
    archive = Path(__file__).parent.absolute() / f"format-{FORMAT}.tar.xz"
    with TemporaryDirectory() as scratch, pytest.MonkeyPatch.context() as patch, archive.open("xb") as file:
        patch.chdir(scratch)
        os.environ.update(MAKEREADY_STORE="store", MAKEREADY_BROKER_URL="")
        fill(patch, Path(scratch))
        Path("observed.json").write_text(json.dumps(observed()))
        shutil.rmtree("bert")
        with tarfile.open(fileobj=file, mode="w:xz") as tar:
            for name in ("store", "observed.json"):
                tar.add(name, filter=anonymous)
