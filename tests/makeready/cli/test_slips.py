"""What goes wrong in a first hour: mistyped names, Ctrl-C, closed pipes and full disks."""

import os
import subprocess
import sys
from importlib.metadata import version
from pathlib import Path

import pytest

from tests.support.catalogues import add, ask, brief, jsonl, sample


def process(*arguments, **streams):
    command = [sys.executable, "-m", "makeready", *map(str, arguments)]
    return subprocess.run(
        command, text=True, **{"stdout": subprocess.PIPE, "stderr": subprocess.PIPE} | streams
    )


@pytest.fixture
def file(tmp_path):
    (path := tmp_path / "t.jsonl").write_text(jsonl(sample(10)))
    return path


@pytest.fixture
def closed_pipe():
    reader, writer = os.pipe()
    os.close(reader)
    yield writer
    os.close(writer)


@pytest.mark.parametrize("command", [["export"], ["duplicates"], ["forget", "e1"]], ids=str)
def test_a_mistyped_catalogue_is_pointed_out(cli, command):
    add([brief("a")])
    assert "no catalogue 'daily' yet; the store has default" in cli(*command, "--catalogue", "daily").err
    assert "no catalogue" not in cli(*command).err


def test_an_interrupted_import_says_how_to_finish(cli, file, monkeypatch):
    def ctrl_c(*_):
        raise KeyboardInterrupt

    with monkeypatch.context() as patch:
        patch.setattr("tasks.settle.add_rows", ctrl_c)
        assert "run the command again" in cli("import", file, code=130).err
    cli("import", file)
    assert ask()["admissible"] == 10


def test_a_dry_run_does_not_draw_over_templates(cli, file):
    before = file.read_bytes()
    assert "is no .svg file" in cli("import", "--dry-run", "--out", file, file, code=2).err
    assert file.read_bytes() == before


def test_an_import_ends_although_nobody_reads_its_progress(file, closed_pipe):
    assert process("import", file, stderr=closed_pipe).returncode == 0
    assert ask()["admissible"] == 10


def test_a_closed_pipe_is_no_news(closed_pipe):
    assert process("status", stdout=closed_pipe).stderr == ""


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="there is no /dev/full")
def test_a_full_disk_is_named():
    with Path("/dev/full").open("w") as full:
        ran = process("status", "--json", stdout=full)
    assert (ran.returncode, ran.stderr) == (
        1,
        "error: the output cannot be written: No space left on device\n",
    )


def test_a_photo_in_place_of_a_request_gets_one_message(tmp_path):
    (photo := tmp_path / "harbour.jpg").write_bytes(b"\xff\xd8\xff\xe0\x81\x8d")
    assert process("recommend", photo).stderr.startswith("error: ")


def test_the_sample_can_be_imported(cli, tmp_path):
    (file := tmp_path / "sample.jsonl").write_text(cli("sample").out)
    assert "452 added" in cli("import", file).out
    assert ask()["templates"][0]["usage"] > 1_000


def test_the_version(cli):
    assert cli("--version").out == f"{version('makeready')}\n"
