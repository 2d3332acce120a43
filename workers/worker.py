"""Running one worker until it is told to stop."""

import gc
import logging
import os
import signal
import socket
from typing import Any

from celery import bootsteps, signals
from celery.apps.worker import Worker
from celery.worker import state
from celery.worker.consumer import Consumer
from kombu import Exchange, Queue

from core.errors import Unavailable
from infra.logs import log_as
from infra.metrics import serve_metrics
from infra.queue.app import broker_url, create_app
from infra.queue.lease import shutting_down
from infra.queue.serving import serve_tasks
from workers.health import answer_probes, say_busy
from workers.roles import WorkerRole
from workers.task_log import log_tasks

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
            consumer.timer.call_repeatedly(1, _tell_if_busy, (consumer,)),
        ]

    def stop(self, consumer: Any) -> None:
        for timer in getattr(self, "_timers", []):
            timer.cancel()


def _tell_if_busy(consumer: Any) -> None:
    """Stands in for the answer to a health probe while no thread is free to give one."""
    [queue] = consumer.app.conf.task_queues
    if len(state.active_requests) >= consumer.pool.limit and consumer.task_consumer.consuming_from(queue):
        say_busy(queue.name)


class _Consumer(Consumer):
    def ensure_connected(self, conn: Any) -> Any:
        """Celery's pauses grow to 30 s, which would prolong an outage by as much."""

        def failed(error: Exception, _: float) -> None:
            log.warning("%s", Unavailable(f"Redis cannot be reached: {error}"))

        return conn.ensure_connection(
            failed, callback=state.maybe_shutdown, interval_start=1, interval_step=0, interval_max=1
        )


class _Worker(Worker):
    def install_platform_tweaks(self, worker: Any) -> None:
        """Celery's own signal handlers print past the log, and make Ctrl-C a failure."""

        def stop(number: int, _: object) -> None:
            if shutting_down.is_set() and number == signal.SIGINT:
                os._exit(130)  # unfinished work is taken over, as after any crash
            shutting_down.set()
            state.should_stop = 0  # type: ignore[assignment]  # the exit code

        for number in (signal.SIGINT, signal.SIGTERM):
            signal.signal(number, stop)


def run_worker(role: WorkerRole, metrics_host: str = "127.0.0.1", metrics_port: int | None = None) -> int:
    app = create_app(broker_url(), role.queue)
    log_as(role.queue)
    role.warm_up()
    ready = {"pid": os.getpid(), "metrics_port": serve_metrics(role.queue, metrics_host, metrics_port)}
    answer_probes(role.queue)
    log_tasks(role.queue)
    serve_tasks(app, role.max_bytes)
    app.conf.task_queues = [Queue(role.queue, Exchange(role.queue), role.queue, no_ack=not role.redelivers)]
    if role.threads > 1:
        app.steps["consumer"].add(_Timers)
    # Having a receiver keeps Celery off our logging.
    signals.setup_logging.connect(lambda **_: None, weak=False)
    signals.worker_ready.connect(lambda **_: log.info("ready", extra={"fields": ready}), weak=False)
    gc.freeze()  # full collections then skip all that start-up loaded, instead of pausing a request for it
    worker = _Worker(
        app=app,
        consumer_cls=_Consumer,
        hostname=f"{role.queue}-{os.getpid()}@{socket.gethostname()}",
        pool_cls="solo" if role.threads == 1 else "threads",
        concurrency=role.threads,
        without_gossip=True,
        without_mingle=True,
        without_heartbeat=True,
        quiet=True,
    )
    worker.start()
    log.info("stopped")
    return int(worker.exitcode or 0)
