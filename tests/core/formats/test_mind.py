import csv
import io
import re
from datetime import UTC, datetime

import pytest

from core.errors import InvalidInput, NotFound, TooLarge
from core.formats import mind
from core.formats.mind import read_mind, read_mind_files
from core.samples.clicks import ClickLogConfig, sample_click_logs, write_click_logs

NEWS = 'N1\tnews\t\t"Nej", siger hun\t\nN2\tsport\t\t"Et mål\u2028mere\nN-1\tsport\t\tBlå himmel\tabstract\n'
BEHAVIORS = "1\tU1\t11/15/2019 1:05:00 PM\tN2 N1\tN1-0 N-1-1\n2\tU2\t11/15/2019 12:00:01 AM\t\tN2 N-1\n"


def summary(news=NEWS, behaviors=BEHAVIORS, encoding="utf-8"):
    log = read_mind(news.encode(encoding), behaviors.encode(encoding))
    return {
        "stories": dict(zip(log.story_ids, log.titles, strict=True)),
        "ids": log.impression_ids,
        "times": [f"{datetime.fromtimestamp(time, UTC):%d %H:%M:%S}" for time in log.times],
        "histories": [log.histories[reader].tolist() for reader in log.readers],
        "slots": (log.bounds.tolist(), log.shown.tolist(), log.clicked.tolist(), log.labelled.tolist()),
    }


def exported(text, quoting):
    rows = (line.split("\t") for line in text.split("\n"))
    csv.writer(file := io.StringIO(), "excel-tab", quoting=quoting).writerows(rows)
    return file.getvalue()


def test_a_title_that_is_all_a_quotation_keeps_its_marks():
    assert summary(NEWS + 'N4\ta\tb\t"Never again"\t""')["stories"]["N4"] == '"Never again"'


def test_quotes_empty_histories_and_unlabelled_impressions_in_time_order():
    assert summary() == {
        "stories": {"N1": '"Nej", siger hun', "N2": '"Et mål\u2028mere', "N-1": "Blå himmel"},
        "ids": ["2", "1"],
        "times": ["15 00:00:01", "15 13:05:00"],
        "histories": [[], [1, 0]],
        "slots": ([0, 2, 4], [1, 2, 0, 2], [False, False, False, True], [False, True]),
    }


@pytest.mark.parametrize(
    "saved",
    [
        lambda text: text.replace("\n", "\r\n"),
        lambda text: text.replace("\n", "\r"),
        lambda text: "\ufeff" + text,
        lambda text: text + "\ufeff" + text,
        lambda text: "November's export\t\t\t\t\n" + text,
        lambda text: exported(text, csv.QUOTE_MINIMAL),
        lambda text: exported(text, csv.QUOTE_ALL),
        lambda text: "\n" + text.replace("\n", "\n\t\t\t\t\n"),
        lambda text: text.replace("\t", " \t ").rstrip("\n"),
        lambda text: text.replace("å", "a\u030a"),
        lambda text: text.replace("11/15/2019 1:05:00 PM", "2019-11-15 13:05:00"),
        lambda text: text.replace("11/15/2019 1:05:00 PM", "2019-11-15T14:05:00+01:00"),
        lambda text: text.replace("1:05:00 PM", "01:05\u202fpm"),
        lambda text: text.replace("1:05:00 PM", "13:05:00"),
        lambda text: text.replace("N1-0 N-1-1", "N1-0  N-1-1 N-1-0"),
    ],
)
def test_files_as_people_save_them_read_the_same(saved):
    assert summary(saved(NEWS), saved(BEHAVIORS)) == summary()


def test_headers_and_utf16():
    news, behaviors = (
        "id\tCategory\tsub\ttitle\n" + NEWS,
        "id\tuser\tTime\thistory\timpressions\n" + BEHAVIORS,
    )
    assert summary(news, behaviors, "utf-16") == summary()


def test_a_story_is_not_taken_for_a_header():
    assert summary(NEWS + "N4\tcategory\tsubcategory\tTitle")["stories"]["N4"] == "Title"


def test_an_unknown_story_is_left_out_of_a_history_with_a_note():
    log = read_mind(NEWS.encode(), BEHAVIORS.replace("N2 N1", "N2 N9 N1").encode())
    assert log.histories[0].tolist() == [1, 0]
    assert "behaviors.tsv, line 1: story 'N9' is not in news.tsv" in log.notes[0]


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("3\tU1\t2019-11-15\tN1-0 N2-1", "expected 5 columns"),
        ("3\tU1\tyesterday\t\tN1-0 N2-1", "the time 'yesterday' should look like"),
        ("3\tU1\t15/11/2019 1:00:00 PM\t\tN1-0", "the time '15/11/2019"),
        ("3\tU1\t2019-11-15\t\tN1-0 N9-1", "story 'N9' is not in news.tsv"),
        ("3\tU1\t2019-11-15\t\tN1 N9", "story 'N9' is not in news.tsv"),
        ("3\tU1\t2019-11-15\t\tN1-0 N2-2", "the label of 'N2-2' should be 0 or 1"),
        ("3\tU1\t2019-11-15\t\tN1-0 N2", "some stories have a label"),
        ("3\tU1\t2019-11-15\tN1\t", "the impression shows no story"),
        ("1\tU1\t11/15/2019 1:05:00 PM\t\tN1-1", "impression '1' appears twice"),
    ],
)
def test_a_bad_impression_is_named_by_file_line_and_cause(line, cause):
    with pytest.raises(InvalidInput, match=re.escape(f"behaviors.tsv, line 3: {cause}")):
        summary(behaviors=BEHAVIORS + line)


def test_an_earlier_line_can_show_that_the_month_comes_first():
    lines = b"1\tU1\t05/31/2023 13:00:00\t\tN1-1\n2\tU1\t06/01/2023 13:00:00\t\tN1-1"
    first, second = read_mind(NEWS.encode(), lines).times
    assert second - first == 24 * 3600


def test_a_date_that_may_have_its_day_first_is_refused():
    with pytest.raises(InvalidInput, match=r"line 1: .*day or the month"):
        summary(behaviors="1\tU1\t01/02/2024 13:00:00\t\tN1-1")


@pytest.mark.parametrize(
    ("news", "message"),
    [
        ("", "news.tsv: the file is empty"),
        (NEWS + "N4\tTitle", "news.tsv, line 4: expected 4 columns"),
        (NEWS + "\ta\tb\tTitle", "news.tsv, line 4: the story id should have"),
        (NEWS + "N1\ta\tb\tOther", "news.tsv, line 4: story 'N1' appears twice"),
        ("News ID\ttitle\tcategory\tabstract\n" + NEWS, "news.tsv, line 1: the columns should be"),
        ("N1\ta\tTitle\t\n", "empty on every line"),
    ],
)
def test_bad_stories(news, message):
    with pytest.raises(InvalidInput, match=re.escape(message)):
        summary(news=news)


def test_folders(tmp_path, monkeypatch):
    config = ClickLogConfig(impressions=20, readers=5, days=2, stories_a_day=20)
    write_click_logs(tmp_path, config)
    train, test = (read_mind(*read_mind_files(tmp_path / part)) for part in ("train", "test"))
    assert len(train) == len(test) == 20
    assert train.times[-1] <= test.times[0]
    assert (tmp_path / "test/behaviors.tsv").read_bytes() == sample_click_logs(config)["test"][
        "behaviors.tsv"
    ]

    (tmp_path / "test/behaviors.tsv").unlink()
    with pytest.raises(NotFound, match=r"behaviors\.tsv: no such file"):
        read_mind_files(tmp_path / "test")
    monkeypatch.setattr(mind, "MAX_FILE_BYTES", 100)
    with pytest.raises(TooLarge, match=r"news\.tsv: the file is larger than"):
        read_mind_files(tmp_path / "train")
