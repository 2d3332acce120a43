"""Commands about editors' tastes."""

from typing import Annotated

import typer

from core.plurals import counted
from makeready.cli.console import report
from makeready.cli.options import CatalogueOption, JsonOption, named
from makeready.cli.running import see_through

commands = typer.Typer()


@commands.command("learn-tastes")
def learn_tastes(catalogue: CatalogueOption = "default", as_json: JsonOption = False) -> None:
    """Learn editors' habits from their recorded uses now, without waiting for the schedule."""
    from tasks.editors import learn_tastes

    reply = see_through(learn_tastes, {"catalogue": catalogue})
    report(reply, reply["reason"], as_json)


@commands.command()
def forget(
    editor: Annotated[str, typer.Argument()],
    catalogue: CatalogueOption = "default",
    as_json: JsonOption = False,
) -> None:
    """Remove an editor's name and taste from a catalogue. Their uses still count, as nobody's."""
    from tasks.editors import ForgetEditor, forget_editor

    reply = forget_editor(ForgetEditor.parse({"catalogue": named(catalogue).name, "editor": editor}))
    report(reply, f"Removed the name from {counted(reply['uses'], 'use')}.", as_json)
