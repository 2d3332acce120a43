"""Trying Makeready: the main job from end to end in a store of its own, and a sample to import."""

import tempfile
from pathlib import Path
from typing import Annotated, Any

import typer

from makeready.cli.changes import usage
from makeready.cli.console import print_json
from makeready.cli.files import check_writable, read_templates
from makeready.cli.options import named
from makeready.cli.recommend import print_reply, read_request
from makeready.cli.running import apply

commands = typer.Typer()

_SAMPLE_SIZE = 452  # as in the template paper
_SAMPLE_REQUEST = {
    "article": {"title_chars": 42, "body_chars": 1600, "photos": [{"width": 3000, "height": 2000}] * 2},
    "max_per_cluster": 1,
}


@commands.command()
def demo(
    templates: Annotated[list[Path] | None, typer.Argument(help="Yours, in place of the sample.")] = None,
    usage_table: Annotated[Path | None, typer.Option("--usage", help="Their use counts.")] = None,
    request_file: Annotated[Path | None, typer.Option("--request", help="A request, or a story.")] = None,
    out: Annotated[Path, typer.Option(help="Where to draw.")] = Path("out/recommendations.svg"),
) -> None:
    """Recommend from a sample catalogue or your files, and draw the list. Your own store is left alone."""
    from core.preview.sheet import Row, render_sheet
    from core.samples.templates import sample_catalogue
    from infra.settings import change_settings
    from tasks.recommend import recommend
    from tasks.templates import adding

    records = read_templates(templates).checked() if templates else sample_catalogue(_SAMPLE_SIZE, 0)
    request = read_request(
        request_file, {"catalogue": "default"} | ({} if templates or request_file else _SAMPLE_REQUEST)
    )
    out.parent.mkdir(parents=True, exist_ok=True)
    check_writable(out, ".svg")
    with tempfile.TemporaryDirectory(prefix="makeready-demo-") as store:
        change_settings(MAKEREADY_STORE=store, MAKEREADY_BROKER_URL="")
        apply(named("default"), adding(lambda: records), whole=True)
        if usage_table:
            usage(usage_table)
        lists = {
            "Makeready recommends": recommend(request),
            "The most popular": recommend(request.model_copy(update={"method": "popular", "keep": None})),
        }

    by_id = {record.id: record.template for record in records}
    rows = [
        Row(heading, [(by_id[t["id"]], _caption(t)) for t in reply["templates"]])
        for heading, reply in lists.items()
    ]
    out.write_text(render_sheet(rows), encoding="utf-8")
    print("Request:", request.model_dump_json(exclude_defaults=True))
    for heading, reply in lists.items():
        print(f"\n{heading}, of {reply['admissible']:,} suitable templates in {len(records):,}:\n")
        print_reply(reply)
    print(f"\nBoth lists are drawn to scale in {out}.")


@commands.command()
def sample() -> None:
    """Print the demo's generated catalogue, with its usage, as JSON Lines that `import` reads."""
    from core.samples.templates import sample_catalogue

    for record in sample_catalogue(_SAMPLE_SIZE, 0):
        print_json(record.as_json())


def _caption(listed: dict[str, Any]) -> str:
    return f"{listed['id']} · cluster\u00a0{listed['cluster']} · {listed['usage']:,}\u00a0uses"
