"""The evaluation report's command."""

from pathlib import Path
from typing import Annotated

import typer

from core.errors import InvalidInput
from makeready.cli.console import print_json, progress_bar, remark
from makeready.cli.files import check_writable
from makeready.cli.options import CatalogueOption, JsonOption, named
from makeready.cli.running import mending

commands = typer.Typer()


@commands.command()
def evaluate(
    catalogue: CatalogueOption = "default",
    out: Annotated[Path | None, typer.Option(help="The report; by default evaluation.html.")] = None,
    as_json: JsonOption = False,
) -> None:
    """Compare the methods on this catalogue, in one HTML page or as JSON."""
    from core.evaluation.evaluate import evaluate
    from infra.catalogue.shelf import load_shelf

    target = named(catalogue)
    if out := out or (None if as_json else Path("evaluation.html")):
        check_writable(out, ".html")
    manifest, shelf, collection = mending(
        target.name, lambda: target.view(lambda m: (m, load_shelf(target, m), target.collection(m)))
    )
    if target.waiting(manifest):
        raise InvalidInput("some templates still wait for their distances; evaluate once `status` shows none")
    templates = [collection.entries[id].template() for id in shelf.table.ids]
    with progress_bar() as progress:
        fine_tuned = bool(manifest.space and manifest.space.model.job)
        evaluation = evaluate(shelf, templates, progress, fine_tuned=fine_tuned)
    if as_json:
        print_json(evaluation.model_dump(mode="json"))
    if out:
        from makeready.report.page import render_report

        page = render_report(evaluation, templates, shelf.settings.fit.typography, target.name)
        out.write_text(page, encoding="utf-8")
        (remark if as_json else print)(f"Wrote the report to {out}.")
