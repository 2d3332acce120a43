"""The report's opening, in plain words. Likeness is tdIoU's, so that the model is not its own judge."""

from typing import NamedTuple

from core.evaluation.results import BOLD_KEEP, DEFAULT_CAP, Evaluation, Keeping, MethodName, Scores

_ENOUGH_STORIES = 20  # with fewer, one request for any template says more
_NOTICEABLE = 0.015  # a change in mean likeness


class Verdict(NamedTuple):
    headline: str
    paragraphs: list[str]
    methods: dict[MethodName, Scores]  # what it rests on
    bolder: Keeping | None = None


def verdict(evaluation: Evaluation) -> Verdict:
    count, stories = evaluation.catalogue.templates, evaluation.stories
    if not count:
        return Verdict("This catalogue is empty.", ["Import templates, then evaluate it again."], {})
    if not stories or not evaluation.scenarios["ODD"].by_cap:
        why = f"A list holds five templates and the catalogue has {count}, so every method offers them all."
        return Verdict("This catalogue is too small to compare methods on.", [why], {})

    bolder = None
    if stories.with_a_choice >= _ENOUGH_STORIES:
        methods = stories.methods
        bolder = next(scores for scores in stories.spread_by_keep if scores.keep == BOLD_KEEP)
        trial = (
            f"We made up {stories.count} stories to suit your templates. For the {stories.with_a_choice} "
            "that fitted more than five, we asked each method for five."
        )
    else:
        methods = next(
            s for s in evaluation.scenarios["ODD"].by_cap if s.max_per_cluster == DEFAULT_CAP
        ).methods
        trial = (
            "Too few stories fit more than five of your templates, so we asked each method for five from "
            "the whole catalogue. That is one list each: read it as a hint."
        )
    popular, usual = methods["MostPopular"], methods["trs"]
    rival = "sorting by popularity" if usual.ndcg else "taking the first five"
    paragraphs = [
        f"{trial} {rival.capitalize()} gives lists that are {_likeness(popular):.0%} alike on average. "
        f"In Makeready's usual list (TRS) they are {_described(usual)}."
    ]
    if not usual.ndcg:
        paragraphs.append(
            f"With the spread method they are {_described(methods['spread'])}. "
            "No template has been used yet, so popularity cannot be measured: "
            "load your counts with “makeready usage”."
        )
    elif bolder:
        paragraphs.append(
            f"An editor who wants more variety can ask for it. With the spread method, told to keep at least "
            f"{BOLD_KEEP:.0%} of the popularity, the five are {_described(bolder)}."
        )
    if bolder:
        seen = stories.catalogue_share_recommended
        paragraphs.append(
            f"Over all the stories, the usual lists show editors {seen['trs'].mean:.0%} of the catalogue, "
            f"where {rival} shows {seen['MostPopular'].mean:.0%}."
        )
    return Verdict(_headline(popular, usual, bolder or methods["spread"], rival), paragraphs, methods, bolder)


def _headline(popular: Scores, usual: Scores, spread: Scores, rival: str) -> str:
    gain = _likeness(popular) - _likeness(usual)
    if gain >= _NOTICEABLE:
        return f"Makeready offers more varied layouts than {rival}."
    how = "less varied than" if gain <= -_NOTICEABLE else "about as varied as"
    but = "; spread does better" if _likeness(popular) - _likeness(spread) >= _NOTICEABLE else ""
    return f"Here, Makeready's usual list is {how} {rival}{but}."


def _likeness(scores: Scores) -> float:
    return 1 - scores.tdiou_diversity.mean


def _described(scores: Scores) -> str:
    kept = f" and keep {scores.ndcg.mean:.0%} of the popularity" if scores.ndcg else ""
    return f"{_likeness(scores):.0%} alike{kept}"
