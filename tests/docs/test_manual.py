"""The manual's commands, requests and files, taken from its pages and tried."""

import json
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import typer
from PIL import Image

from core.formats.indesign.roles import read_role_mapping
from core.formats.story import article_from_text
from core.formats.usage_table import read_usage_table
from core.templates.template import TemplateRecord
from infra.queue.task import TASKS
from makeready.cli.app import app
from tests.support.catalogues import add, ask, jsonl, sample
from tests.support.server import Server

ROOT = Path(__file__).parents[2]
PAGES = {
    path.relative_to(ROOT).as_posix(): path.read_text(encoding="utf-8")
    for path in [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")]
}
# These run until stopped, or name folders of the reader's own; their own tests run them.
ONLY_PARSED = ("serve", "up", "worker", "beat", "health", "backup")


def blocks(page, language):
    return [
        code
        for kind, code in re.findall(r"^```(\w*)\n(.*?)^```", PAGES[page], re.M | re.S)
        if kind == language
    ]


def shown(page, program):
    lines = re.findall(rf"^(?:    )?(?:\.venv/bin/)?({program} .*)", PAGES[page], re.M)
    return [shlex.split(line.removesuffix("&"), comments=True) for line in lines]


@pytest.mark.parametrize("page", sorted(page for page in PAGES if shown(page, "makeready")))
def test_the_commands_run(page, cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    templates = [template | {"id": str(1001 + number)} for number, template in enumerate(sample(25))]
    Path("templates.jsonl").write_text(jsonl(templates))
    Path("counts.csv").write_text("id,count\n1001,12\n")
    Path("request.json").write_text(blocks("docs/integrating.md", "json")[0])
    Path("story.md").write_text(blocks("docs/fit.md", "markdown")[0])
    for photo in ("harbour.jpg", "bridge.jpg"):
        Image.new("RGB", (30, 20)).save(photo)
    add(templates)
    for _, name, *arguments in shown(page, "makeready"):
        if name in ONLY_PARSED:
            typer.main.get_command(app).commands[name].make_context(name, arguments)
        else:
            assert cli(name, *arguments).out


def test_the_requests_and_files_are_read_as_described():
    add(sample(25))
    for page in ("docs/integrating.md", "docs/fit.md"):
        assert ask(**json.loads(blocks(page, "json")[0]))["version"] == 1
    assert TemplateRecord.parse(json.loads(blocks("docs/formats.md", "json")[0])).elements[-1].holes
    assert (
        read_role_mapping("roles.toml", blocks("docs/formats.md", "toml")[0].encode()).chosen("Pavé A")
        == "lead"
    )
    assert read_usage_table("usage.csv", blocks("docs/formats.md", "")[0].encode()) == {
        "007": 1234,
        "3142": 12,
    }
    assert article_from_text(blocks("docs/fit.md", "markdown")[0]).title_chars == len("The title")


def test_the_celery_caller(service):
    add(sample(25))
    service.workers("recommend")
    program = blocks("docs/integrating.md", "python")[0].replace("=2)", "=60)")
    url = service.environment["MAKEREADY_BROKER_URL"]
    ran = subprocess.run(
        [sys.executable, "-c", f"REDIS_URL = {url!r}\n{program}print(len(reply['templates']))"],
        capture_output=True,
        text=True,
    )
    assert ran.stdout == "5\n", ran.stderr


@pytest.mark.skipif(not shutil.which("curl"), reason="curl is not installed")
def test_the_curl_calls(tmp_path):
    with Server(tmp_path) as server:
        server.add(sample(25))
        for command in shown("docs/http.md", "curl"):
            command = [word.replace("localhost:8000", server.url) for word in command]
            ran = subprocess.run([*command, "--noproxy", "*", "--fail"], capture_output=True, check=True)
            assert json.loads(ran.stdout)["version"] == 1


def test_the_tasks_named_exist():
    import beat_schedule  # noqa: F401 (with the next two, it registers them)
    import tasks.all
    import tasks.recommend  # noqa: F401

    named = set(re.findall(r"`(makeready\.\w+)`", PAGES["docs/integrating.md"]))
    assert len(named) > 5
    assert named <= TASKS.keys()


@pytest.mark.parametrize("page", sorted(PAGES))
def test_links_and_paths_lead_somewhere(page):
    for target in re.findall(r"\]\((?!http)([^)]+)\)", re.sub(r"```.*?```", "", PAGES[page], flags=re.S)):
        file, _, anchor = target.partition("#")
        path = (ROOT / page).parent / file if file else ROOT / page
        assert path.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", path.read_text(encoding="utf-8"), re.M)
            assert anchor in [re.sub(r"[^\w -]", "", h).lower().replace(" ", "-") for h in headings], target
    for path in re.findall(r"`((?:core|infra|tasks|workers|makeready|benchmarks)/[\w/.]+)`", PAGES[page]):
        assert (ROOT / path).exists(), path
