"""The yardstick for latency: an empty task on a Celery worker with stock settings."""

import os
import subprocess
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from celery import Celery

from tests.support.service import stock_client

app = Celery(__name__)  # CELERY_BROKER_URL and CELERY_RESULT_BACKEND are all that it is told


@app.task(name="empty")
def empty() -> None:
    pass


@contextmanager
def stock_worker(redis_url: str) -> Iterator[Callable[[], object]]:
    """Yields a function that makes one round trip."""
    environment = os.environ | {"CELERY_BROKER_URL": redis_url, "CELERY_RESULT_BACKEND": redis_url}
    command = [sys.executable, "-m", "celery", "--app", __name__, "worker"]
    client = stock_client(redis_url)
    with subprocess.Popen(
        command, env=environment, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
    ) as worker:
        try:
            client.send_task("empty").get(timeout=60)
            yield lambda: client.send_task("empty").get(timeout=10)
        finally:
            worker.terminate()
