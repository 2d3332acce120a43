"""Training a news model on a click log, and evaluating it on another."""

from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

import typer

from core.plurals import counted
from makeready.cli.console import print_json, print_table, progress_bar, remark
from makeready.cli.options import CatalogueOption, JsonOption

if TYPE_CHECKING:
    from infra.queue.task import Reply

commands = typer.Typer()

LogArgument = Annotated[Path, typer.Argument(metavar="DIR", help="Holds news.tsv and behaviors.tsv.")]
PersonalOption = Annotated[
    float | None, typer.Option(metavar="X", help="From 0 (most accurate) to 1 (most individual).")
]
TextModelOption = Annotated[
    str | None, typer.Option(metavar="NAME or FOLDER", help="By default, a multilingual one.")
]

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
    reply = run_training(folder, text_model, options | {"catalogue": catalogue})
    if as_json:
        return print_json(reply)
    print(f"{reply['model']} is now in use, with personal = {reply['personal']:g}. On the log's last day:\n")
    return print_measures({reply["model"]: reply["validation"], "NRMS": reply["nrms_validation"]})


@commands.command()
def evaluate(
    folder: LogArgument,
    personal: PersonalOption = None,
    catalogue: CatalogueOption = "default",
    as_json: JsonOption = False,
) -> None:
    """Replay a click log through the served model. Stores nothing."""
    reply = run_evaluation(folder, catalogue, personal)
    if as_json:
        return print_json(reply)
    parts = {f"{name}, with no trend": measures for name, measures in reply["table4"].items()}
    print_measures({f"{reply['model']}, personal = {reply['personal']:g}": reply, **parts})
    left_out = f"{reply['one_class']:,} with one class and {reply['unlabelled']:,} with no labels"
    return print(f"\n{counted(reply['impressions'], 'impression')}, of which {left_out} are not measured.")


def run_training(folder: Path, text_model: str | None, options: dict[str, Any]) -> "Reply":
    from core.formats.mind import read_mind_files
    from infra.news.archive import open_news
    from infra.news.click_logs import parse_log, store_log
    from tasks.news.jobs import NewsTraining, TrainNews, train_news

    if text_model and (local := Path(text_model).expanduser()).is_dir():
        text_model = str(local.resolve())  # a worker has another working folder
    training = NewsTraining.parse(options | {"text_model": text_model})
    files = read_mind_files(folder)
    parse_log(*files)  # a bad log is refused before anything is stored
    log = store_log(open_news(training.catalogue), *files, vouch_for=text_model)
    del files  # up to 4 GB, and the job reads its own copy
    with progress_bar() as progress:
        return _noted(train_news.run(TrainNews(**training.model_dump(), log=log), progress))


def run_evaluation(folder: Path, catalogue: str, personal: float | None) -> "Reply":
    from infra.news.archive import open_news
    from infra.news.click_logs import log_from_folder
    from tasks.news.jobs import NewsEvaluation, evaluation

    request = NewsEvaluation.parse({"catalogue": catalogue, "personal": personal})
    log = log_from_folder(folder)
    with progress_bar() as progress:
        return _noted(evaluation(open_news(request.catalogue), log, request.personal, progress))


def _noted(reply: "Reply") -> "Reply":
    for note in reply["notes"]:
        remark(f"note: {note}")
    return reply


def print_measures(rows: Mapping[str, "Reply | None"]) -> None:
    def cells(measures: "Reply") -> list[str]:
        return ["–" if measures[key] is None else f"{measures[key]:.3f}" for key in _MEASURES]

    print_table(("", *_MEASURES.values()), ((name, *cells(row)) for name, row in rows.items() if row))
