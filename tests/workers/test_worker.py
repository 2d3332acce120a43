"""Real workers: their health, metrics and logs."""

import signal
import socket
import subprocess
import sys
import time

import psutil
import pytest

from core.errors import Unavailable
from infra.queue.app import broker
from tests.support.service import eventually
from tests.support.watching import Scraped, fetch, frozen, logged, metrics_port, one_worker
from workers.health import check

STORY = "The mayor will resign on Friday"
# A worker like any other, on another host, with two threads and a task that holds one.
ELSEWHERE = """
import socket, time
from core.values import Value
from infra.queue.lease import shutting_down
from infra.queue.task import task
from workers.roles import WorkerRole
from workers.worker import run_worker

socket.gethostname = lambda: "elsewhere"
task("makeready.hold", "gpu", Value)(lambda _: {"held": shutting_down.wait()})
task("makeready.change", "gpu", Value)(lambda _: {"version": 7, "title": "The mayor will resign on Friday"})
run_worker(WorkerRole("gpu", 2, True, 1 << 20, lambda: None))
"""


@pytest.fixture(scope="module")
def running(tmp_path_factory):
    with one_worker(tmp_path_factory.mktemp("workers")) as service:
        yield service


@pytest.fixture(autouse=True)
def _pointed_at_it(running, configure):
    configure(**running.redis.environment)


@pytest.fixture
def elsewhere(running, tmp_path):
    with (tmp_path / "log").open("wb") as output:
        worker = subprocess.Popen(
            [sys.executable, "-P", "-c", ELSEWHERE], env=running.environment, stdout=output, stderr=output
        )
    worker.log = tmp_path / "log"
    running.processes.append(worker)
    eventually(lambda: '"ready"' in worker.log.read_text())
    yield worker
    worker.kill()
    worker.wait()
    broker().delete("gpu", "unacked-gpu", "unacked-gpu-index")


def is_consumed(queue, seconds=1.5, host=None):
    try:
        return check(queue, seconds, host)
    except Unavailable:
        return False


def test_health_names_the_role_that_has_no_worker_and_leaves_nothing_behind(cli):
    assert cli("health", "recommend", "--local", "--timeout", 30).out.startswith("recommend: ok")
    report = cli("health", "--timeout", 1, code=1).out
    assert "catalogue: FAILING, no worker took a message within 1 s" in report
    assert broker().llen("catalogue") == 0
    assert "the roles are recommend, catalogue" in cli("health", "recomend", code=2).err


def test_a_frozen_worker_is_unhealthy_until_it_thaws(running):
    with frozen(running.worker):
        assert not is_consumed("recommend", 1)
    assert is_consumed("recommend", 30)


def test_a_worker_with_every_thread_busy_is_healthy_only_while_it_would_take_more(running, elsewhere):
    assert is_consumed("gpu", 30) == "consumed on elsewhere"
    assert not is_consumed("gpu", 0.5, socket.gethostname())
    for _ in range(5):
        running.send("hold", {}, queue="gpu", ignore_result=True)
    eventually(lambda: is_consumed("gpu", host="elsewhere") == "every thread is busy on elsewhere")
    assert broker().llen("gpu") == 3

    with frozen(elsewhere):
        assert not is_consumed("gpu")
    assert running.client.control.cancel_consumer("gpu", reply=True, limit=2, timeout=30)
    assert not is_consumed("gpu")


def test_changes_are_logged_with_their_ids_and_ctrl_c_is_a_clean_stop(running, elsewhere):
    running.call("change", {}, queue="gpu", task_id="the-change")
    running.call("change", {"colour": STORY}, queue="gpu", task_id="the-mistake")
    assert is_consumed("gpu", 30)
    elsewhere.send_signal(signal.SIGINT)
    assert elsewhere.wait(30) == 0

    lines = {line["task_id"]: line for line in logged(elsewhere.log) if "task_id" in line}
    assert lines.keys() == {"the-change", "the-mistake"}
    assert lines["the-change"]["reply"] == {"version": 7}
    assert lines["the-mistake"]["error"] == "invalid_request"
    assert logged(elsewhere.log)[-1]["event"] == "stopped"
    assert STORY not in elsewhere.log.read_text()


def test_requests_are_counted_but_not_logged(running):
    before = logged(running.worker.log)
    assert "templates" in running.call("recommend", {})
    assert "error" in running.call("recommend", {"n": 0})
    scraped = Scraped(fetch(metrics_port(running.worker), "/metrics"))
    assert scraped("makeready_task_seconds_count", task="makeready.recommend") == 2
    assert scraped("makeready_task_errors_total", task="makeready.recommend", code="invalid_request") == 1
    assert scraped("makeready_role", role="recommend") == scraped("makeready_broker_up") == 1
    assert logged(running.worker.log) == before


def test_a_misdirected_story_stays_out_of_the_log(running):
    running.send("recomend", {"ninjs": {"headline": STORY}}, queue="recommend", ignore_result=True)
    eventually(lambda: "makeready.recomend" in running.worker.log.read_text())
    assert STORY not in running.worker.log.read_text()


def test_a_second_worker_finds_a_port_of_its_own_on_loopback(running):
    [second] = running.workers("recommend")
    assert metrics_port(second) != metrics_port(running.worker)
    listening = [c.laddr for c in psutil.Process(second.pid).net_connections() if c.status == "LISTEN"]
    assert listening == [("127.0.0.1", metrics_port(second))]
    with frozen(second):  # it swallows a probe, which must not count against the other
        assert is_consumed("recommend", 30)
    second.terminate()
    assert second.wait(30) == 0


def test_a_frozen_redis_fails_the_check_and_not_the_scrape(running, cli):
    with frozen(running.redis.process):
        started = time.monotonic()
        assert "Redis cannot be reached" in cli("health", code=1).out
        scraped = Scraped(fetch(metrics_port(running.worker), "/metrics"))
        assert time.monotonic() - started < 15
    assert (scraped("makeready_broker_up"), scraped("makeready_store_up")) == (0, 1)
    assert is_consumed("recommend", 60)


def test_the_worker_outlives_redis_and_logs_no_password(running, cli):
    running.redis.stop()
    try:
        assert "Redis cannot be reached" in cli("health", "recommend", code=1).out
        eventually(lambda: any("cannot be reached" in line["event"] for line in logged(running.worker.log)))
    finally:
        running.redis.start()
    assert is_consumed("recommend", 60)
    assert running.redis.secret not in running.worker.log.read_text()


def test_a_worker_that_answers_pings_but_takes_no_messages_is_unhealthy(running):
    """Last, because Celery does not undo this for good."""
    assert is_consumed("recommend", 30)
    with running.client.connection_for_write() as fresh:
        once = {"connection": fresh, "limit": 1, "timeout": 30}
        assert running.client.control.cancel_consumer("recommend", reply=True, **once)
        assert running.client.control.ping(**once)
    assert not is_consumed("recommend", 1)
