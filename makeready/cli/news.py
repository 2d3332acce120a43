"""Commands about news for readers."""

import tempfile
from collections.abc import Mapping, Sequence
from datetime import UTC, datetime
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

import typer

from core.errors import InvalidInput
from makeready.cli.console import count, print_json, print_table, progress_bar, remark, report
from makeready.cli.options import CatalogueOption, JsonOption, read_file, read_object, source_name

if TYPE_CHECKING:
    from core.news.log import ClickLog
    from infra.queue.task import Reply, Task

commands = typer.Typer(name="news", help="Recommend stories to readers.", no_args_is_help=True)

LogArgument = Annotated[Path, typer.Argument(metavar="DIR", help="Holds news.tsv and behaviors.tsv.")]
PersonalOption = Annotated[
    float | None, typer.Option(metavar="X", help="From 0 (most accurate) to 1 (most individual).")
]
TextModelOption = Annotated[
    str | None, typer.Option(metavar="NAME or FOLDER", help="By default, a multilingual one.")
]

_DEMO_LOG = {"impressions": 4000, "readers": 300, "days": 4, "stories_a_day": 100, "archive_days": 3}
_MEASURES = {"auc": "AUC", "mrr": "MRR", "ndcg5": "nDCG@5", "ndcg10": "nDCG@10", "jacsim20": "JacSim@20"}


@commands.command()
def train(
    folder: LogArgument,
    model: Annotated[
        Literal["nrms", "nrms-reg", "nrms-trend"] | None, typer.Option(help="By default, nrms-trend.")
    ] = None,
    text_model: TextModelOption = None,
    fine_tune: Annotated[bool | None, typer.Option(help="Train the text model too; it needs a GPU.")] = None,
    paper: Annotated[bool, typer.Option("--paper", help="Start from the paper's settings.")] = False,
    epochs: Annotated[int | None, typer.Option(help="At most; the best is kept.")] = None,
    seed: int = 0,
    catalogue: CatalogueOption = "default",
    as_json: JsonOption = False,
) -> None:
    """Train a news model on a click log, and serve it in place of the present one."""
    options = {"model": model, "fine_tune": fine_tune, "paper": paper, "epochs": epochs, "seed": seed}
    reply = _train(folder, text_model, options | {"catalogue": catalogue})
    if as_json:
        return print_json(reply)
    print(f"{reply['model']} is now in use, with personal = {reply['personal']:g}. On the log's last day:\n")
    return _print_measures({reply["model"]: reply["validation"], "NRMS": reply["nrms_validation"]})


@commands.command()
def evaluate(
    folder: LogArgument,
    personal: PersonalOption = None,
    catalogue: CatalogueOption = "default",
    as_json: JsonOption = False,
) -> None:
    """Replay a click log through the served model. Stores nothing."""
    reply = _evaluate(folder, catalogue, personal)
    if as_json:
        return print_json(reply)
    parts = {f"{name}, with no trend": measures for name, measures in reply["table4"].items()}
    _print_measures({f"{reply['model']}, personal = {reply['personal']:g}": reply, **parts})
    left_out = f"{reply['one_class']:,} with one class and {reply['unlabelled']:,} with no labels"
    return print(f"\n{count(reply['impressions'], 'impression')}, of which {left_out} are not measured.")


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
    given: dict[str, object] = {
        "history": " ".join(read).replace(",", " ").split() if history else None,
        "n": n,
    }
    given |= {"personal": personal, "catalogue": catalogue}
    options = {name: value for name, value in given.items() if value is not None}
    RecommendNews.parse(options)
    fields = read_object(Path(files[0])) if files else {}
    try:
        request = RecommendNews.parse(fields | options)
    except InvalidInput as error:
        raise InvalidInput(f"{source_name(Path(files[0]))}: {error}") from None
    (print_json if as_json else _print_stories)(recommend_news(request))


@commands.command("add-stories")
def add_stories(
    file: Annotated[Path, typer.Argument(help="JSON, JSON Lines or news.tsv; - is standard input.")],
    catalogue: CatalogueOption = "default",
    as_json: JsonOption = False,
) -> None:
    """Add stories, or replace their titles. They can be recommended at once."""
    from core.formats.mind import MAX_FILE_BYTES
    from core.news.event_files import read_stories
    from tasks.news.events import add_stories

    reply = _send(add_stories, catalogue, "stories", read_stories(str(file), read_file(file, MAX_FILE_BYTES)))
    report(reply, f"Stored {reply['stories']:,} {'story' if reply['stories'] == 1 else 'stories'}.", as_json)


@commands.command("record-impressions")
def record_impressions(
    file: Annotated[
        Path, typer.Argument(help="JSON, JSON Lines or a click log's folder; - is standard input.")
    ],
    catalogue: CatalogueOption = "default",
    as_json: JsonOption = False,
) -> None:
    """Record what readers were shown and clicked, to keep the trends current."""
    from core.formats.mind import MAX_FILE_BYTES, read_mind_folder
    from core.news.event_files import read_impressions
    from tasks.news.events import record_impressions

    source = read_mind_folder(file) if file.is_dir() else read_file(file, MAX_FILE_BYTES)
    impressions = read_impressions(str(file), source, datetime.now(UTC))
    reply = _send(record_impressions, catalogue, "impressions", impressions)
    late = f" {reply['too_old']:,} came over 3 days too late to count." if reply["too_old"] else ""
    report(reply, f"Recorded {count(reply['impressions'], 'impression')}.{late}", as_json)


@commands.command()
def demo(text_model: TextModelOption = None) -> None:
    """Compare the models on a simulated click log, and show two readers' lists. Your store is left alone."""
    from core.formats.mind import read_mind_folder
    from core.news.event_files import read_impressions, read_stories
    from core.samples.clicks import ClickLogConfig, write_click_logs
    from infra.settings import change_settings
    from tasks.news.events import add_stories as add
    from tasks.news.events import record_impressions as record
    from tasks.news.recommend import RecommendNews, recommend_news

    with tempfile.TemporaryDirectory(prefix="makeready-demo-") as scratch:
        earlier, later, figures = Path(scratch, "train"), Path(scratch, "test"), {}
        change_settings(MAKEREADY_STORE=f"{scratch}/store", MAKEREADY_BROKER_URL="")
        write_click_logs(Path(scratch), ClickLogConfig(**_DEMO_LOG))
        for name, model in (("NRMS", "nrms"), ("NRMS-Reg", "nrms-reg"), ("Makeready", "nrms-trend")):
            _train(earlier, text_model, {"model": model})
            figures[name] = _evaluate(later, "default", None)
        figures["Makeready, personal = 0"] = _evaluate(later, "default", 0)
        print("\nOn simulated days that no model was trained on (a lower JacSim is more individual):\n")
        _print_measures(figures)

        log = read_mind_folder(later)
        _send(add, "default", "stories", read_stories("news.tsv", (later / "news.tsv").read_bytes()))
        _send(record, "default", "impressions", read_impressions("test", log, datetime.now(UTC)))
        for topic, history in _two_readers(log, (later / "news.tsv").read_text("utf-8")):
            print(f"\nFor a reader whose favourite topic is {topic}:\n")
            _print_stories(recommend_news(RecommendNews(history=history, n=5)))


def _two_readers(log: "ClickLog", news: str) -> list[tuple[str, tuple[str, ...]]]:
    """Regular readers with different favourite topics, and their histories."""
    from statistics import mode

    topic_of = dict(line.split("\t")[:2] for line in news.splitlines())
    histories = (tuple(log.story_ids[story] for story in each) for each in log.histories if len(each) >= 30)
    return list({mode(topic_of[id] for id in history): history for history in histories}.items())[:2]


def _train(folder: Path, text_model: str | None, options: dict[str, Any]) -> "Reply":
    from core.formats.mind import BEHAVIORS, NEWS, read_mind, read_mind_file
    from infra.news.archive import open_news
    from infra.news.click_logs import store_log
    from tasks.news.jobs import NewsTraining, TrainNews, train_news

    if text_model and (local := Path(text_model).expanduser()).is_dir():
        text_model = str(local.resolve())  # a worker has another working folder
    training = NewsTraining.parse(options | {"text_model": text_model})
    files = read_mind_file(folder / NEWS), read_mind_file(folder / BEHAVIORS)
    read_mind(*files)  # a bad log is refused before anything is stored
    log = store_log(open_news(training.catalogue), *files, vouch_for=text_model)
    with progress_bar() as progress:
        return _noted(train_news.run(TrainNews(**training.model_dump(), log=log), progress))


def _evaluate(folder: Path, catalogue: str, personal: float | None) -> "Reply":
    from core.formats.mind import read_mind_folder
    from infra.news.archive import open_news
    from tasks.news.jobs import NewsEvaluation, evaluation

    request, log = (
        NewsEvaluation.parse({"catalogue": catalogue, "personal": personal}),
        read_mind_folder(folder),
    )
    with progress_bar() as progress:
        return _noted(evaluation(open_news(request.catalogue), log, request.personal, progress))


def _send(task: "Task[Any]", catalogue: str, field: str, events: Sequence[object]) -> "Reply":
    from core.news.values import MAX_EVENTS

    parts = (events[start : start + MAX_EVENTS] for start in range(0, len(events), MAX_EVENTS))
    replies = [task(task.argument.parse({"catalogue": catalogue, field: part})) for part in parts]
    totals = {name: sum(reply[name] for reply in replies) for name in replies[0]}
    return totals | {"version": replies[-1]["version"]}


def _noted(reply: "Reply") -> "Reply":
    for note in reply["notes"]:
        remark(f"note: {note}")
    return reply


def _print_measures(rows: Mapping[str, "Reply | None"]) -> None:
    def cells(measures: "Reply") -> list[str]:
        return ["–" if measures[key] is None else f"{measures[key]:.3f}" for key in _MEASURES]

    print_table(("", *_MEASURES.values()), ((name, *cells(row)) for name, row in rows.items() if row))


def _print_stories(reply: "Reply") -> None:
    from core.values import printable

    rows = ((story["id"], f"{story['score']:.2f}", printable(story["title"])) for story in reply["stories"])
    print_table(("Story", "Score", "Title"), rows, wrap="Title")
    if unknown := reply["unknown"]:
        remark(f"Left out {count(len(unknown), 'unknown id')}: {', '.join(unknown[:10])}")
