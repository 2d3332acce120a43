"""Ask Makeready for templates from another service. It needs only `pip install "celery[redis]"`.

With MAKEREADY_BROKER_URL set: python recommend_with_celery.py '{"require": {"photo": 1}}'
"""

import json
import multiprocessing
import os
import sys
import time
from contextlib import closing
from multiprocessing.pool import ThreadPool
from typing import Any

from celery import Celery


class NoAnswer(Exception):
    """Redis or the workers did not answer in time. Asking again is always safe."""


class Refused(Exception):
    """Makeready answered with an error; the arguments are its code and its message."""


class Makeready:
    """Make one and share it between threads. Every call ends within `deadline` seconds."""

    def __init__(self, broker_url: str, deadline: float = 2, threads: int = 8) -> None:
        self._deadline = deadline
        self._app = Celery(broker=broker_url, backend=broker_url, set_as_current=False)
        # With Celery's defaults, a frozen Redis holds a call for over half a minute, whatever its timeout.
        self._app.conf.update(
            broker_transport_options={
                "socket_timeout": deadline,
                "socket_connect_timeout": deadline,
                "max_retries": 0,
            },
            redis_socket_timeout=deadline,
            redis_socket_connect_timeout=deadline,
            result_backend_transport_options={"retry_policy": {"max_retries": 0}},
            task_publish_retry=False,
        )
        # Even so it can wait on several sockets in turn, and only a thread holds that to one deadline.
        # This pool's threads, unlike an executor's, do not keep the process from exiting.
        self._pool = ThreadPool(threads)

    def recommend(self, request: dict[str, Any]) -> dict[str, Any]:
        asked = self._pool.apply_async(self._ask, (request, time.monotonic() + self._deadline))
        try:
            reply = asked.get(self._deadline)
        except multiprocessing.TimeoutError:
            raise NoAnswer(f"no reply within {self._deadline:g} s") from None
        if "error" in reply:
            raise Refused(reply["error"]["code"], reply["error"]["message"])
        return reply

    def close(self) -> None:
        self._pool.terminate()

    def _ask(self, request: dict[str, Any], until: float) -> Any:
        json.dumps(request)  # so that a request that is not JSON is not taken for an outage
        if (left := until - time.monotonic()) <= 0:
            raise NoAnswer("too many calls are waiting")
        try:
            # It expires, so that a worker that comes back answers nobody who has given up.
            result = self._app.send_task("makeready.recommend", [request], queue="recommend", expires=left)
            try:
                return result.get(timeout=left)
            finally:
                # Unsubscribe here, or the result's destructor will, on whichever thread collects it.
                backend, result.backend = result.backend, None
                backend.remove_pending_result(result)
        except Exception as error:  # Celery, kombu and redis each have their own, and raise RuntimeError too
            raise NoAnswer(str(error).strip()) from error


def main() -> None:
    with closing(Makeready(os.environ["MAKEREADY_BROKER_URL"])) as makeready:
        try:
            reply = makeready.recommend(json.loads(sys.argv[1]) if sys.argv[1:] else {})
        except (NoAnswer, Refused) as error:
            sys.exit(f"{type(error).__name__}: {error}")
    for template in reply["templates"]:
        print(template["id"], template["why"], sep="\t")


if __name__ == "__main__":
    main()
