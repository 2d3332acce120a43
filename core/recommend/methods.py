"""The ways of choosing a list, by the name that a request gives them."""

from core.recommend.candidates import Candidates
from core.recommend.request import Request
from core.recommend.spread import spread, spread_beyond
from core.recommend.trs import trs


def choose(candidates: Candidates, request: Request, radius: float) -> list[int]:
    if request.method == "popular":
        return list(candidates.ranked[: request.n].tolist())
    if request.keep is not None:
        return spread(candidates, request.n, request.keep)
    chosen = trs(candidates, request.n, max_per_cluster=request.max_per_cluster, radius=radius)
    return spread_beyond(candidates, chosen) if request.method == "spread" else chosen
