"""The HTTP server's command."""

from typing import Annotated

import typer

commands = typer.Typer()


@commands.command()
def serve(
    port: Annotated[int, typer.Option(min=0, max=65_535, help="0 picks a free one.")] = 8000,
    host: Annotated[str, typer.Option(help="Any but loopback needs MAKEREADY_API_TOKEN.")] = "127.0.0.1",
) -> None:
    """Serve the HTTP API, the editor's page and the catalogue page until stopped."""
    from makeready.web.server import run_server

    raise typer.Exit(0 if run_server(host, port) else 1)
