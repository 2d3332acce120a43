import json
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support.service import eventually
from tests.support.watching import frozen, one_worker

EXAMPLES = Path(__file__).parents[2] / "examples"
# Makes one call for each line that it reads, in a process that can import nothing of Makeready's.
CALLER = """
import json, sys, time
sys.modules.update(dict.fromkeys(["core", "infra", "tasks", "workers", "makeready"]))
from recommend_with_celery import Makeready, NoAnswer, Refused

makeready = Makeready(sys.argv[1], deadline=1, threads=2)
for line in sys.stdin:
    started = time.monotonic()
    try:
        outcome = list(makeready.recommend(json.loads(line)))
    except (NoAnswer, Refused) as error:
        outcome = [type(error).__name__, *error.args]
    print(json.dumps([outcome, time.monotonic() - started]), flush=True)
"""


@pytest.fixture(scope="module")
def running(tmp_path_factory):
    with one_worker(tmp_path_factory.mktemp("example")) as service:
        yield service


@pytest.fixture
def ask(running):
    command = [sys.executable, "-B", "-c", CALLER, running.redis.url]
    with subprocess.Popen(
        command, cwd=EXAMPLES, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
    ) as caller:

        def call(request):
            print(json.dumps(request), file=caller.stdin, flush=True)
            outcome, seconds = json.loads(caller.stdout.readline())
            assert seconds < 1.9  # a second wait on a socket would make it 2
            return outcome

        yield call
        caller.stdin.close()
        try:
            assert caller.wait(20) == 0
        finally:
            caller.kill()


def test_it_fails_within_its_deadline_while_redis_is_away_and_then_recovers(running, ask):
    eventually(lambda: "templates" in ask({}))
    assert eventually(lambda: "Refused" in (outcome := ask({"n": 0})) and outcome)[1] == "invalid_request"

    with frozen(running.redis.process):
        assert [ask({})[0] for _ in range(3)] == ["NoAnswer"] * 3
    eventually(lambda: "templates" in ask({}))

    running.redis.stop()
    try:
        assert [ask({})[0] for _ in range(3)] == ["NoAnswer"] * 3
    finally:
        running.redis.start()
    eventually(lambda: all("templates" in ask({}) for _ in range(4)))


def test_as_a_script_it_exits_with_the_cause_while_redis_is_frozen(running):
    script = [sys.executable, EXAMPLES / "recommend_with_celery.py"]
    with frozen(running.redis.process):
        done = subprocess.run(script, env=running.environment, capture_output=True, text=True, timeout=20)
    assert done.returncode == 1
    assert "NoAnswer" in done.stderr
    assert running.redis.secret not in done.stderr
