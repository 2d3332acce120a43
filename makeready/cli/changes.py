"""Commands that change what a catalogue holds."""

import json
from datetime import datetime
from pathlib import Path
from typing import Annotated

import typer

from core.errors import InvalidInput
from core.plurals import counted
from makeready.cli.console import remark, report
from makeready.cli.files import check_writable, read_input, read_templates
from makeready.cli.options import CatalogueOption, JsonOption, named
from makeready.cli.running import apply, served

commands = typer.Typer()


@commands.command("import")
def import_(
    paths: Annotated[
        list[Path], typer.Argument(metavar="PATH...", help="JSON, JSON Lines, IDML, IDMS; folders.")
    ],
    catalogue: CatalogueOption = "default",
    skip_invalid: Annotated[bool, typer.Option("--skip-invalid", help="Store the good ones anyway.")] = False,
    roles: Annotated[Path | None, typer.Option(help="Your InDesign style names, mapped to classes.")] = None,
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="List and draw what was found; store nothing.")
    ] = False,
    out: Annotated[Path, typer.Option(help="Where --dry-run draws.")] = Path("import-preview.svg"),
    as_json: JsonOption = False,
) -> None:
    """Add or replace templates, and return once they can be recommended."""
    from tasks.templates import adding

    target = named(catalogue)
    batch = read_templates(paths, roles)
    if skip_invalid and batch.records:
        for problem in batch.problems:
            remark(f"Skipped: {problem}")
        records = batch.records
    else:
        if batch.problems and batch.records:
            remark(f"--skip-invalid would take the {counted(len(batch.records), 'good template')}.")
        records = batch.checked()
    if dry_run:
        from makeready.cli.dry_run import show_found

        check_writable(out, ".svg")
        show_found(records, target.read().settings.fit.typography, out, as_json=as_json)
        return
    reply = apply(target, adding(lambda: records), whole=True)
    if reply["replaced_ids"]:  # two InDesign files of one name would otherwise replace each other unseen
        remark(f"Replaced: {_some(reply['replaced_ids'])}")
    summary = ", ".join(f"{reply[outcome]:,} {outcome}" for outcome in ("added", "replaced", "unchanged"))
    report(reply, f"{counted(len(records), 'template')}: {summary}.", as_json)


@commands.command()
def usage(
    file: Annotated[Path, typer.Argument(help="A table of template id and count: CSV or .xlsx.")],
    catalogue: CatalogueOption = "default",
    as_of: Annotated[str | None, typer.Option(metavar="TIME", help="ISO 8601; by default, now.")] = None,
    as_json: JsonOption = False,
) -> None:
    """Set historical use counts."""
    from core.formats.usage_table import MAX_TABLE_BYTES, read_usage_table
    from core.usage.use import past_moment
    from infra.settings import settings as process_settings
    from tasks.usage import setting_usage

    try:
        moment = past_moment(datetime.fromisoformat(as_of), process_settings().timezone) if as_of else None
    except ValueError:
        raise InvalidInput(f"--as-of: {as_of!r} is not a past time such as 2026-03-31T18:00") from None
    counts = read_usage_table(str(file), read_input(file, MAX_TABLE_BYTES))
    reply = apply(named(catalogue), setting_usage(counts, moment))
    if unknown := reply["unknown"]:
        remark(f"Unknown ids, whose counts wait for their templates: {_some(unknown)}")
    report(reply, f"Usage set for {counted(reply['set'], 'template')}.", as_json)


@commands.command()
def retire(
    ids: Annotated[list[str], typer.Argument(metavar="ID...")],
    catalogue: CatalogueOption = "default",
    as_json: JsonOption = False,
) -> None:
    """Stop recommending templates, keeping their history."""
    from tasks.templates import RetireTemplates, retiring

    reply = apply(named(catalogue), retiring(RetireTemplates.parse({"ids": ids}).ids))
    report(reply, f"Retired {counted(reply['retired'], 'template')}.", as_json)


@commands.command()
def settings(
    changes: Annotated[list[str] | None, typer.Argument(metavar="[NAME=VALUE]...")] = None,
    catalogue: CatalogueOption = "default",
) -> None:
    """Show a catalogue's settings, after changing any that are given."""
    from core.formats.text import parse_json
    from tasks.settings import store_settings

    values = {}
    for name, _, value in (change.partition("=") for change in changes or []):
        try:
            values[name.strip()] = parse_json(value)
        except InvalidInput:
            raise InvalidInput(
                f"{name}: give it as NAME=VALUE, where the value is a number or null"
            ) from None
    target = named(catalogue)
    manifest = served(target, store_settings(target, values)) if values else target.read()
    print(json.dumps(manifest.settings.model_dump(mode="json"), indent=2))


def _some(ids: list[str]) -> str:
    return ", ".join(ids[:20]) + (f" and {len(ids) - 20:,} more" if len(ids) > 20 else "")
