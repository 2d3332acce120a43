"""What an addition computes, and what is served while it does."""

from concurrent.futures import ThreadPoolExecutor

import pytest

from core.catalogue.settings import Addressed
from core.errors import InvalidInput
from infra.catalogue.catalogue import open_catalogue
from infra.store.opening import store
from tasks.derive.blocks import owed_blocks
from tasks.settle import Block, embed, publish, settle
from tasks.templates import AddTemplates, RetireTemplates, add_templates, retire_templates
from tasks.upkeep import tidy_up
from tests.support.catalogues import add, ask, assert_served_whole, brief, exported, ids, manifest, sample


def strip_ends():
    return [strip.end for strip in manifest().space.strips]


def test_only_new_layouts_get_rows():
    templates = sample(40)
    add(templates)
    clusters = {id: record["cluster"] for id, record in exported().items()}
    add([brief("new"), brief("its twin")])
    assert strip_ends() == [40, 41]
    assert manifest().space.strips[1].distances.size == 128 + 41 * 4
    assert clusters.items() <= {id: record["cluster"] for id, record in exported().items()}.items()

    before = manifest()
    assert add([brief("new")])["unchanged"] == 1
    assert manifest() == before
    add([brief("new", sections=["sport"])])
    assert (strip_ends(), ids(ask(section="news", n=99)).count("new")) == ([40, 41], 0)
    add([brief("new", 43, 250)])
    assert strip_ends() == [40, 41, 42]
    assert_served_whole(exported())


def test_compaction_drops_dead_rows_and_changes_no_answer():
    add(sample(30))
    add(sample(30, 33))
    retire_templates(RetireTemplates(ids=ids(ask(n=2))))
    before = ask(n=20, max_per_cluster=1)["templates"]
    tidy_up(open_catalogue("default"), strips_allowed=0)
    assert strip_ends() == [31]
    assert ask(n=20, max_per_cluster=1)["templates"] == before
    assert sum(item.key.endswith("distances.npy") for item in store().scan("catalogues/")) == 1
    add(sample(33))
    assert_served_whole(exported())


def test_a_burst_is_one_batch_and_a_bad_member_spoils_only_itself():
    add(sample(30))
    with ThreadPoolExecutor(9) as callers:
        good = [callers.submit(add, [template]) for template in sample(30, 38)]
        bad = callers.submit(add, [brief("fine"), brief("flat", 0)])
    assert [call.result()["added"] for call in good] == [1] * 8
    with pytest.raises(InvalidInput, match=r"templates\.1, template 'flat'"):
        bad.result()
    assert len(strip_ends()) <= 3
    assert_served_whole(template["id"] for template in sample(38))


def test_an_add_delivered_again_does_not_undo_a_retirement():
    message = AddTemplates(templates=[brief("a")])
    add_templates.run_as("message-1", message)
    retire_templates(RetireTemplates(ids=["a"]))
    open_catalogue("default").update(lambda now, _: now.having_applied(*map(str, range(500))))
    retire_templates.run_as("after a burst", RetireTemplates(ids=["a"]))
    add_templates.run_as("message-1", message)
    assert ids(ask()) == []
    add_templates.run_as("message-2", message)
    assert ids(ask()) == ["a"]


@pytest.fixture
def small_blocks(monkeypatch):
    monkeypatch.setattr("tasks.derive.rows.PAIRS_AT_ONCE", 500)
    monkeypatch.setattr("tasks.derive.rows.PAIRS_PER_BLOCK", 800)


@pytest.mark.usefixtures("small_blocks")
def test_with_no_broker_a_plan_is_carried_out_on_the_spot():
    assert add(sample(90))["waiting"] == 0
    assert_served_whole(exported())
    assert store().scan("catalogues/default/work/") == []


@pytest.mark.usefixtures("small_blocks", "service")
def test_a_large_batch_waits_for_its_blocks_without_holding_up_small_changes():
    add([brief("changing"), *sample(20)])
    assert add([brief("changing", 140), *sample(20, 80)])["waiting"] == 61
    assert add(sample(80, 120))["waiting"] == 101
    add([brief("urgent", 43, 250)])
    retire_templates(RetireTemplates(ids=[gone := sample(1)[0]["id"]]))
    served = {template["id"]: template["width"] for template in ask(n=99)["templates"]}
    assert (len(served), served["changing"], served["urgent"]) == (21, 90, 43)

    catalogue, plan = open_catalogue("default"), manifest().space.plan
    assert len(plan.ends) > 2
    for number in [0, *range(len(plan.ends))]:
        embed(Block(work=plan.work, number=number))
    store().put(store().scan("catalogues/default/work/")[0].key, b"damaged")
    publish(Addressed())
    assert owed_blocks(catalogue, plan) == [0]
    tidy_up(catalogue)
    assert embed(Block(work=plan.work, number=0)) == {"blocks_left": 0}
    assert publish(Addressed()) == {"version": manifest().version}
    assert (manifest().published.templates, manifest().published.waiting) == (81, 40)
    settle(catalogue, computing=True)
    assert_served_whole(set(exported()) - {gone})
