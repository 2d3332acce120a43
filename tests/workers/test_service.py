"""Workers on a real Redis and MinIO, called with nothing but stock Celery."""

import json
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
import redis

from core.errors import Unavailable
from infra.store.opening import store
from tests.support.catalogues import add, assert_served_whole, brief, exported, ids, jsonl, manifest, sample
from tests.support.faults import Caller
from tests.support.service import eventually


def test_real_layouts_through_minio_and_a_worker(service, real_layouts, cli):
    service.workers("recommend", "catalogue")
    cli("import", real_layouts)
    reply = service.call("recommend", {})
    assert (reply["admissible"], len(set(ids(reply)))) == (281, 5)
    assert reply == cli("recommend", "--json").json


def test_a_day_of_events(service, cli, tmp_path):
    service.workers("recommend", "catalogue")
    service.start("beat")
    service.start("beat")

    def served(**request):
        return {t["id"]: t["usage"] for t in service.call("recommend", {"n": 999, **request})["templates"]}

    assert service.call("add_templates", {"templates": sample(60)})["added"] == 60
    with Caller(service):
        burst = [service.send("add_templates", {"templates": [template]}) for template in sample(60, 90)]
        assert len({reply["version"] for reply in service.gather(burst)}) < 10
        store().put("inbox/drop.jsonl", jsonl([brief("dropped")]).encode())
        eventually(lambda: "dropped" in served())

        use = {"event_id": "e1", "template": "dropped", "editor": "e12", "at": time.time()}
        assert service.call("record_use", use) == service.call("record_use", use) == {"recorded": "e1"}
        eventually(lambda: served()["dropped"] == 1)
        service.call("record_use", use)
        service.call("record_use", use | {"event_id": "e2"})
        eventually(lambda: not store().scan("catalogues/default/uses/") and served()["dropped"] == 2)

        twice = {"task_id": "delivered-twice"}
        service.call("add_templates", {"templates": [brief("withdrawn", 140)]}, **twice)
        assert service.call("retire_templates", {"ids": ["withdrawn"]})["retired"] == 1
        service.send("add_templates", {"templates": [brief("withdrawn", 140)]}, **twice)
        assert "withdrawn" not in served()  # the reply waited for the recommend worker to switch
        assert service.call("recluster", {})["clusters"] == cli("recluster", "--json").json["clusters"]

    request = {
        "method": "spread",
        "keep": 0.5,
        "max_per_cluster": 1,
        "require": {"title": True},
        "ninjs": {"uri": "urn:x", "headline": "Flood", "body_text": "Rain " * 250},
        "slot": {"max_width": 190},
        "section": "sport",
        "exclude": ["17"],
        "beside": ["dropped"],
        "editor": "e12",
    }
    (tmp_path / "request.json").write_text(json.dumps(request))
    eventually(
        lambda: (
            service.call("recommend", request) == cli("recommend", tmp_path / "request.json", "--json").json
        )
    )
    assert exported()["withdrawn"]["retired"]
    assert_served_whole(set(exported()) - {"withdrawn"})


def test_a_malformed_request_gets_an_error_and_harms_no_worker(service):
    add([brief("a")])
    (worker,) = service.workers("recommend")
    for argument, code in [
        ("five please", "invalid_request"),
        (None, "invalid_request"),
        ({"n": float("nan")}, "invalid_request"),
        ({"__type__": "unheard of", "__value__": 1}, "invalid_request"),
        ({"section": "\ud800", "\ud800": 1}, "invalid_request"),
        ({"ninjs": {"bodies": 5}}, "invalid_request"),
        ({"exclude": ["x" * 100] * 30_000}, "too_large"),
    ]:
        assert service.call("recommend", argument)["error"]["code"] == code
    for args, kwargs in (([{}, {}], {}), ([], {"n": 5})):
        sent = service.client.send_task("makeready.recommend", args, kwargs, queue="recommend")
        assert "one JSON object" in sent.get(timeout=60)["error"]["message"]
    with redis.Redis.from_url(service.environment["MAKEREADY_BROKER_URL"]) as raw:
        raw.lpush("recommend", "not a message", "{}")

    assert ids(service.call("recommend", {})) == ["a"]
    assert worker.poll() is None
    if (maps := Path(f"/proc/{worker.pid}/maps")).exists():
        assert "torch" not in maps.read_text()


def test_celerys_own_options_hold_for_requests(service):
    add([brief("a")])
    stale = service.send("recommend", {}, expires=0.01)
    service.workers("recommend")
    assert (
        ids(service.call("recommend", {}, expires=60))
        == ids(service.call("recommend", {}, countdown=0.1))
        == ["a"]
    )
    assert stale.state == "REVOKED"
    request = service.client.signature("makeready.recommend", [{}], queue="recommend", immutable=True)
    assert ids((request | request.clone()).apply_async().get(timeout=60)) == ["a"]


def test_eight_writers_at_once(service, tmp_path):
    add(sample(20))
    service.workers("recommend", "catalogue", "catalogue")

    def write(writer):
        (path := tmp_path / f"{writer}.jsonl").write_text(jsonl(sample(20 + 3 * writer, 23 + 3 * writer)))
        service.run("import", path)

    uses = [{"event_id": event % 40, "template": "busy"} for event in range(80)]
    with Caller(service), ThreadPoolExecutor(8) as writers:
        imports = [writers.submit(write, writer) for writer in range(8)]
        sent = [service.send("record_use", use) for use in uses]
        sent += [service.send("add_templates", {"templates": [t]}) for t in [brief("busy"), *sample(44, 60)]]
        assert all("error" not in reply for reply in service.gather(sent))
        for done in imports:
            done.result()
        eventually(lambda: not manifest().unpublished)
    assert exported()["busy"]["usage"] == 40
    assert_served_whole(["busy", *(template["id"] for template in sample(60))])


@pytest.mark.usefixtures("service")
def test_with_no_worker_a_change_is_published_here_and_a_job_says_so(cli, tmp_path, monkeypatch):
    monkeypatch.setattr("tasks.waiting.STALL_SECONDS", 0)
    monkeypatch.setattr("tasks.derive.rows.PAIRS_AT_ONCE", 10)
    monkeypatch.setattr("infra.queue.waiting.REMIND_SECONDS", 0)
    monkeypatch.setattr("infra.queue.waiting.ABSENCE_SECONDS", 0)
    (tmp_path / "t.jsonl").write_text(jsonl(sample(10)))
    cli("import", tmp_path / "t.jsonl")
    assert_served_whole(template["id"] for template in sample(10))
    error = cli("train", "--json", code=1).json["error"]
    assert (error["code"], error["message"].partition(".")[0]) == (
        Unavailable.code,
        "no gpu worker is running",
    )
