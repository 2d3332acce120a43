import subprocess
import time

import psutil

from core.errors import Unavailable
from tests.support.service import eventually
from tests.support.watching import has_ended
from workers.supervisor import Child, stop_all


def test_the_pause_doubles_while_a_child_keeps_failing(monkeypatch):
    now, tries = [0.0], []
    monkeypatch.setattr(time, "monotonic", lambda: now[0])

    def launch():
        tries.append(now[0])
        raise Unavailable("its port is taken")

    child = Child("redis", launch)
    while now[0] < 100:
        child.tend()
        now[0] += 0.25
    assert tries == [0, 0.5, 1.5, 3.5, 7.5, 15.5, 31.5, 61.5, 91.5]


def test_a_child_that_will_not_stop_is_killed_with_all_that_it_started():
    child = Child(
        "deaf", lambda: subprocess.Popen(["sh", "-c", "trap '' TERM; sleep 60 & wait"], process_group=0)
    )
    child.start()
    [grandchild] = eventually(psutil.Process(child.process.pid).children)
    stop_all([child], hurried=lambda: True)
    assert child.process.returncode == -9
    eventually(lambda: has_ended(grandchild))
