"""Templates in JSON: one, a list, or one per line."""

import re

from core.errors import InvalidInput
from core.formats.text import decode, json_lines, parse_json, with_plain_newlines
from core.templates.batch import Batch

MAX_IN_A_FILE = 100_000

# Pretty-printed JSON indents its inner objects, so only JSON Lines has a whole one at the margin.
_WHOLE_OBJECT_LINE = re.compile(r"^\{.*\}[ \t]*$", re.MULTILINE)


def read_json_templates(name: str, data: bytes, batch: Batch) -> None:
    text = with_plain_newlines(decode(data))
    if not text.strip():
        batch.problems.append(f"{name}: the file is empty")
        return
    try:
        document = parse_json(text)
    except InvalidInput as error:
        if text.lstrip().startswith("[") or not _WHOLE_OBJECT_LINE.search(text):
            batch.problems.append(f"{name}, {error}")
        else:
            _read_lines(name, text, batch)
        return
    if isinstance(document, dict) and list(document) == ["templates"]:  # the body of `add_templates`
        document = document["templates"]
    if document == []:
        batch.problems.append(f"{name}: the list of templates is empty")
    elif isinstance(document, list) and len(document) > MAX_IN_A_FILE:
        batch.problems.append(f"{name}: more than {MAX_IN_A_FILE:,} templates in one file")
    elif isinstance(document, list):
        for number, item in enumerate(document, 1):
            batch.add(item, f"{name}, item {number}")
    else:
        batch.add(document, name)


def _read_lines(name: str, text: str, batch: Batch) -> None:
    if text.rstrip().count("\n") >= MAX_IN_A_FILE:
        batch.problems.append(f"{name}: more than {MAX_IN_A_FILE:,} lines in one file")
        return
    for number, line in json_lines(text):
        try:
            batch.add(parse_json(line, first_line=number), f"{name}, line {number}")
        except InvalidInput as error:
            batch.problems.append(f"{name}, {error}")
