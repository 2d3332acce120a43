"""`kill -9` of each role in mid-job, and additions that cut across long work."""

import signal

from core.catalogue.settings import Addressed
from tasks.derive.clusters import recluster as linkage
from tasks.recluster import recluster
from tests.support.catalogues import (
    add,
    assert_served_whole,
    brief,
    exported,
    ids,
    manifest,
    sample,
    start_with_a_poor_model,
)
from tests.support.faults import Caller, job, kill, scratch_files
from tests.support.service import eventually


def test_the_recommend_worker_is_killed(service):
    add(sample(30))
    (worker,) = service.workers("recommend")
    before = service.call("recommend", {})
    backlog = [
        service.send("recommend", {"n": 20, "method": "spread"}, ignore_result=True) for _ in range(200)
    ]
    kill(worker)
    asked_meanwhile = service.send("recommend", {})
    service.workers("recommend")
    assert (len(backlog), asked_meanwhile.get(timeout=60)) == (200, before)


def test_the_catalogue_worker_is_killed_between_storing_and_publishing(service):
    add(sample(30))
    _, worker = service.workers("recommend", "catalogue")
    with Caller(service):
        service.call("record_use", {"event_id": "acknowledged", "template": "late"})
        stored = manifest().index
        sent = service.send("add_templates", {"templates": [brief("late"), *sample(30, 700)]})
        eventually(lambda: manifest().index != stored, every=0.005)
        kill(worker)
        assert manifest().unpublished

        service.workers("catalogue")
        service.start("beat")
        eventually(lambda: service.call("recommend", {})["admissible"] == 701)
        assert sent.get(timeout=90)["waiting"] == 0  # the message comes back by itself, and is answered
    assert exported()["late"]["usage"] == 1
    assert_served_whole(exported())


def test_a_training_survives_its_worker_and_takes_in_a_template_added_meanwhile(
    service, monkeypatch, tmp_path, cli
):
    start_with_a_poor_model(monkeypatch, tmp_path)
    add(sample(120))
    _, _, worker = service.workers("recommend", "catalogue", "gpu")
    service.start("beat")
    with Caller(service):
        sent = service.send("train", {"steps": 150})
        eventually(lambda: scratch_files("checkpoint") and job("train").progress, 200)
        assert "running" in cli("status").out
        kill(worker)
        service.call("add_templates", {"templates": [brief("meanwhile")]})
        eventually(lambda: "meanwhile" in ids(service.call("recommend", {"n": 999})))
        joined = service.send("train", {"steps": 150})

        service.workers("gpu")
        reply = sent.get(timeout=200)
        assert (reply["replaced"], reply["model"], job("train").attempts) == (True, 2, 2)
        assert joined.get(timeout=60) == reply
        assert_served_whole(exported())
        assert service.call("rollback", {})["model"] == 1
    assert_served_whole(exported())


def test_finished_blocks_survive_a_crash_and_two_workers_share_the_rest(service, monkeypatch):
    monkeypatch.setattr("tasks.derive.rows.PAIRS_PER_BLOCK", 20_000)
    (doomed,) = service.workers("gpu")
    assert add(sample(1200))["waiting"] == 1200
    eventually(lambda: scratch_files("block-"), 200, every=0.01)
    kill(doomed)
    finished = scratch_files("block-")
    assert len(finished) < len(manifest().space.plan.ends)

    survivors = service.workers("gpu", "gpu")
    eventually(lambda: len(scratch_files("block-")) == len(manifest().space.plan.ends), 200, every=0.3)
    assert set(finished) <= set(scratch_files("block-"))  # to the moment of writing: not computed again
    service.workers("catalogue")
    eventually(lambda: manifest().published, 120)
    assert_served_whole(exported())
    for worker in survivors:
        worker.send_signal(signal.SIGTERM)
        assert worker.wait(60) == 0


def test_a_template_added_during_a_recluster(service, configure, monkeypatch):
    add(sample(60))
    add(sample(60, 62))
    service.workers("catalogue")
    configure(MAKEREADY_BROKER_URL="")

    def interrupted(*arguments):
        assert service.call("add_templates", {"templates": [brief("meanwhile", 43, 900)]})["waiting"] == 0
        return linkage(*arguments)

    monkeypatch.setattr("tasks.derive.clusters.recluster", interrupted)
    assert recluster.run(Addressed())["reclustered"]
    assert_served_whole(["meanwhile", *(template["id"] for template in sample(62))])
