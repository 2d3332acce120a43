import re
import socket
import threading
import time
from pathlib import Path

import pytest

from core.errors import InvalidInput, MakereadyError
from core.gmn.quality import Quality
from core.samples.templates import generate_templates
from core.usage.use import Use
from infra.catalogue.catalogue import open_catalogue
from infra.catalogue.loose_uses import keep_use
from infra.catalogue.serving import shelves
from infra.metrics import exposition, observe_task, serve_metrics
from infra.news.archive import open_news
from infra.news.serving import editions
from infra.queue.app import broker
from infra.queue.chore import Nothing
from infra.store.opening import store
from tasks.night import start_night
from tasks.templates import AddTemplates, add_templates
from tests.support.promtool import promtool
from tests.support.service import eventually
from tests.support.watching import Scraped, frozen

ROOT = Path(__file__).parents[2]


def scrape(role="catalogue"):
    return Scraped(exposition(role)[0])


def stock(name="default"):
    templates = [
        t.model_dump(mode="json", by_alias=True, exclude_none=True) for t in generate_templates(6, seed=0)
    ]
    add_templates(AddTemplates(catalogue=name, templates=templates))
    shelves().get(name)
    return open_catalogue(name)


def end_job(catalogue, kind, error):
    job = catalogue.jobs.claim(catalogue.jobs.want(kind, kind, {}), "me", 60)
    catalogue.jobs.as_holder(job, "me", lambda job: job.ended(error.reply()))


@pytest.fixture
def eventful(redis_server, configure):
    catalogue = stock()
    start_night(Nothing())
    quality = Quality(wide=0.97, close=None)
    catalogue.update(lambda manifest, _: manifest.but(space=manifest.space.but(quality=quality)))
    keep_use(catalogue, Use.parse({"event_id": "e", "template": "t"}))
    end_job(catalogue, "recluster", MakereadyError("gave up"))
    end_job(catalogue, "rollback", InvalidInput("there is no earlier model"))
    catalogue.jobs.want("train", "t", {})
    open_news("default").update(lambda manifest, _: manifest.having_applied("a request"))
    editions().get("default")
    observe_task("makeready.probe", 0.001, "failed")
    configure(**redis_server.environment)
    broker().flushall()
    broker().lpush("gpu", "a", "b")
    yield catalogue
    broker().flushall()


def test_the_gauges_say_what_the_store_and_redis_hold(eventful):
    shelves().refresh("default")
    scraped = scrape()
    assert (
        scraped("makeready_served_version")
        == scraped("makeready_published_version")
        == eventful.read().version
    )
    assert 0 < scraped("makeready_served_unconfirmed_seconds") < scraped("makeready_served_age_seconds") < 120
    assert scraped("makeready_night_success_timestamp_seconds") == eventful.jobs.latest()["night"].finished_at
    expected = {
        "templates": 6,
        "templates_waiting": 0,
        "uses_uncounted": 1,
        "model_accuracy": 0.97,
        "damaged": 0,
    }
    assert {name: scraped(f"makeready_{name}", catalogue="default") for name in expected} == expected
    assert [scraped("makeready_job_failed", kind=kind) for kind in ("recluster", "rollback", "night")] == [
        1,
        0,
        0,
    ]
    assert scraped("makeready_news_served_version", catalogue="default") == 1
    assert scraped("makeready_job_open_seconds", kind="train") > 0
    assert [scraped("makeready_queue_depth", queue=queue) for queue in ("gpu", "recommend")] == [2, 0]
    assert scrape("recommend")("makeready_templates") is None  # it has no time to list the store


def test_every_metric_that_is_alerted_on_drawn_or_documented_is_exposed(eventful):
    exposed = {sample.name for sample in scrape().samples if sample.name.startswith("makeready_")}
    for file in ("infra/deploy/prometheus/alerts.yml", "infra/deploy/grafana/makeready.json"):
        assert set() < set(re.findall(r"makeready_\w+", (ROOT / file).read_text())) <= exposed
    documented = set(re.findall(r"makeready_\w+", (ROOT / "docs/operations.md").read_text()))
    assert documented == {re.sub("_(bucket|count|sum)$", "", name) for name in exposed}


def test_the_metrics_follow_the_conventions_of_prometheus(eventful):
    promtool("check", "metrics", input=exposition("catalogue")[0])


def test_one_damaged_catalogue_hides_no_other():
    stock("L'Écho")
    store().put("catalogues/broken/manifest.json", b"{")
    store().put(open_news("sport").damage_key, b"its snapshot")
    scraped = scrape()
    assert [scraped("makeready_damaged", catalogue=name) for name in ("broken", "sport", "L'Écho")] == [
        1,
        1,
        0,
    ]
    assert scraped("makeready_templates", catalogue="L'Écho") == 6
    assert scraped("makeready_broker_up") is None


def test_a_frozen_store_reads_as_down_and_holds_up_no_scrape(on_s3, minio):
    stock()
    assert scrape()("makeready_store_up") == 1
    with frozen(minio.process):
        started = time.monotonic()
        first, second = scrape(), scrape()
        assert time.monotonic() - started < 9  # one read of the store would take 20 s
        assert sum(thread.name == "gauges" for thread in threading.enumerate()) == 2
    assert (second("makeready_store_up"), second("makeready_served_version")) == (0, 1)
    assert second("makeready_served_unconfirmed_seconds") > first("makeready_served_unconfirmed_seconds")
    eventually(lambda: scrape()("makeready_store_up"))


def test_a_port_that_was_asked_for_is_not_swapped_for_another():
    with socket.create_server(("127.0.0.1", 0)) as taken, pytest.raises(InvalidInput, match="in use"):
        serve_metrics("recommend", "127.0.0.1", taken.getsockname()[1])
