"""Reading what running processes log and expose, and freezing them."""

import json
import signal
from contextlib import contextmanager
from http.client import HTTPConnection

import psutil
from prometheus_client.parser import text_string_to_metric_families

from infra.servers.local import LocalRedis
from tests.support.service import Service


@contextmanager
def one_worker(folder):
    """A recommend worker on a Redis of its own, which a test may stop."""
    with (
        LocalRedis(folder / "redis") as server,
        Service(folder, server.environment | {"MAKEREADY_STORE": str(folder / "store")}) as service,
    ):
        service.redis = server
        [service.worker] = service.workers("recommend")
        yield service


def logged(path):
    """Every finished line, each of which must be JSON."""
    return [json.loads(line) for line in path.read_text().split("\n")[:-1]]


def metrics_port(worker):
    return next(line["metrics_port"] for line in logged(worker.log) if line["event"] == "ready")


def fetch(port, path):
    connection = HTTPConnection("127.0.0.1", port, timeout=20)
    try:
        connection.request("GET", path)
        response = connection.getresponse()
        assert response.status == 200
        return response.read()
    finally:
        connection.close()


class Scraped:
    def __init__(self, body):
        families = text_string_to_metric_families(body.decode())
        self.samples = [sample for family in families for sample in family.samples]

    def __call__(self, name, **labels):
        """The value of the one sample with these labels, or None."""
        values = [s.value for s in self.samples if s.name == name and labels.items() <= s.labels.items()]
        assert len(values) <= 1
        return values[0] if values else None


@contextmanager
def frozen(process):
    process.send_signal(signal.SIGSTOP)
    try:
        yield
    finally:
        process.send_signal(signal.SIGCONT)


def has_ended(process: psutil.Process):
    try:
        return not process.is_running() or process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True
