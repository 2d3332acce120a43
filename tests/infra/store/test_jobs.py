import pytest

from core.errors import Unavailable
from infra.store.jobs import JobBoard
from infra.store.opening import store


@pytest.fixture
def board():
    return JobBoard(store(), "paper/")


def test_requests_join_the_open_job_and_find_it_again_when_it_is_done(board):
    job = board.want("train", "first", {})
    assert board.want("train", "second", {}).id == "first"
    board.claim(job, "worker", 60)
    board.as_holder(job, "worker", lambda job: job.ended({"model": 2}))
    assert board.want("train", "second", {}).reply == {"model": 2}
    assert board.want("train", "third", {}).state == "queued"


def test_one_holder_at_a_time(board):
    job = board.want("train", "id", {})
    assert board.claim(job, "silent", 0).holder == "silent"
    assert board.claim(job, "successor", 60).holder == "successor"
    assert board.claim(job, "latecomer", 60).holder == "successor"
    assert board.as_holder(job, "silent", lambda job: job.ended({})).state == "running"


def test_a_job_that_keeps_killing_its_worker_is_given_up(board):
    job = board.want("train", "id", {})
    assert [board.claim(job, "doomed", 0).state for _ in range(4)] == ["running"] * 3 + ["failed"]
    assert "gave up after 3 attempts" in board.latest()["train"].reply["error"]["message"]


def test_other_options_replace_a_waiting_job_but_not_a_running_one(board):
    board.want("train", "short", {"steps": 1})
    job = board.want("train", "long", {"steps": 9})
    assert [job.state for job in board.all()] == ["failed", "queued"]
    board.claim(job, "worker", 60)
    with pytest.raises(Unavailable, match="other options"):
        board.want("train", "another", {})


def test_a_damaged_record_does_not_bar_later_jobs(board):
    store().put("paper/jobs/train.json", b"{")
    assert board.want("train", "id", {}).state == "queued"
