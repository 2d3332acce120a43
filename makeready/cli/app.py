"""The `makeready` command."""

import atexit
import gc
import io
import logging
import sys
from typing import Annotated

import typer

from core.errors import InvalidInput, MakereadyError
from makeready.cli import changes, demo, editors, evaluate, looking, models, news, recommend, serve, service
from makeready.cli.console import discard, print_json, remark

app = typer.Typer(
    help="Five page templates that fit the story and look different from one another.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)
for panel, module in (
    ("Recommending", recommend),
    ("Recommending", demo),
    ("Changing a catalogue", changes),
    ("Looking at a catalogue", looking),
    ("Looking at a catalogue", evaluate),
    ("The model", models),
    ("Editors", editors),
    ("The service", serve),
    ("The service", service),
):
    for command in module.commands.registered_commands:
        command.rich_help_panel = panel
    app.add_typer(module.commands)
app.add_typer(news.commands, rich_help_panel="News for readers")


def _print_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        print(version("makeready"))
        raise typer.Exit


@app.callback()
def _options(
    _: Annotated[bool, typer.Option("--version", callback=_print_version, help="Print the version.")] = False,
) -> None:
    pass


def main() -> None:
    # Importing torch and reading templates make a million objects that all stay: looking for
    # garbage among them, as they come and again at exit, would take a fifth of a short command.
    gc.set_threshold(100_000)
    atexit.register(gc.freeze)
    logging.basicConfig(format="%(message)s")
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        try:
            app(prog_name="makeready")
        finally:
            sys.stdout.flush()
    except OSError as error:
        if error.filename:  # one that was named for output
            _fail(InvalidInput(f"{error.filename}: {error.strerror}"))
        discard(sys.stdout)
        if isinstance(error, BrokenPipeError):
            sys.exit(1)
        _fail(MakereadyError(f"the output cannot be written: {error.strerror or error}"))
    except MakereadyError as error:
        _fail(error)


def _fail(error: MakereadyError) -> None:
    remark(f"error: {error}")
    if "--json" in sys.argv:
        print_json(error.reply())
    sys.exit(2 if isinstance(error, InvalidInput) else 1)
