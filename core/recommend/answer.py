"""request -> admissible templates -> ratings -> diverse list. Every interface answers through here."""

import numpy as np

from core.arrays import Indices
from core.fit.verdict import Verdict
from core.recommend.admission import Requirement, admit, emptied_by, requirements
from core.recommend.candidates import Candidates
from core.recommend.methods import choose
from core.recommend.reasons import ONLY_TO_FILL, reasons, sentence
from core.recommend.reply import Listed, NearMiss, Reply
from core.recommend.request import Request
from core.recommend.shelf import Shelf


def answer(shelf: Shelf, request: Request) -> Reply:
    story = request.story()
    verdict = None if story is None else shelf.table.fit.judge(story)
    of_the_page = list(requirements(request, shelf.table))
    wanted = of_the_page + (verdict.tests if verdict else [])

    ranking = shelf.ranking_for(None if request.method == "popular" else request.editor)
    admissible = admit(ranking.ranked, wanted)
    fresh, set_aside = _avoid_neighbours(admissible, request, shelf)
    candidates = Candidates(fresh, ranking.ratings, shelf.clusters, shelf.distances)
    chosen = choose(candidates, request, shelf.settings.suppression_radius)
    personal = ranking is not shelf.impersonal
    because = list(reasons(chosen, fresh[0], shelf, request.method, personal)) if chosen else []
    for index in set_aside[: request.n - len(chosen)].tolist():
        chosen.append(index)
        because.append(ONLY_TO_FILL)

    reply = Reply(
        version=shelf.version,
        admissible=len(admissible),
        templates=[_listed(i, why, shelf, verdict) for i, why in zip(chosen, because, strict=True)],
        near_misses=[],
    )
    if verdict and len(chosen) < request.n:
        misses = verdict.nearest_misses(admit(ranking.ranked, of_the_page), request.n - len(chosen))
        reply["near_misses"] = [_near_miss(index, shelf, verdict) for index in misses]
    if not chosen:
        reply["emptied_by"], reply["message"] = _why_empty(shelf, request, wanted)
    return reply


def _avoid_neighbours(admissible: Indices, request: Request, shelf: Shelf) -> tuple[Indices, Indices]:
    """Split off the templates named in `beside`, and their look-alikes."""
    if not request.beside:
        return admissible, admissible[:0]
    alike = np.zeros(len(shelf.table), bool)
    for neighbour in shelf.table.find(request.beside):
        alike |= shelf.distances.row(neighbour) < shelf.settings.suppression_radius
        alike[neighbour] = True
    aside = alike.take(admissible)
    return admissible.compress(~aside), admissible.compress(aside)


def _listed(index: int, reason: str, shelf: Shelf, verdict: Verdict | None) -> Listed:
    return {
        **shelf.describe(index),
        "fit": verdict.report(index) if verdict else {"fits": True},
        "why": sentence(reason, verdict.summary(index) if verdict else ""),
    }


def _near_miss(index: int, shelf: Shelf, verdict: Verdict) -> NearMiss:
    changes = verdict.changes(index)
    why = f"Does not fit as it is: {'; '.join(changes)}."
    return {**_listed(index, "", shelf, verdict), "why": why, "changes": changes}


def _why_empty(shelf: Shelf, request: Request, wanted: list[Requirement]) -> tuple[str, str]:
    if not len(shelf.table):
        return "catalogue", f"The catalogue {request.catalogue!r} has no templates to recommend."
    field, left = emptied_by(wanted)
    others = "in the catalogue" if left == len(shelf.table) else "that the other requirements left"
    return field, f"{field} rules out every template {others} ({left:,})."
