"""Commands that look at a catalogue and change nothing."""

from datetime import datetime
from typing import TYPE_CHECKING, Annotated, Any

import typer

from core.plurals import counted
from makeready.cli.console import print_json, print_table, remark
from makeready.cli.options import CatalogueOption, JsonOption, named
from makeready.cli.running import mending

if TYPE_CHECKING:
    from core.catalogue.care import Near
    from core.recommend.shelf import Shelf

commands = typer.Typer()


@commands.command()
def export(catalogue: CatalogueOption = "default") -> None:
    """Print every template, with its usage and cluster, as JSON Lines that `import` reads back."""
    from tasks.export import export

    target = named(catalogue)
    for record in mending(target.name, lambda: export(target)):
        print_json(record)


@commands.command()
def status(catalogue: CatalogueOption = "default", as_json: JsonOption = False) -> None:
    """Show what is served, by which model, and how the last jobs went."""
    from infra.catalogue.catalogue import all_catalogues
    from infra.settings import settings
    from infra.store.backup import unfinished
    from tasks.status import status

    if warning := unfinished(settings().store):
        remark(f"warning: {warning}")
    target = named(catalogue)
    state = mending(target.name, lambda: status(target))
    state |= {"store": settings().store, "catalogues": [known.name for known in all_catalogues()]}
    if as_json:
        print_json(state)
    else:
        for label, text in _status_lines(state).items():
            print(f"{label:<14}{text}")


@commands.command()
def similar(
    id: Annotated[str, typer.Argument(metavar="ID")],
    n: Annotated[int, typer.Option("-n", min=1)] = 10,
    catalogue: CatalogueOption = "default",
    as_json: JsonOption = False,
) -> None:
    """List the layouts nearest to a template's."""
    from core.catalogue.care import similar
    from core.values import Id, Value

    class Asked(Value):
        id: Id

    nearest = similar(_shelf(catalogue), Asked.parse({"id": id}).id, n)
    if as_json:
        print_json({"templates": nearest})
    else:
        print_table(_HEADINGS, map(_cells, nearest))


@commands.command()
def duplicates(
    within: Annotated[
        float | None, typer.Option(min=0, help="The greatest distance that counts as the same.")
    ] = None,
    catalogue: CatalogueOption = "default",
    as_json: JsonOption = False,
) -> None:
    """List groups of near-identical templates, the most used of each first."""
    from core.catalogue.care import NEAR_IDENTICAL, duplicates

    groups = duplicates(_shelf(catalogue), NEAR_IDENTICAL if within is None else within)
    if as_json:
        print_json({"groups": groups})
    elif groups:
        rows = ((number, *_cells(member)) for number, group in enumerate(groups, 1) for member in group)
        print_table(("Group", *_HEADINGS), rows)
    else:
        print("No near-identical templates.")


_HEADINGS = ("Template", "Distance", "Cluster", "Uses")


def _cells(template: "Near") -> tuple[object, ...]:
    return template["id"], f"{template['distance']:.3f}", template["cluster"], f"{template['usage']:,}"


def _shelf(catalogue: str) -> "Shelf":
    from infra.catalogue.serving import shelves

    name = named(catalogue).name
    return mending(name, lambda: shelves().get(name))


def _status_lines(state: dict[str, Any]) -> dict[str, str]:
    others = [name for name in state["catalogues"] if name != state["catalogue"]]
    behind = "" if state["up_to_date"] else "; newer changes are stored but not served yet"
    waiting = f", {state['waiting']:,} waiting for distances" if state["waiting"] else ""
    clusters = counted(state["clusters"], "cluster")
    lines = {
        "Store": state["store"],
        "Catalogue": state["catalogue"] + (f" (others: {', '.join(others)})" if others else ""),
        "Version": f"{state['version']}, of {_time(state['published_at'])}{behind}"
        if state["version"]
        else "none yet",
        "Templates": f"{state['templates']:,} in {clusters}, {state['retired']:,} retired{waiting}",
        "Uses": f"{state['uses'] + state['uses_to_count']:,} recorded",
    }
    if state["model"]:
        lines["Model"] = _model(state["model"])
    if state["earlier_models"]:
        lines["Rollback to"] = "; ".join(map(_model, state["earlier_models"]))
    return lines | {kind.replace("_", " ").capitalize(): _job(job) for kind, job in state["jobs"].items()}


def _model(model: dict[str, Any]) -> str:
    scores = [
        f", {name} {score:.1%}" for name, score in (model["quality"] or {}).items() if score is not None
    ]
    return f"{model['number']} ({model['source']}{''.join(scores)})"


def _job(job: dict[str, Any]) -> str:
    if job["reply"] is None:
        at = ": {stage}, {done:,} of {total:,}".format(**job["progress"]) if job["progress"] else ""
        return f"{job['state']}{at}" + (f" (attempt {job['attempts']})" if job["attempts"] > 1 else "")
    detail = job["reply"].get("error", {}).get("message") or job["reply"].get("reason")
    return f"{job['state']} at {_time(job['finished_at'])}" + (f": {detail}" if detail else "")


def _time(moment: float) -> str:
    from infra.settings import settings

    return datetime.fromtimestamp(moment, settings().timezone).strftime("%Y-%m-%d %H:%M")
