import pytest

from infra.queue.chore import Nothing
from infra.store.opening import store
from tasks.inbox import sweep_inbox
from tasks.templates import RetireTemplates, retire_templates
from tests.support.catalogues import ask, brief, ids, jsonl, manifest

pytestmark = pytest.mark.usefixtures("on_each_store")


def drop(key, *templates):
    store().put(f"inbox/{key}", jsonl(templates).encode())


def sweep():
    sweep_inbox(Nothing())
    return [item.key.removeprefix("inbox/") for item in store().scan("inbox/")]


def test_files_dropped_together_are_one_batch_in_their_own_catalogues():
    drop("a.json", brief("a"))
    drop("default/deeper/b.jsonl", brief("b", 140), brief("c", 43))
    drop("weekly/w.json", brief("w"))
    drop("unfinished.json.part", brief("half"))
    sweep()
    assert (ids(ask()), manifest().version) == (["a", "b", "c"], 1)
    assert ids(ask(catalogue="weekly")) == ["w"]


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
