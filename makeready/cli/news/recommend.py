"""One reader's list."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from core.errors import InvalidInput
from core.plurals import counted
from makeready.cli.console import print_json, print_table, remark
from makeready.cli.files import read_object, source_name
from makeready.cli.news.models import PersonalOption
from makeready.cli.options import JsonOption

if TYPE_CHECKING:
    from infra.queue.task import Reply

commands = typer.Typer()


@commands.command()
def recommend(
    words: Annotated[list[str] | None, typer.Argument(metavar="[REQUEST.json or -]")] = None,
    history: Annotated[
        list[str] | None, typer.Option(metavar="ID...", help="What the reader has read, oldest first.")
    ] = None,
    n: Annotated[int | None, typer.Option("-n", help="How many; ten by default.")] = None,
    personal: PersonalOption = None,
    catalogue: Annotated[str | None, typer.Option(metavar="NAME", help="One for each newspaper.")] = None,
    as_json: JsonOption = False,
) -> None:
    """Recommend stories to a reader. Options override the file."""
    from tasks.news.recommend import RecommendNews, recommend_news

    # An option takes one word, so the rest of `--history A B C` arrive as arguments.
    files = [word for word in words or () if not history or word == "-" or word.lower().endswith(".json")]
    if len(files) > 1:
        raise InvalidInput("give one request file; a reader's stories follow --history")
    read = [*(history or ()), *(word for word in words or () if word not in files)]
    ids = " ".join(read).replace(",", " ").split() if history else None
    given = {"history": ids, "n": n, "personal": personal, "catalogue": catalogue}
    options = {name: value for name, value in given.items() if value is not None}
    RecommendNews.parse(options)
    fields = read_object(Path(files[0])) if files else {}
    try:
        request = RecommendNews.parse(fields | options)
    except InvalidInput as error:
        raise InvalidInput(f"{source_name(Path(files[0]))}: {error}") from None
    (print_json if as_json else print_stories)(recommend_news(request))


def print_stories(reply: "Reply") -> None:
    from core.values import printable

    rows = ((story["id"], f"{story['score']:.2f}", printable(story["title"])) for story in reply["stories"])
    print_table(("Story", "Score", "Title"), rows, wrap="Title")
    if unknown := reply["unknown"]:
        remark(f"Left out {counted(len(unknown), 'unknown id')}: {', '.join(unknown[:10])}")
