"""The service as real processes, and a stock Celery client to call it."""

import os
import signal
import subprocess
import sys
import time
from pathlib import Path

from celery import Celery

COMMAND = [sys.executable, "-P", "-m", "makeready"]
QUEUES = {"recommend": "recommend", "train": "gpu", "embed": "gpu"}


def eventually(check, seconds=60, every=0.05):
    """The first true value of `check`. The limit is generous: it ends a hang, and times nothing."""
    deadline = time.monotonic() + seconds
    while not (value := check()):
        assert time.monotonic() < deadline, f"still {value!r} after {seconds} s"
        time.sleep(every)
    return value


def stock_client(redis_url):
    client = Celery(broker=redis_url, backend=redis_url, set_as_current=False)
    # A result unsubscribes when it is collected: from any thread, and for minutes if Redis is gone.
    client.AsyncResult.__del__ = lambda result: None
    return client


class Service:
    """Starts processes with this environment, and ends all of them on leaving."""

    def __init__(self, logs: Path, environment: dict[str, str]):
        self.logs, self.environment = logs, os.environ | environment
        self.processes: list[subprocess.Popen] = []
        self.client = stock_client(self.environment.get("MAKEREADY_BROKER_URL"))

    def start(self, *arguments, **environment):
        log = self.logs / f"{'-'.join(arguments[:2])}-{len(self.processes)}.log"
        with log.open("wb") as output:
            process = subprocess.Popen(
                [*COMMAND, *arguments], env=self.environment | environment, stdout=output, stderr=output
            )
        process.log = log
        self.processes.append(process)
        return process

    def workers(self, *roles, **environment):
        """Start them together, and return once each is consuming."""
        started = [self.start("worker", role, **environment) for role in roles]
        for process in started:
            eventually(lambda p=process: p.poll() is not None or '"ready"' in p.log.read_text(), 120)
            assert process.poll() is None, process.log.read_text()
        return started

    def send(self, name, argument, queue=None, **options):
        queue = queue or QUEUES.get(name, "catalogue")
        return self.client.send_task(f"makeready.{name}", [argument], queue=queue, **options)

    def call(self, name, argument, timeout=60, **options):
        return self.send(name, argument, **options).get(timeout=timeout)

    def gather(self, sent):
        """Their replies. `get` would pause a second on each one that overtook an earlier one."""
        return [eventually(lambda each=each: each.ready() and [each.result], 120)[0] for each in sent]

    def run(self, *arguments, check=True):
        done = subprocess.run(
            [*COMMAND, *map(str, arguments)], env=self.environment, capture_output=True, text=True
        )
        assert not check or done.returncode == 0, done.stderr
        return done

    def __enter__(self):
        return self

    def __exit__(self, *_):
        for process in self.processes:
            process.send_signal(signal.SIGKILL)
            process.wait()
        self.client.close()
