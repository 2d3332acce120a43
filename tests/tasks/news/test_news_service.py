"""Real workers and servers."""

import subprocess
import sys
from pathlib import Path

import psutil
import pytest

from infra.news.allow_list import DEFAULT_TEXT_MODEL, allowed_text_model
from tests.support.news import publish
from tests.support.server import Server
from tests.support.service import eventually

STORY = {"id": "new", "title": "Striker misses late penalty"}


def upload(server, kind, folder, **options):
    files = {name: (folder / f"{name}.tsv").read_bytes() for name in ("news", "behaviors")}
    started = server.client.post(f"/v1/news/{kind}", files=files, params=options)
    assert started.status_code == 202, started.text
    return eventually(lambda: server.get(started.headers["location"])["reply"], 120, every=0.2)


def test_a_worker_behind_celery_and_http(service, inputs, tmp_path):
    def call(name, **argument):
        return service.call(name, argument, queue="news", timeout=120)

    [worker] = service.workers("news", MAKEREADY_TEXT_MODELS=str(inputs / "bert"))
    assert "no news model yet" in call("recommend_news")["error"]["message"]
    assert call("add_stories", stories=[STORY])["stories"] == 1

    texts = {name: (inputs / f"train/{name}.tsv").read_text() for name in ("news", "behaviors")}
    log = call("store_click_log", **texts)["log"]
    refused = call("train_news", log=log, text_model=str(inputs))
    assert "MAKEREADY_TEXT_MODELS" in refused["error"]["message"]
    assert call("train_news", log=log)["error"]["code"] == "not_found"

    with Server(tmp_path, **service.environment) as server:
        assert server.client.post("/v1/news/recommend").status_code == 404
        assert upload(server, "train", inputs / "train", model="nrms", epochs=1)["model"] == "nrms"
        assert 0 < upload(server, "evaluate", inputs / "test")["auc"] < 1
        assert (
            server.post("/v1/news/impressions", impressions=[{"id": 1, "shown": ["new"]}])["impressions"] == 1
        )
        reply = server.post("/v1/news/recommend", n=1)
        assert (reply["stories"][0]["id"], reply) == ("new", call("recommend_news", n=1))

        publish(inputs / "bert")  # by another process, which the worker follows
        eventually(lambda: call("recommend_news")["model"] == "nrms-trend")
        assert "libtorch" not in Path(f"/proc/{server.process.pid}/maps").read_text()
        assert psutil.Process(worker.pid).nice() > psutil.Process().nice()
        worker.kill()
        assert "no news worker replied" in server.client.post("/v1/news/recommend").json()["error"]["message"]


def test_a_server_with_no_broker_does_it_all_itself(inputs, tmp_path):
    with Server(tmp_path, MAKEREADY_TEXT_MODELS=str(inputs / "bert")) as server:
        assert server.client.post("/v1/news/train", files={"news": b"x"}).status_code == 400
        assert upload(server, "train", inputs / "train", model="nrms", epochs=1)["model"] == "nrms"
        server.post("/v1/news/stories", stories=[STORY])
        assert server.post("/v1/news/recommend", candidates=["new"])["stories"][0]["title"] == STORY["title"]
        options = ["--include-path-regex", "^/v1/news/(recommend|stories|impressions)$", "--seed", "1"]
        options += ["--checks", "not_a_server_error,response_schema_conformance", "--max-examples", "15"]
        command = [sys.executable, "-m", "schemathesis.cli", "run", f"{server.url}/openapi.json", *options]
        fuzzed = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, timeout=120)
        assert fuzzed.returncode == 0, fuzzed.stdout
        assert "Warning" not in server.log.read_text()
    assert '"level": "error"' not in server.log.read_text()


@pytest.mark.parametrize(("listed", "default"), [("", DEFAULT_TEXT_MODEL), ("ours, theirs", "ours")])
def test_the_default_text_model_is_the_operators_first(configure, listed, default):
    configure(MAKEREADY_TEXT_MODELS=listed)
    assert allowed_text_model(None, None) == allowed_text_model(default, None) == default
