"""Watching the service while things go wrong."""

import threading

from infra.catalogue.catalogue import open_catalogue
from tests.support.service import stock_client


class Caller:
    """Asks for recommendations all along, and checks on leaving that each version told one story."""

    def __init__(self, service):
        self._client = stock_client(service.environment["MAKEREADY_BROKER_URL"])
        self._stopped = threading.Event()
        self._thread = threading.Thread(target=self._ask)
        self.replies = []

    def _ask(self):
        while not self._stopped.wait(0.05):
            asked = self._client.send_task("makeready.recommend", [{"n": 8}], queue="recommend")
            self.replies.append(asked.get(timeout=60))

    def __enter__(self):
        self._thread.start()
        return self

    def __exit__(self, failure, *_):
        self._stopped.set()
        self._thread.join()
        self._client.close()
        if failure is None:
            assert self.replies
            assert [reply for reply in self.replies if "error" in reply] == []
            versions = [reply["version"] for reply in self.replies]
            assert versions == sorted(versions)
            first = {reply["version"]: reply for reply in reversed(self.replies)}
            assert all(reply == first[reply["version"]] for reply in self.replies)


def job(kind):
    return open_catalogue("default").jobs.latest().get(kind)


def scratch_files(part):
    catalogue = open_catalogue("default")
    return [item for item in catalogue.store.scan(f"{catalogue.prefix}work/") if part in item.key]


def kill(process):
    process.kill()
    process.wait()
