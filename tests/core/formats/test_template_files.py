import json
import subprocess
import sys
import tracemalloc
from pathlib import Path

import pytest

from core.errors import InvalidInput
from core.formats import template_files, template_json
from core.formats.template_files import read_template_file, read_template_paths
from core.templates.batch import Batch

SQUARE = [[0, 0], [50, 0], [50, 50], [0, 50]]


def template(id="a", polygon=SQUARE, role="body", **fields):
    return {"id": id, "width": 50, "height": 50, "elements": [{"class": role, "polygon": polygon}]} | fields


def lines(*templates):
    return "".join(json.dumps(each, ensure_ascii=False) + "\n" for each in templates)


def read(text, name="sport.jsonl", encoding="utf-8"):
    batch = Batch()
    read_template_file(name, text.encode(encoding), batch)
    return batch


def ids(batch):
    return [record.id for record in batch.checked()]


TWO = [template("été"), template(7)]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize(
    "text",
    [
        lines(*TWO),
        lines(*TWO).replace("\n", " \r\n\r\n"),
        json.dumps(TWO, indent=2, ensure_ascii=False),
        json.dumps({"templates": TWO}),
    ],
    ids=["lines", "loose lines", "list", "request"],
)
def test_every_form_of_json_gives_the_same_templates(text, encoding):
    assert ids(read(text, "sport.txt", encoding)) == ["été", "7"]


@pytest.mark.parametrize(
    ("bad", "cause"),
    [
        (template("b", role="headline"), "elements.0.class: unknown class 'headline'"),
        (template("b", [[0, 0], [50, 50], [50, 0], [0, 40]]), "elements.0: the polygon crosses itself"),
        (template("b", []), "elements.0.polygon: is empty"),
        (template("b", [[0, 0], [10, 10], [20, 20]]), "elements.0: the polygon is empty"),
        (template("b", [[0, 0], [float("nan"), 0], [9, 9]]), "elements.0.polygon.1.0: should be a finite"),
        (template("b", [[0, 0], [90, 0], [9, 9]]), "elements.0: lies 40.0 mm outside"),
        (template("b", width=0), "width: should be greater than"),
        (template("b", height=float("inf")), "height: should be a finite number"),
        (template("b", elements=[]), "elements: a template needs at least one"),
        (template("b", colums=3), "colums: unknown field"),
        (template("b", usage=-1), "usage: should be greater than"),
        (template("../x"), "id: should not contain /"),
    ],
)
def test_a_bad_template_is_named_with_its_file_and_cause(bad, cause):
    batch = read(lines(template(), bad))
    [problem] = batch.problems
    assert problem.startswith(f"sport.jsonl, line 2, template {bad['id']!r}: {cause}")
    assert [record.id for record in batch.records] == ["a"]


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("a.json", "title;body", "a.json, line 1, column 1: not JSON"),
        ("a.json", '[\n{"id": 1},\n]', "a.json, line 3, column 1: not JSON: a comma stands before"),
        ("a.jsonl", lines(template()) + '{"id": "b", "wid', "a.jsonl, line 2, column 13: not JSON"),
        ("a.json", '{"id": "a", "id": "b"}', "a.json, line 1: the key 'id' appears twice"),
        ("a.json", "[" * 100_000, "a.json, line 1: not JSON: nested too deeply"),
        ("a.json", " \n", "a.json: the file is empty"),
        ("a.json", "[]", "a.json: the list of templates is empty"),
        ("a.json", "[3]", "a.json, item 1: should be a JSON object"),
        ("a\x1b.json", "null", "a\\x1b.json: should be a JSON object"),
        ("a.zip", "PK\x03\x04", "a.zip: an archive or XML, not JSON; unpack"),
        ("a.xml", "<?xml", "a.xml: an archive or XML, not JSON; unpack"),
        ("a.INDD", "", "a.INDD: only InDesign can open this; export it as IDML"),
    ],
    ids=lambda value: value[:30],
)
def test_a_bad_file_is_named_with_its_cause(name, text, message):
    [problem] = read(text, name).problems
    assert problem.startswith(message)


def test_an_id_twice_keeps_neither_template():
    batch = read(lines(template(7), template("b"), template(" 7 ")))
    assert batch.problems == [
        "sport.jsonl, line 3, template '7': this id appears twice (also in sport.jsonl, line 1)"
    ]
    assert [record.id for record in batch.records] == ["b"]


def test_many_problems_are_cut_short():
    with pytest.raises(InvalidInput, match=r"line 10, .*\nand 15 more$"):
        read(lines(*(template(id, width=0) for id in range(25)))).checked()


@pytest.mark.parametrize("text", [lines(*TWO), json.dumps(TWO)], ids=["lines", "list"])
def test_too_many_templates_are_refused_unread(monkeypatch, text):
    monkeypatch.setattr(template_json, "MAX_IN_A_FILE", 1)
    batch = read(text)
    assert (batch.records, len(batch.problems)) == ([], 1)
    assert "more than 1 " in batch.problems[0]


def write(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)


def test_folders_are_read_in_order_once_and_without_their_litter(tmp_path):
    write(
        tmp_path,
        {name: lines(template(name[-1:] + name[0])) for name in ("z.JSON", "b/x.ndjson", "a/x.jsonl")},
    )
    write(
        tmp_path, dict.fromkeys(["._z.json", ".git/a.json", "__MACOSX/a.json", "notes.txt", "a/x.indd"], "?")
    )
    (tmp_path / "b/loop").symlink_to(tmp_path)
    steps = []
    batch = read_template_paths([tmp_path, tmp_path / "z.JSON"], progress=lambda _, *step: steps.append(step))
    assert (ids(batch), batch.notes) == (["Nz", "la", "nb"], [])
    assert steps == [(1, 3), (2, 3), (3, 3)]


def test_paths_that_give_nothing_are_problems(tmp_path, monkeypatch):
    write(tmp_path, {"empty/notes.txt": "", "native/une.indd": "", "big.json": " " * (2**20 + 1)})
    monkeypatch.setattr(template_files, "MAX_FILE_BYTES", 2**20)
    monkeypatch.chdir(tmp_path)
    assert read_template_paths(
        [*map(Path, ["empty", "native", "gone.json", "big.json/a", "big.json"])]
    ).problems == [
        "empty: no template files (.json, .jsonl, .ndjson, .idml, .idms)",
        "native: no template files (export InDesign's own files, such as une.indd, as IDML)",
        "gone.json: cannot be read: no such file or folder",
        "big.json/a: cannot be read: Not a directory",
        "big.json: the file is larger than 1 MB",
    ]


def test_memory_grows_linearly():
    def peak(count):
        text = lines(*map(template, range(count)))
        tracemalloc.start()
        try:
            assert len(read(text).records) == count
            return tracemalloc.get_traced_memory()[1]
        finally:
            tracemalloc.stop()

    peak(1)  # builds the schemas
    assert peak(2000) < 12 * peak(200)


def test_importing_the_readers_leaves_the_heavy_libraries_alone():
    code = "import sys, core.formats.template_files, core.formats.usage_table; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], cwd=Path(__file__).parents[3], text=True)
    assert {"lxml", "bs4", "openpyxl"}.isdisjoint(loaded.split())
