import pytest

from core.usage.use import Use
from infra.catalogue.catalogue import open_catalogue
from infra.queue.chore import Nothing
from infra.store.opening import store
from tasks.models import Rollback, Train, rollback, train
from tasks.upkeep import revive_jobs, tidy_up
from tasks.usage import record_use
from tests.support.catalogues import (
    add,
    assert_served_whole,
    brief,
    exported,
    manifest,
    sample,
    start_with_a_poor_model,
)


def test_a_better_model_takes_over_and_a_rollback_drops_nothing(cli, monkeypatch, tmp_path):
    start_with_a_poor_model(monkeypatch, tmp_path)
    add(sample(120))
    first = exported()
    trained = cli("train", "--steps", 30, "--json").json
    assert (trained["replaced"], trained["model"]) == (True, 2)
    assert_served_whole(first)
    assert cli("status", "--json").json["model"]["quality"] == trained["after"]

    add([brief("later")])
    record_use(Use(event_id="1", template="later"))
    tidy_up(open_catalogue("default"), strips_allowed=0)
    assert [rollback.task.run_as("delivered twice", Rollback())["model"] for _ in range(2)] == [1, 1]
    after = exported()
    assert after.pop("later")["usage"] == 1
    assert after == first  # the clusters too
    assert_served_whole([*first, "later"])

    assert "no earlier model" in cli("rollback", code=2).err
    assert "those that are: 2" in cli("rollback", "--to", 7, code=2).err
    open_catalogue("default").jobs.want("train", "asked before the rollback", {"steps": 30})
    assert cli("rollback", "--to", 2).out == "Model 2 is now in use.\n"
    late = train.task.run_as("asked before the rollback", Train(steps=30))
    assert (late["improved"], late["replaced"], late["model"]) == (True, False, 2)
    assert_served_whole([*first, "later"])


def test_a_model_that_is_no_better_changes_nothing(cli):
    add(sample(120))
    assert cli("train", "--steps", 1).out.endswith("Model 1 stays in use.\n")
    assert (manifest().version, manifest().earlier) == (1, ())
    assert store().scan("catalogues/default/work/") == []


def test_a_training_stopped_by_hand_goes_on_from_its_checkpoint_but_only_when_asked():
    add(sample(120))
    steps = []

    def until_ctrl_c(stage, done, total):
        if store().scan("catalogues/default/work/"):
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        train.run(Train(steps=20), until_ctrl_c)
    revive_jobs(Nothing())
    tidy_up(open_catalogue("default"))
    train.run(Train(steps=20), lambda stage, done, total: steps.append(done) if total == 20 else None)
    assert min(steps) > 1
    jobs = open_catalogue("default").jobs.all()
    assert [(job.state, job.attempts) for job in jobs] == [("failed", 1), ("done", 1)]
