"""Running the service, and looking after it."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from core.errors import InvalidInput, Unavailable
from core.plurals import counted
from makeready.cli.console import progress_bar, report
from makeready.cli.options import JsonOption

if TYPE_CHECKING:
    from workers.roles import WorkerRole

commands = typer.Typer()


@commands.command()
def up(
    data: Annotated[
        Path | None,
        typer.Option(metavar="FOLDER", help="Where it keeps its data; by default your data folder."),
    ] = None,
    port: Annotated[int | None, typer.Option(min=1, max=65_535, help="The page's; it is remembered.")] = None,
) -> None:
    """Run the whole service on this machine until Ctrl-C: Redis, MinIO, workers, beat and the page."""
    from platformdirs import user_data_path

    from workers.up import run_service

    run_service(data or user_data_path("makeready") / "service", port, lambda text: print(text, flush=True))


@commands.command()
def worker(
    role: Annotated[str, typer.Argument(metavar="ROLE", help="The queue's name, such as recommend.")],
    metrics_port: Annotated[
        int | None,
        typer.Option(min=0, max=65_535, help="By default the role's own, or a free one if that is taken."),
    ] = None,
    metrics_host: Annotated[str, typer.Option(help="0.0.0.0 in a container.")] = "127.0.0.1",
) -> None:
    """Serve one queue until stopped."""
    from workers.worker import run_worker

    raise typer.Exit(run_worker(_role(role), metrics_host, metrics_port))


@commands.command()
def beat() -> None:
    """Send the periodic jobs until stopped. Running two does no harm."""
    from workers.beat import run_beat

    run_beat()


@commands.command()
def health(
    roles: Annotated[list[str] | None, typer.Argument(metavar="[ROLE]...", help="By default, all.")] = None,
    local: Annotated[bool, typer.Option("--local", help="Count only workers on this host.")] = False,
    timeout: Annotated[float, typer.Option(min=0.1, metavar="SECONDS")] = 3,
) -> None:
    """Exit 0 only if a worker of each role takes a message from its queue, or has every thread busy."""
    import socket
    from concurrent.futures import ThreadPoolExecutor

    from workers.health import check
    from workers.roles import ROLES

    queues, host = [_role(name).queue for name in roles or ROLES], socket.gethostname() if local else None
    with ThreadPoolExecutor(len(queues)) as pool:
        checks = {queue: pool.submit(check, queue, timeout, host) for queue in queues}
    for queue, outcome in checks.items():
        try:
            print(f"{queue}: ok, {outcome.result()}")
        except Unavailable as error:
            print(f"{queue}: FAILING, {error}")
    raise typer.Exit(1 if any(outcome.exception() for outcome in checks.values()) else 0)


@commands.command()
def backup(
    destination: Annotated[str, typer.Argument(help="An empty folder, or s3://bucket/prefix.")],
    as_json: JsonOption = False,
) -> None:
    """Copy the store while it is in use. To restore, set MAKEREADY_STORE to the copy and copy it back."""
    from infra.settings import settings
    from infra.store.backup import copy_store

    if not destination.strip():
        raise InvalidInput("the destination is empty; name a folder or s3://bucket/prefix")
    with progress_bar() as progress:
        copied = copy_store(settings().store, destination, progress)
    what = f"{counted(len(copied.catalogues), 'catalogue')} and {counted(copied.inbox_files, 'inbox file')}"
    report(vars(copied), f"Copied {what} from {settings().store} to {destination}.", as_json)


def _role(name: str) -> "WorkerRole":
    from workers.roles import ROLES

    if name not in ROLES:
        raise InvalidInput(f"there is no role {name!r}; the roles are {', '.join(ROLES)}")
    return ROLES[name]
