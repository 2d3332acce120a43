import pytest
from pydantic import Field

from core.errors import InvalidInput
from core.values import Count, Value, printable, read_id


@pytest.mark.parametrize(
    ("given", "id"),
    [
        (3142, "3142"),
        ("007", "007"),
        ("\xa0e\u0301te\u0301 ", "été"),
        ("a:b c", "a:b c"),
        ("می\u200cشود", "می\u200cشود"),
    ],
)
def test_ids_are_trimmed_text_in_one_normal_form(given, id):
    assert read_id(given) == id


@pytest.mark.parametrize(
    ("given", "cause"),
    [
        ("../x", "should not contain /"),
        ("a\\b", "should not contain /"),
        (" ", "1 to 200 characters"),
        ("x" * 201, "1 to 200 characters"),
        ("a\nb", "printable"),
        ("a\ud800", "printable"),
        (True, "text or a whole number"),
        (1.5, "text or a whole number"),
    ],
    ids=ascii,
)
def test_bad_ids(given, cause):
    with pytest.raises(ValueError, match=cause):
        read_id(given)


class Tally(Value):
    uses: Count
    days: tuple[int, ...] = Field((), max_length=2)


@pytest.mark.parametrize(
    ("data", "message"),
    [
        ({}, "uses: is missing"),
        ({"uses": 1, "days": [1, 2, 3]}, "days: should have at most 2 items"),
        ([], "should be a JSON object"),
        ({"uses": 1, "\x1b[2J": 0}, "\\x1b[2J: unknown field"),
        (dict.fromkeys("abcd"), "uses: is missing; a: unknown field; b: unknown field (and 2 more)"),
    ],
)
def test_complaints_are_short_and_safe_to_print(data, message):
    with pytest.raises(InvalidInput) as error:
        Tally.parse(data)
    assert str(error.value) == message


def test_printable_keeps_typography():
    assert printable("Chapô\u202f: 1\n") == "Chapô\u202f: 1\\n"
