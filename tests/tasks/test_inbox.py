import os
import shutil
import sys
from pathlib import Path

import pytest

from core.errors import Unavailable
from infra.queue.chore import Nothing
from infra.settings import settings
from infra.store.opening import store
from tasks.inbox import sweep_inbox
from tasks.templates import RetireTemplates, retire_templates
from tests.support.catalogues import ask, brief, ids, jsonl, manifest

on_each_store = pytest.mark.usefixtures("on_each_store")


def drop(key, *templates):
    store().put(f"inbox/{key}", jsonl(templates).encode())


def sweep():
    sweep_inbox(Nothing())
    return [item.key.removeprefix("inbox/") for item in store().scan("inbox/")]


@on_each_store
def test_files_dropped_together_are_one_batch_in_their_own_catalogues():
    drop("a.json", brief("a"))
    drop("default/deeper/b.jsonl", brief("b", 140), brief("c", 43))
    drop("weekly/w.json", brief("w"))
    drop("unfinished.json.part", brief("half"))
    sweep()
    assert (ids(ask()), manifest().version) == (["a", "b", "c"], 1)
    assert ids(ask(catalogue="weekly")) == ["w"]


@on_each_store
def test_a_file_is_taken_once_and_deleted_later(monkeypatch):
    drop("a.json", brief("a"))
    sweep()
    retire_templates(RetireTemplates(ids=["a"]))
    assert sweep() == ["a.json"]
    assert ids(ask()) == []
    drop("a.json", brief("a", 140))
    sweep()
    assert ids(ask()) == ["a"]
    monkeypatch.setattr("tasks.inbox.KEEP_TAKEN_SECONDS", 0)
    assert sweep() == []


@on_each_store
def test_a_rejected_file_stays_with_its_reason_until_it_is_put_right(monkeypatch):
    monkeypatch.setattr("tasks.inbox.KEEP_TAKEN_SECONDS", 0)
    drop("a.jsonl", brief("good"), brief("flat", 0))
    drop("no:name!/b.json", brief("b"))
    assert (
        sweep()
        == sweep()
        == ["a.jsonl", "a.jsonl.rejected.txt", "no:name!/b.json", "no:name!/b.json.rejected.txt"]
    )
    assert b"a.jsonl, line 2, template 'flat': width" in store().get("inbox/a.jsonl.rejected.txt").data
    assert ids(ask()) == []
    drop("a.jsonl", brief("good"))
    assert "a.jsonl.rejected.txt" not in sweep()
    assert ids(ask()) == ["good"]


def test_a_file_copied_in_again_with_its_old_date_is_taken_again(tmp_path):
    (original := tmp_path / "a.json").write_text(jsonl([brief("a")]))
    (inbox := Path(settings().store, "inbox")).mkdir(parents=True)
    for _ in range(2):
        shutil.copy2(original, inbox)
        sweep()
        assert ids(ask()) == ["a"]
        retire_templates(RetireTemplates(ids=["a"]))


@pytest.mark.skipif(sys.platform != "linux", reason="other systems refuse such file names")
def test_an_awkward_file_holds_up_no_other(monkeypatch):
    drop("good.json", brief("good"))
    drop("forbidden.json", brief("forbidden"))
    drop("x" * 250 + ".json", brief("flat", 0))
    drop(os.fsdecode(b"mod\xe8le.json"), brief("latin"))
    inbox = Path(settings().store, "inbox")
    (inbox / "loop.json").symlink_to("loop.json")
    os.mkfifo(inbox / "pipe.json")
    get = store().get

    def unless_forbidden(key):
        if key.endswith("forbidden.json"):
            raise Unavailable("Permission denied")
        return get(key)

    with monkeypatch.context() as patch:
        patch.setattr(store(), "get", unless_forbidden)
        assert sum(key.endswith(".rejected.txt") for key in sweep()) == 2
    assert ids(ask()) == ["good"]
    assert "forbidden.json.rejected.txt" not in sweep()
    settled = manifest()
    sweep()
    assert (manifest(), ids(ask())) == (settled, ["forbidden", "good"])
