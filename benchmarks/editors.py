"""Personal ratings against usage alone, on simulated editors."""

import time
import timeit
from collections.abc import Iterator

import numpy as np

from benchmarks.figures import Figure
from core.gmn.matcher import Matcher
from core.gmn.shipped import shipped_weights
from core.samples.editors import EditorsConfig, simulate_uses
from core.samples.templates import sample_catalogue
from core.taste.editors import TasteConfig, learn_tastes
from core.taste.ratings import Ratings

_LATER = 3000


def run() -> Iterator[Figure]:
    records = sample_catalogue(1500, seed=0)
    ids, baseline = [record.id for record in records], np.array([record.usage for record in records])
    vectors = Matcher(shipped_weights()).encode(records).vectors

    def hit_rates(habit: float, seed: int) -> tuple[float, float]:
        """As served, on uses later than all those that training and its own check saw."""
        names, uses = simulate_uses(records, baseline, EditorsConfig(uses=9000, habit=habit, seed=seed))
        known, later = uses.take(slice(-_LATER)), uses.take(slice(-_LATER, None))
        tastes = learn_tastes(vectors, ids, baseline, known, names, TasteConfig()).tastes
        usage = known.usage(len(known.times), baseline)
        ratings = tastes.bind(ids, vectors) if tastes else None
        tops = np.array([_top(ratings, name, usage) for name in names])
        personal = (tops[later.editors] == later.templates[:, None]).any(1).mean()
        return personal, np.isin(later.templates, _top(None, "", usage)).mean()

    for name, habit, target in (
        ("distinct habits", 2.0, 1.5),
        ("faint habits", 0.5, 1.0),
        ("no habits", 0.0, 1.0),
    ):
        personal, plain = np.array([hit_rates(habit, seed) for seed in (1, 2, 3)]).T
        yield Figure(f"Simulated editors, {name}: hit rate at 5", personal.mean())
        yield Figure("  by usage alone", plain.mean())
        yield Figure("  ratio, the worst of three newsrooms", (personal / plain).min(), "x", at_least=target)

    names, uses = simulate_uses(records, baseline, EditorsConfig(editors=300, uses=1_000_000))
    start = time.perf_counter()
    tastes = learn_tastes(vectors, ids, baseline, uses, names, TasteConfig()).tastes
    yield Figure("Learning from a million uses", time.perf_counter() - start, "s")
    assert tastes is not None
    ratings = tastes.bind(ids, vectors)
    seconds = min(timeit.repeat(lambda: ratings.of("e1", baseline), number=200)) / 200
    yield Figure("One editor's ratings of 1,500 templates", seconds * 1e6, "µs", at_most=100)


def _top(ratings: Ratings | None, editor: str, usage: np.ndarray) -> np.ndarray:
    personal = ratings.of(editor, usage) if ratings else None
    return np.argsort(-(usage if personal is None else personal), kind="stable")[:5]
