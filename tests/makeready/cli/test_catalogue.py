"""The main job on the command line, with no server."""

import json
import os
import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest
from PIL import Image

from core.usage.use import Use
from infra.catalogue.serving import shelves
from infra.settings import settings
from tasks.usage import record_use
from tests.support.catalogues import box, brief, exported, ids, jsonl, manifest, sample


@pytest.fixture(autouse=True)
def write(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def write(name, content):
        Path(name).write_text(content if isinstance(content, str) else jsonl(content))
        return name

    return write


def test_real_layouts_are_imported_and_recommended_from(cli, real_layouts):
    assert cli("import", real_layouts).out == "281 templates: 281 added, 0 replaced, 0 unchanged.\n"
    reply = cli("recommend", "--json").json
    assert (reply["admissible"], len(set(ids(reply)))) == (281, 5)


@pytest.mark.usefixtures("on_each_store")
def test_from_templates_and_usage_to_a_list(cli, write):
    cli("import", write("t.jsonl", [brief("007"), brief("[red]b", 140), brief(12, 43, 250)]))
    ran = cli("usage", write("usage.csv", "Gabarit;Utilisations\n007;1 200\n12;30\nghost;4\n"))
    assert "ghost" in ran.err
    assert ids(cli("recommend", "--json").json) == ["007", "12", "[red]b"]
    assert "[red]b" in cli("recommend").out

    cli("retire", "007")
    assert ids(cli("recommend", write("r.json", '{"n": 9}'), "-n", 1, "--json").json) == ["12"]
    status = cli("status", "--json").json
    assert (status["templates"], status["retired"], status["model"]["source"]) == (2, 1, "shipped")
    assert "2 in 2 clusters, 1 retired" in cli("status").out


def test_export_reads_back_into_another_catalogue(cli, write):
    cli("import", write("t.jsonl", sample(30)))
    first, second = sorted(exported())[:2]
    cli("retire", first)
    record_use(Use(event_id="e", template=second))
    before = cli("export").out
    cli("import", write("export.jsonl", before), "--catalogue", "Le Télégramme")

    def without_clusters(lines):
        return [line | {"cluster": None} for line in lines]

    assert without_clusters(cli("export", "--catalogue", "Le Télégramme").lines) == without_clusters(
        cli("export").lines
    )
    assert exported("Le Télégramme")[first]["retired"] is True
    assert cli("status", "--json").json["catalogues"] == ["Le Télégramme", "default"]


def test_loading_a_file_twice_changes_nothing_and_drops_no_use(cli, write):
    write("t.jsonl", [brief("a", usage=10), brief("b", 140)])
    write("usage.csv", "id,count\nb,5\n")
    cli("import", "t.jsonl")
    cli("usage", "usage.csv")
    for id in "ab":
        record_use(Use(event_id=id, template=id))
    version = manifest().version
    assert cli("import", "t.jsonl", "--json").json["unchanged"] == 2
    cli("usage", "usage.csv")
    assert (manifest().version, [t["usage"] for t in exported().values()]) == (version, [11, 6])
    cli("import", write("t.jsonl", [brief("a", usage=10), brief("c", 43, usage=3)]))
    assert exported()["a"]["usage"] == 11

    cli("usage", write("usage.csv", "id,count\nb,50\n"))
    assert exported()["b"]["usage"] == 50
    cli("usage", "usage.csv", "--as-of", "2020-01-01")
    assert exported()["b"]["usage"] == 51


def test_replacing_keeps_history_and_only_adding_again_revives(cli, write):
    cli("import", write("t.jsonl", [brief("a", usage=10), brief("b", 140)]))
    cli("retire", "a")
    cli("usage", write("usage.csv", "id,count\na,20\n"))
    assert ids(cli("recommend", "--json").json) == ["b"]
    assert "Replaced: a" in cli("import", write("t.jsonl", [brief("a", 60)])).err
    best = cli("recommend", "--json").json["templates"][0]
    assert (best["id"], best["usage"], best["width"]) == ("a", 20, 60)


BOW_TIE = {"class": "body", "polygon": [[0, 0], [90, 90], [90, 0], [0, 90]]}


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("{nope", "not JSON"),
        (
            json.dumps(brief("bad", elements=[box("advert", 0, 0, 9, 9)])),
            "'bad': elements.0.class: unknown class",
        ),
        (json.dumps(brief("bad", elements=[BOW_TIE])), "crosses itself"),
        (json.dumps(brief("bad") | {"width": float("nan")}), "'bad': width"),
        (json.dumps(brief("../x")), "'../x': id"),
    ],
)
def test_one_bad_template_stores_nothing_unless_it_is_skipped(cli, write, line, cause):
    write("t.jsonl", jsonl([brief("good")]) + line)
    error = cli("import", "t.jsonl", code=2).err
    assert "t.jsonl, line 2" in error
    assert cause in error
    assert not Path(settings().store).exists()
    assert cause in cli("import", "t.jsonl", "--skip-invalid").err
    assert list(exported()) == ["good"]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["import", "missing.json"], "missing.json: cannot be read"),
        (["import", "list.json"], "list.json: the list of templates is empty"),
        (["retire", "ghost"], "no template 'ghost'"),
        (["train"], "has no templates"),
        (["recluster"], "has no templates"),
        (["rollback"], "has no templates"),
        (["repair"], "there is no catalogue 'default'"),
        (["import", "counts.csv"], "`makeready usage` reads use counts"),
        (["distances", "list.json", "--out", "list.json"], "is no .npy file"),
        (["evaluate", "--out", "list.json"], "is no .html file"),
        (["demo", "--out", "list.json"], "is no .svg file"),
        (["similar", "ghost"], "no template 'ghost'"),
        (["recommend", "list.json"], "list.json: should hold one JSON object"),
        (["recommend", "-n", "0"], "error: n: "),
        (["status", "--catalogue", "../x"], "catalogue: "),
        (["usage", "list.json", "--as-of", "soon"], "--as-of"),
        (["distances", "list.json", "--out", "nowhere/d.npy"], "no such folder"),
        (["settings", "cluster_threshold=-1"], "cluster_threshold: "),
        (["settings", "fit.colour.x=1"], "unknown field"),
        (["worker", "recommend"], "MAKEREADY_BROKER_URL"),
    ],
)
def test_bad_input_exits_2_with_its_cause(cli, write, arguments, cause):
    write("list.json", "[]")
    write("counts.csv", "id,count")
    assert cause in cli(*arguments, code=2).err
    assert cli("status", "--json").json["catalogues"] == []


def test_an_empty_catalogue_gives_an_empty_list(cli):
    assert cli("recommend", "--json").json["templates"] == []
    assert "has no templates" in cli("recommend").out
    assert cli("export").out == ""
    assert "none yet" in cli("status").out


def test_past_the_limit_nothing_is_stored(cli, write, monkeypatch):
    monkeypatch.setattr("core.catalogue.holdings.MAX_TEMPLATES", 3)
    cli("import", write("t.jsonl", sample(3)))
    assert "at most 3 templates" in cli("import", write("t.jsonl", sample(2, 4)), code=2).err
    assert len(exported()) == 3


def test_distances_are_those_that_recommendations_use(cli, write):
    templates = sample(12)[::-1]
    cli("distances", write("t.jsonl", templates), "--out", "gmn")
    cli("distances", "t.jsonl", "--out", "tdiou.npy", "--measure", "tdiou")
    assert not Path(settings().store).exists()
    cli("import", "t.jsonl")
    shelf = shelves().get("default")
    in_file_order = shelf.table.find([template["id"] for template in templates])
    np.testing.assert_allclose(
        np.load("gmn"), shelf.distances.between(in_file_order, in_file_order), atol=1e-5
    )
    np.testing.assert_allclose(np.load("gmn"), np.load("tdiou.npy"), atol=0.15)


def test_settings_take_effect_at_once(cli, write):
    cli("import", write("t.jsonl", sample(40)))
    clusters = manifest().published.clusters
    request = write("r.json", json.dumps({"article": {"body_chars": 900}, "n": 40}))
    fitting = ids(cli("recommend", request, "--json").json)
    assert (
        cli("settings", "cluster_threshold=0.05", "fit.typography.body.char_width=2.9").json[
            "cluster_threshold"
        ]
        == 0.05
    )
    assert manifest().published.clusters > clusters
    assert not set(fitting) & set(ids(cli("recommend", request, "--json").json))


def test_a_story_file_with_its_photo(cli, write):
    frames = [
        box("title", 0, 0, 90, 20, chars=12),
        box("photo", 0, 20, 90, 80),
        box("body", 0, 80, 90, 160, chars=800),
    ]
    cli("import", write("t.jsonl", [brief("text", 140), brief("photo", height=160, elements=frames)]))
    Image.new("RGB", (300, 200)).save("wide.jpg")
    write("story.md", "# Flood warning\n\n" + "Rain " * 160)
    (best,) = cli("recommend", "story.md", "--photo", "wide.jpg", "--json").json["templates"]
    assert (best["id"], best["fit"]["body"]["chars"], best["fit"]["photos"][0]["crop_loss"]) == (
        "photo",
        799,
        0,
    )
    assert ids(cli("recommend", "--story", "story.md", "--json").json) == []


def test_a_ninjs_file_is_a_story_however_it_is_given(cli, write):
    cli("import", write("t.jsonl", [brief("a")]))
    story = write("story.json", json.dumps({"uri": "urn:x", "headline": "Flood", "body_text": "Rain " * 20}))
    reply = cli("recommend", story, "--json").json
    assert reply == cli("recommend", "--story", story, "--json").json
    assert reply["near_misses"][0]["fit"]["body"]["chars"] == 99


def test_a_dry_run_lists_and_draws_but_stores_nothing(cli, write):
    assert "1 title, 1 body" in cli("import", write("t.jsonl", [brief("<a&b>")]), "--dry-run").out
    assert "<a&b>" in "".join(ElementTree.parse("import-preview.svg").getroot().itertext())
    assert not Path(settings().store).exists()


def test_similar_duplicates_and_evaluate(cli, write):
    cli("import", write("t.jsonl", [brief("a", usage=1), brief("copy", usage=2), brief("tall", 43, 250)]))
    assert ids(cli("similar", "a", "--json").json) == ["copy", "tall"]
    assert cli("similar", "a", "--json").json["templates"][1]["height"] == 250
    assert [[t["id"] for t in group] for group in cli("duplicates", "--json").json["groups"]] == [
        ["copy", "a"]
    ]
    assert cli("evaluate", "--json", "--out", "report.html").json
    assert "<svg" in Path("report.html").read_text()


def test_the_demo_leaves_the_users_store_and_broker_alone(cli, write, configure):
    configure(MAKEREADY_BROKER_URL="redis://127.0.0.1:1/0")
    own = Path(settings().store)
    assert "in 452" in cli("demo").out
    assert "The most popular" in "".join(ElementTree.parse("out/recommendations.svg").getroot().itertext())
    mine = cli("demo", write("t.jsonl", [brief("mine")]), "--usage", write("u.csv", "id,count\nmine,7\n"))
    assert "used 7 times" in mine.out
    assert not own.exists()


def test_a_request_imports_nothing_heavy(cli, write):
    cli("import", write("t.jsonl", sample(10)))
    command = [sys.executable, "-X", "importtime", "-m", "makeready", "recommend", "-", "--json"]
    ran = subprocess.run(
        command, input='{"article": {"body_chars": 900}}', capture_output=True, text=True, env=os.environ
    )
    assert json.loads(ran.stdout)["version"] == 1
    imported = {line.rpartition("|")[2].strip().partition(".")[0] for line in ran.stderr.splitlines()}
    assert "numpy" in imported
    assert not imported & {"torch", "sklearn", "scipy", "numba", "celery", "boto3", "shapely", "matplotlib"}
