"""A stream of varied stories: what editors would be offered, and how much of the catalogue they would see."""

from collections import defaultdict
from collections.abc import Iterator
from functools import partial
from random import Random

from core.evaluation.baselines import contenders
from core.evaluation.metrics import Judge, Marks, average, over_seeds
from core.evaluation.results import BOLD_KEEP, DEFAULT_CAP, LIST_LENGTH, Band, Keeping, MethodName, Stories
from core.evaluation.scenarios import candidates_of
from core.fit.article import MAX_CHARS, MAX_PHOTOS, Article, Photo
from core.progress import Progress
from core.recommend.admission import admit
from core.recommend.shelf import Shelf
from core.recommend.spread import spread

_MOST_STORIES = 300
_KEEPS = (0.0, 0.5, 0.7, 0.8, BOLD_KEEP, 0.95, 1.0)


def varied_stories(shelf: Shelf) -> Iterator[Article]:
    """A story for each of some templates drawn at random: about its length, with its number of photos."""
    random = Random(0)
    for template in random.sample(range(len(shelf.table)), min(len(shelf.table), _MOST_STORIES)):
        held = shelf.table.fit.capacity(template)
        yield Article(
            body_chars=min(round(held["body_chars"] * random.uniform(0.95, 1)), MAX_CHARS),
            photos=(Photo(),) * min(len(held["photos"]), MAX_PHOTOS),
        )


def run_stories(shelf: Shelf, judge: Judge, progress: Progress) -> Stories:
    stories = list(varied_stories(shelf))
    fitting: set[int] = set()
    unavoidable: set[int] = set()  # offered by every method, since too few templates fit to choose among
    offered: dict[MethodName, dict[int, set[int]]] = defaultdict(lambda: defaultdict(set))
    marked: dict[MethodName, dict[int, list[Marks]]] = defaultdict(lambda: defaultdict(list))
    kept: dict[float, list[Marks]] = defaultdict(list)
    for done, story in enumerate(stories, 1):
        candidates = candidates_of(shelf, admit(shelf.ranked, shelf.table.fit.judge(story).tests))
        fitting.update(candidates.ranked.tolist())
        methods = contenders(candidates, LIST_LENGTH, DEFAULT_CAP, shelf.settings.suppression_radius)
        if len(candidates.ranked) <= LIST_LENGTH:
            unavoidable.update(candidates.ranked.tolist())
        else:
            for name, seeds in methods.items():
                for seed, chooser in enumerate(seeds):
                    chosen, marks = judge.run(chooser, candidates)
                    offered[name][seed].update(chosen)
                    marked[name][seed].append(marks)
            for keep in _KEEPS:
                kept[keep].append(judge.run(partial(spread, candidates, LIST_LENGTH, keep), candidates)[1])
        progress("Placing stories", done, len(stories))
    count = len(shelf.table)
    return Stories(
        count=len(stories),
        with_a_choice=len(marked["trs"][0]) if marked else 0,
        catalogue_share_fitting=len(fitting) / count,
        catalogue_share_recommended={
            name: Band.of([len(unavoidable | offered[name][seed]) / count for seed in range(len(seeds))])
            for name, seeds in methods.items()
        },
        methods={name: over_seeds(list(map(average, seeds.values()))) for name, seeds in marked.items()},
        spread_by_keep=[
            Keeping(keep=keep, **dict(over_seeds([average(lists)]))) for keep, lists in kept.items()
        ],
    )
