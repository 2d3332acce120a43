"""Commands about news for readers."""

import typer

from makeready.cli.news import demo, events, models, recommend

commands = typer.Typer(name="news", help="Recommend stories to readers.", no_args_is_help=True)
for module in (models, recommend, events, demo):
    commands.add_typer(module.commands)
