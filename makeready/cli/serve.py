"""The HTTP server's command."""

import typer

commands = typer.Typer()
