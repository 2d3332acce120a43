"""Commands about the model, and what is derived with it."""

from pathlib import Path
from typing import Annotated, Literal

import typer

from core.plurals import counted
from makeready.cli.console import progress_bar, report
from makeready.cli.files import check_writable, read_templates
from makeready.cli.options import CatalogueOption, JsonOption, named
from makeready.cli.running import see_through

commands = typer.Typer()


@commands.command()
def distances(
    file: Annotated[Path, typer.Argument(help="Templates.")],
    out: Annotated[Path, typer.Option(metavar="D.npy")],
    measure: Annotated[Literal["gmn", "tdiou"], typer.Option(help="tdiou gives 1 - similarity.")] = "gmn",
    catalogue: CatalogueOption = "default",
) -> None:
    """Write the square matrix of distances between a file's templates, in file order. Stores nothing."""
    import numpy as np

    from core.catalogue.holdings import refuse_past_limit

    target = named(catalogue)
    check_writable(out, ".npy")
    templates = read_templates([file]).checked()
    refuse_past_limit(len(templates))
    with progress_bar() as progress:
        if measure == "tdiou":
            from core.tdiou.similarity import similarities

            matrix = np.empty((len(templates), len(templates)), np.float32)
            np.subtract(1, similarities(templates), out=matrix)
        else:
            from infra.catalogue.models import matcher

            model = target.view(
                lambda manifest: matcher(target, manifest.space.model if manifest.space else None)
            )
            matrix = model.distances(model.encode(templates), progress=progress)
    with out.open("wb") as stream:
        np.save(stream, matrix)
    print(f"Wrote {len(matrix):,} × {len(matrix):,} distances to {out}.")


@commands.command()
def train(
    catalogue: CatalogueOption = "default",
    steps: Annotated[int | None, typer.Option(help="Train longer or shorter than the default.")] = None,
    seed: int = 0,
    as_json: JsonOption = False,
) -> None:
    """Fine-tune the model on this catalogue; it is replaced only if better on held-out templates."""
    from tasks.models import train

    reply = see_through(train, {"catalogue": catalogue, "steps": steps, "seed": seed})
    outcome = "is now in use" if reply["replaced"] else "stays in use"
    report(reply, f"{reply['reason']} Model {reply['model']} {outcome}.", as_json)


@commands.command()
def rollback(
    catalogue: CatalogueOption = "default",
    to: Annotated[int | None, typer.Option(metavar="MODEL", help="By default, the one before.")] = None,
    as_json: JsonOption = False,
) -> None:
    """Return to an earlier model and its clusters. No template or use is dropped."""
    from tasks.models import rollback

    reply = see_through(rollback, {"catalogue": catalogue, "model": to})
    report(reply, f"Model {reply['model']} is now in use.", as_json)


@commands.command()
def recluster(catalogue: CatalogueOption = "default", as_json: JsonOption = False) -> None:
    """Cluster the whole catalogue anew."""
    from tasks.recluster import recluster

    reply = see_through(recluster, {"catalogue": catalogue})
    unchanged = "" if reply["reclustered"] else "; nothing has changed since the last run"
    report(reply, f"{counted(reply['clusters'], 'cluster')}{unchanged}.", as_json)


@commands.command()
def repair(catalogue: CatalogueOption = "default", as_json: JsonOption = False) -> None:
    """Check every stored artifact, and mend those that are damaged."""
    from tasks.repair import repair

    reply = see_through(repair, {"catalogue": catalogue})
    report(
        reply, f"Checked {counted(reply['checked'], 'artifact')}; {len(reply['damaged'])} damaged.", as_json
    )
