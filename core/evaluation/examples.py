"""Lists to set side by side, as in figures 9 and 10 of the template paper."""

from collections.abc import Iterator

from core.arrays import Indices
from core.evaluation.baselines import Chooser, contenders
from core.evaluation.metrics import Judge
from core.evaluation.results import BOLD_KEEP, DEFAULT_CAP, LIST_LENGTH, Example, ExampleList
from core.evaluation.scenarios import candidates_of
from core.recommend.admission import admit, requirements
from core.recommend.request import Request
from core.recommend.shelf import Shelf
from core.recommend.spread import spread

_PHOTOS = ("no photo", "one photo", "two photos", "three photos", "four photos", "five photos")
_ENOUGH = 2 * LIST_LENGTH  # with fewer to choose from, the lists hardly differ


def examples(shelf: Shelf, judge: Judge) -> list[Example]:
    """The requests for the fewest and the most photos that leave a real choice, or else one for anything."""
    asked = list(_requests(shelf))
    del asked[1:-1]
    if not asked and len(shelf.ranked) > LIST_LENGTH:
        asked = [("any template", shelf.ranked)]
    return [_example(shelf, judge, *request) for request in asked]


def _requests(shelf: Shelf) -> Iterator[tuple[str, Indices]]:
    for photos, words in enumerate(_PHOTOS):
        request = Request.parse({"require": {"title": True, "photo": photos}})
        admissible = admit(shelf.ranked, list(requirements(request, shelf.table)))
        if len(admissible) >= _ENOUGH:
            yield f"a title and {words}", admissible


def _example(shelf: Shelf, judge: Judge, asks_for: str, admissible: Indices) -> Example:
    candidates = candidates_of(shelf, admissible)

    def listed(chooser: Chooser) -> ExampleList:
        chosen, marks = judge.run(chooser, candidates)
        return ExampleList(
            ids=[shelf.table.ids[template] for template in chosen],
            usage=shelf.usage[chosen].tolist(),
            clusters=shelf.clusters[chosen].tolist(),
            tdiou_diversity=marks["tdiou_diversity"],
            ndcg=marks.get("ndcg"),
        )

    methods = contenders(candidates, LIST_LENGTH, DEFAULT_CAP, shelf.settings.suppression_radius)
    return Example(
        asks_for=asks_for,
        admissible=len(admissible),
        lists={name: listed(seeds[0]) for name, seeds in methods.items()},
        bold_spread=listed(lambda: spread(candidates, LIST_LENGTH, BOLD_KEEP)),
    )
