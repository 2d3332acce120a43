"""Long-running processes."""

import signal
import threading
from typing import Annotated, Literal

import typer

commands = typer.Typer()


@commands.command()
def worker(role: Annotated[Literal["recommend", "catalogue", "gpu"], typer.Argument()]) -> None:
    """Serve one queue until stopped."""
    from workers.roles import ROLES
    from workers.worker import run_worker

    raise typer.Exit(run_worker(ROLES[role]))


@commands.command()
def beat() -> None:
    """Send the periodic jobs until stopped. Running two does no harm."""
    from infra.logs import log_as
    from infra.queue.app import broker_url
    from workers.beat import keep_schedule

    broker_url()
    log_as("beat")
    stopped = threading.Event()
    for stop in (signal.SIGINT, signal.SIGTERM):
        signal.signal(stop, lambda *_: stopped.set())
    keep_schedule(stopped)
