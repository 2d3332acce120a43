"""The news models from end to end, in a store of their own."""

import tempfile
from pathlib import Path

import typer

from makeready.cli.news.events import send_impressions, send_stories
from makeready.cli.news.models import TextModelOption, print_measures, run_evaluation, run_training
from makeready.cli.news.recommend import print_stories

commands = typer.Typer()

_DEMO_LOG = {"impressions": 4000, "readers": 300, "days": 4, "stories_a_day": 100, "archive_days": 3}


@commands.command()
def demo(text_model: TextModelOption = None) -> None:
    """Compare the models on a simulated click log, and show two readers' lists. Your store is left alone."""
    from core.samples.clicks import ClickLogConfig, write_click_logs
    from infra.settings import change_settings
    from tasks.news.recommend import RecommendNews, recommend_news

    with tempfile.TemporaryDirectory(prefix="makeready-demo-") as scratch:
        earlier, later, figures = Path(scratch, "train"), Path(scratch, "test"), {}
        change_settings(MAKEREADY_STORE=f"{scratch}/store", MAKEREADY_BROKER_URL="")
        write_click_logs(Path(scratch), ClickLogConfig(**_DEMO_LOG))
        for name, model in (("NRMS", "nrms"), ("NRMS-Reg", "nrms-reg"), ("Makeready", "nrms-trend")):
            run_training(earlier, text_model, {"model": model})
            figures[name] = run_evaluation(later, "default", None)
        figures["Makeready, personal = 0"] = run_evaluation(later, "default", 0)
        print("\nOn simulated days that no model was trained on (a lower JacSim is more individual):\n")
        print_measures(figures)

        send_stories(later / "news.tsv", "default")
        send_impressions(later, "default")
        for topic, history in _two_readers(later):
            print(f"\nFor a reader whose favourite topic is {topic}:\n")
            print_stories(recommend_news(RecommendNews(history=history, n=5)))


def _two_readers(folder: Path) -> list[tuple[str, tuple[str, ...]]]:
    """Regular readers with different favourite topics, and their histories."""
    from statistics import mode

    from infra.news.click_logs import log_from_folder

    log, news = log_from_folder(folder), (folder / "news.tsv").read_text("utf-8")
    topic_of = dict(line.split("\t")[:2] for line in news.splitlines())
    histories = (tuple(log.story_ids[story] for story in each) for each in log.histories if len(each) >= 30)
    return list({mode(topic_of[id] for id in history): history for history in histories}.items())[:2]
