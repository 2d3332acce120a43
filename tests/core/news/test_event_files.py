import json

import pytest

from core.errors import InvalidInput
from core.news.event_files import read_stories


def saved(id, ending="\n"):
    return (json.dumps({"id": id, "title": "Bridge opens"}) + ending).encode("utf-8-sig")


@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r", "\n\n"])
def test_files_joined_end_to_end_read_as_one(ending):
    stories = read_stories("day.jsonl", saved("a", ending) + saved("b", ending))
    assert [story.id for story in stories] == ["a", "b"]


def test_a_fault_is_placed_by_its_line_and_column():
    with pytest.raises(InvalidInput, match=r"day\.jsonl, line 3, column 5: not JSON"):
        read_stories("day.jsonl", saved("a") + b"\n   {id}\n")
