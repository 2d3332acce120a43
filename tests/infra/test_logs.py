import json
import logging
import sys
import threading
import warnings

import pytest

from core.errors import Unavailable
from infra.logs import log_as
from infra.queue.task import task_id

log = logging.getLogger("somewhere")


@pytest.fixture
def lines(configure, capsys, monkeypatch):
    """Call it once to start logging, and again for what was logged since."""
    configure(
        MAKEREADY_BROKER_URL="redis://:open%2Fsesame@127.0.0.1:1/0", AWS_SECRET_ACCESS_KEY="wJalrXUtnFEMI"
    )
    for owner, name in ((sys, "excepthook"), (sys, "unraisablehook"), (threading, "excepthook")):
        monkeypatch.setattr(owner, name, getattr(owner, name))
    monkeypatch.setattr(logging.root, "handlers", [])
    level = logging.root.level

    def since():
        if not any(handler.filters for handler in logging.root.handlers):
            logging.root.handlers.clear()  # pytest's own, which must not be closed
            log_as("catalogue")
        return [json.loads(line) for line in capsys.readouterr().err.splitlines()]

    yield since
    logging.captureWarnings(False)
    logging.root.setLevel(level)


def test_an_outage_is_reported_once_a_minute_with_its_count(lines, monkeypatch):
    lines()
    for number in range(500):
        log.warning("cannot refresh %s: %s", "north", Unavailable(f"no answer for uses/{number}.json"))
    log.warning("cannot refresh %s: %s", "south", Unavailable("no answer"))
    assert [line["event"].split(":")[0] for line in lines()] == [
        "cannot refresh north",
        "cannot refresh south",
    ]

    later = log.makeRecord(
        log.name, logging.WARNING, "", 0, "cannot refresh %s: %s", ("north", Unavailable()), None
    )
    later.created += 61
    log.handle(later)
    assert [line["repeated"] for line in lines()] == [499]


def test_every_crashed_task_can_be_found_by_its_id(lines):
    lines()
    for id in ("first", "second"):
        token = task_id.set(id)
        log.error("it failed", exc_info=ValueError("why"))
        task_id.reset(token)
    assert [(line["task_id"], line["role"], line["exception"]) for line in lines()] == [
        (id, "catalogue", "ValueError: why") for id in ("first", "second")
    ]


def test_secrets_are_blanked(lines):
    lines()
    log.error("at rediss://me:p@ss@db:6379/0 with open/sesame", exc_info=OSError("wJalrXUtnFEMI was refused"))
    [line] = lines()
    assert line["event"] == "at rediss://***@db:6379/0 with ***"
    assert line["exception"] == "OSError: *** was refused"


def test_warnings_and_crashed_threads_are_json_too(lines):
    lines()
    with warnings.catch_warnings(action="always"):
        warnings.warn("two\nlines", stacklevel=1)
    thread = threading.Thread(target=lambda: 1 / 0)
    thread.start()
    thread.join()
    assert [line["level"] for line in lines()] == ["warning", "critical"]
