"""Running one worker until it is told to stop."""

import gc
import logging
import os
import socket
from typing import Any

from celery import bootsteps, signals
from kombu import Exchange, Queue

from infra.logs import log_as
from infra.queue.app import broker_url, create_app
from infra.queue.lease import shutting_down
from infra.queue.serving import serve_tasks
from workers.roles import WorkerRole

log = logging.getLogger(__name__)


class _Timers(bootsteps.StartStopStep):
    """What Celery's event loop would otherwise do too late for a thread pool on Redis."""

    requires = ("celery.worker.consumer.tasks:Tasks",)

    def start(self, consumer: Any) -> None:
        qos = consumer.task_consumer.channel.qos
        self._timers = [
            # Threads leave their acknowledgements for the loop, which sleeps until a timer is due.
            consumer.timer.call_repeatedly(0.05, lambda: None),
            # A dead worker's messages are looked for only every 100 s, and ten at a time.
            consumer.timer.call_repeatedly(5, lambda: qos.restore_visible(num=1_000, interval=1)),
        ]

    def stop(self, consumer: Any) -> None:
        for timer in getattr(self, "_timers", []):
            timer.cancel()


def run_worker(role: WorkerRole) -> int:
    app = create_app(broker_url(), role.queue)
    log_as(role.queue)
    role.warm_up()
    serve_tasks(app, role.max_bytes)
    app.conf.task_queues = [Queue(role.queue, Exchange(role.queue), role.queue, no_ack=not role.redelivers)]
    if role.threads > 1:
        app.steps["consumer"].add(_Timers)
    signals.setup_logging.connect(
        lambda **_: None, weak=False
    )  # having a receiver keeps Celery off our logging
    signals.worker_ready.connect(lambda **_: log.info("ready"), weak=False)
    signals.worker_shutting_down.connect(lambda **_: shutting_down.set(), weak=False)
    gc.freeze()  # full collections then skip all that start-up loaded, instead of pausing a request for it
    worker = app.Worker(
        hostname=f"{role.queue}-{os.getpid()}@{socket.gethostname()}",
        pool_cls="solo" if role.threads == 1 else "threads",
        concurrency=role.threads,
        without_gossip=True,
        without_mingle=True,
        without_heartbeat=True,
        quiet=True,
    )
    worker.start()
    return int(worker.exitcode or 0)
