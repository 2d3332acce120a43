import json
import shutil
import sys
from datetime import datetime
from pathlib import Path
from zoneinfo import ZoneInfo

import pytest

from infra.settings import settings
from tasks.news.jobs import NewsTraining
from tests.support.news import publish


def stored():
    return {path: path.read_bytes() for path in Path(settings().store).rglob("*") if path.is_file()}


def ids(ran):
    return [story["id"] for story in ran.json["stories"]]


def test_train_evaluate_and_recommend(cli, inputs, monkeypatch):
    monkeypatch.chdir(inputs)
    trained = cli("news", "train", "train", "--text-model", "bert", "--epochs", 1, "--json").json
    assert (trained["model"], trained["text_model"]) == ("nrms-trend", str(inputs / "bert"))
    before = stored()
    assert not [path for path in before if "work" in path.relative_to(settings().store).parts]
    figures = cli("news", "evaluate", "test", "--personal", 0, "--json").json
    assert (figures["auc"] > 0.6, figures["personal"]) == (True, 0)
    assert {"mrr", "ndcg5", "ndcg10", "jacsim20"} < set(figures)
    assert set(figures["table4"]) == {"general", "specialised", "both"}
    assert "personal: " in cli("news", "evaluate", "test", "--personal", 1.5, code=2).err
    assert "JacSim@20" in cli("news", "evaluate", "test").out
    assert len(ids(cli("news", "recommend", "--json"))) == 10
    assert stored() == before


def test_a_fine_tuned_text_model_is_stored_and_reads_new_titles(cli, inputs, tmp_path):
    options = ("--text-model", inputs / "bert", "--paper", "--epochs", 1)
    assert "nrms-reg is now in use" in cli("news", "train", inputs / "train", *options).out
    assert [path for path in stored() if path.name.endswith("language.safetensors")]
    (tmp_path / "new.json").write_text('{"id": "new", "title": "Striker"}')
    cli("news", "add-stories", tmp_path / "new.json")
    assert "new" in ids(cli("news", "recommend", "-n", 9999, "--json"))


def test_options_override_the_papers_settings():
    config = NewsTraining(paper=True, fine_tune=False, model="nrms").config()
    assert (config.model, config.fine_tune, config.loss) == ("nrms", False, "binary")


def test_a_failed_training_leaves_the_served_model(cli, inputs, tmp_path, monkeypatch):
    assert "no news model yet" in cli("news", "recommend", code=2).err
    publish(inputs / "bert")
    before = cli("news", "recommend", "--json").json
    assert "news.tsv: no such file" in cli("news", "train", tmp_path, code=2).err
    bad = shutil.copytree(inputs / "train", tmp_path / "bad")
    (bad / "behaviors.tsv").write_text("1\tU1\t2025-01-01T10:00\t\tN400-1 gone-0\n")
    assert "behaviors.tsv, line 1: story 'gone'" in cli("news", "train", bad, code=2).err
    train = ("news", "train", inputs / "train", "--text-model")
    assert "no such folder" in cli(*train, tmp_path / "gone", code=2).err
    assert "epochs: " in cli(*train, inputs / "bert", "--epochs", 0, code=2).err
    monkeypatch.setitem(sys.modules, "transformers", None)
    assert "make install" in cli(*train, inputs / "bert", code=2).err
    assert cli("news", "recommend", "--json").json == before


def test_every_way_to_give_a_history(cli, inputs, tmp_path):
    publish(inputs / "bert")
    file = tmp_path / "request.json"
    file.write_text('{"history": ["N400", "N401", "gone"], "n": 3}')
    expected = cli("news", "recommend", file, "-n", 7, "--json").json
    assert (len(expected["stories"]), expected["unknown"]) == (7, ["gone"])
    for words in (["N400", "N401", "gone"], ["N400,N401", "--history", "gone"], ["N400 N401 gone", file]):
        assert cli("news", "recommend", "-n", 7, "--json", "--history", *words).json == expected
    assert "1 unknown id: gone" in cli("news", "recommend", file).err
    file.write_text('{"personal": 2}')
    assert "request.json: personal: " in cli("news", "recommend", file, code=2).err


STORIES = [{"id": "a", "title": "Æble"}, {"id": 2, "title": "Two"}]


@pytest.mark.parametrize(
    ("name", "data"),
    [
        ("s.json", json.dumps(STORIES, indent=2).encode("utf-16")),
        ("s.json", json.dumps({"stories": STORIES}).encode()),
        ("s.jsonl", "\r\n\r\n".join(json.dumps(s, ensure_ascii=False) for s in STORIES).encode("cp1252")),
        ("s.tsv", "a\t\t\tÆble\n2\t\t\tTwo\n".encode("utf-8-sig")),
    ],
)
def test_stories_as_people_save_them(name, data):
    from core.news.event_files import read_stories

    assert [(story.id, story.title) for story in read_stories(name, data)] == [("a", "Æble"), ("2", "Two")]


def test_a_files_time_without_an_offset_is_the_newsrooms(cli, configure, tmp_path):
    configure(MAKEREADY_TIMEZONE="Asia/Tokyo")
    file, now = tmp_path / "now.json", datetime.now(ZoneInfo("Asia/Tokyo")).replace(tzinfo=None)
    file.write_text(json.dumps({"id": 1, "shown": ["a"], "at": now.isoformat()}))
    assert cli("news", "record-impressions", file, "--json").json["impressions"] == 1
    (tmp_path / "news.tsv").write_text("a\tnews\tlocal\tA title\n")
    (tmp_path / "behaviors.tsv").write_text(f"1\tU1\t{now:%m/%d/%Y %I:%M:%S %p}\t\ta-1\n")
    assert cli("news", "record-impressions", tmp_path, "--json").json["impressions"] == 1


def test_events_from_files(cli, inputs, tmp_path):
    publish(inputs / "bert")
    before, file = stored(), tmp_path / "events.jsonl"
    for second, cause in (
        ('{"id": 2}', "line 2: shown: is missing"),
        ('{"id": 2, "shown": ["a"], "at": "2999-01-01T00:00"}', "line 2: at: 2999"),
        ('{"id": 2,', "line 2, column"),
    ):
        file.write_text('{"id": 1, "shown": ["a"]}\n' + second)
        assert f"events.jsonl, {cause}" in cli("news", "record-impressions", file, code=2).err
    assert stored() == before
    stale = ids(cli("news", "recommend", "--json"))
    cli("news", "add-stories", inputs / "test/news.tsv")
    assert cli("news", "record-impressions", inputs / "test", "--json").json["impressions"] == 1500
    current = cli("news", "recommend", "--json").json["stories"]
    assert not {story["id"] for story in current} & set(stale)
    cli("news", "record-impressions", inputs / "test")
    assert cli("news", "recommend", "--json").json["stories"] == current
