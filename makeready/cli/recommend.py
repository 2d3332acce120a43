"""Asking for templates."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from core.errors import InvalidInput
from makeready.cli.console import print_json, print_table
from makeready.cli.files import read_object, source_name
from makeready.cli.options import JsonOption
from makeready.cli.running import mending

if TYPE_CHECKING:
    from core.recommend.request import Request
    from infra.queue.task import Reply

commands = typer.Typer()

_STORY_SUFFIXES = (".md", ".markdown", ".txt")


@commands.command()
def recommend(
    file: Annotated[
        Path | None, typer.Argument(metavar="[REQUEST.json or -]", help="Or a story file.")
    ] = None,
    n: Annotated[int | None, typer.Option("-n", help="How many; five by default.")] = None,
    catalogue: Annotated[str | None, typer.Option(metavar="NAME", help="One for each newspaper.")] = None,
    method: Annotated[str | None, typer.Option(help="trs (the default), popular or spread.")] = None,
    keep: Annotated[float | None, typer.Option(help="For spread: from 0 (varied) to 1 (familiar).")] = None,
    story: Annotated[Path | None, typer.Option(help="The story, as text, Markdown or ninjs.")] = None,
    photo: Annotated[
        list[Path] | None, typer.Option(metavar="FILE", help="A photo of the story; repeat it for more.")
    ] = None,
    section: Annotated[str | None, typer.Option()] = None,
    editor: Annotated[str | None, typer.Option(help="Whose habits to follow.")] = None,
    as_json: JsonOption = False,
) -> None:
    """Recommend templates that fit and look different from one another. Options override the file."""
    from tasks.recommend import recommend

    options = {
        "n": n,
        "catalogue": catalogue,
        "method": method,
        "keep": keep,
        "section": section,
        "editor": editor,
    }
    request = read_request(
        file, {name: value for name, value in options.items() if value is not None}, story, photo
    )
    reply = mending(request.catalogue, lambda: recommend(request))
    if as_json:
        print_json(reply)
    else:
        print_reply(reply)


def read_request(
    file: Path | None,
    options: dict[str, Any],
    story: Path | None = None,
    photos: Sequence[Path] | None = None,
) -> "Request":
    from core.recommend.request import Request

    if file and not story and file.suffix.lower() in _STORY_SUFFIXES:
        file, story = None, file
    fields = read_object(file) if file else {}
    if "uri" in fields:  # every ninjs item has one, and no request does
        fields = {"ninjs": fields}
    if story and story.suffix.lower() == ".json":
        if photos:
            raise InvalidInput("--photo: a ninjs story names its own pictures")
        options = options | {"ninjs": read_object(story)}
    elif story or photos:
        from core.formats.story import article_from_files

        stated, found = fields.get("article"), article_from_files(story, photos or [])
        options = options | {
            "article": (stated if isinstance(stated, dict) else {}) | found.model_dump(exclude_none=True)
        }
    try:
        return Request.parse(fields | options)
    except InvalidInput as error:
        from_an_option = file is None or str(error).partition(":")[0] in options
        raise InvalidInput(str(error) if from_an_option else f"{source_name(file)}: {error}") from None


def print_reply(reply: "Reply") -> None:
    if "message" in reply:
        print(f"No template to recommend. {reply['message']}")
    for heading, listed in (("Template", reply["templates"]), ("Near miss", reply["near_misses"])):
        if listed:
            rows = (
                (t["id"], f"{t['width']:.0f} × {t['height']:.0f}", t["cluster"], f"{t['usage']:,}", t["why"])
                for t in listed
            )
            print_table((heading, "mm", "Cluster", "Uses", "Why"), rows, wrap="Why")
