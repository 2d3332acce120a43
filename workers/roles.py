"""The kinds of worker. None forks: torch and CUDA do not survive it, and threads share what is loaded."""

import importlib
import os
from collections.abc import Callable
from dataclasses import dataclass

from infra.queue.task import MAX_REQUEST_BYTES, MAX_UPLOAD_BYTES, Queue


@dataclass(frozen=True)
class WorkerRole:
    queue: Queue
    threads: int  # 1 runs tasks on the consumer's own thread, which is quickest
    redelivers: bool  # whether a message returns to the queue if its worker dies
    max_bytes: int
    warm_up: Callable[[], None]  # imports the role's tasks, and all that would slow its first one


def _warm_recommend() -> None:
    from infra.catalogue.serving import follow_shelves

    importlib.import_module("tasks.recommend")
    follow_shelves()


def _warm_catalogue() -> None:
    import torch

    torch.set_num_threads(1)  # small batches gain little from more, and requests need the other cores
    importlib.import_module("sklearn.cluster")
    _warm_matcher("cpu")


def _warm_gpu() -> None:
    # Before torch starts any thread, as each inherits its priority from this one.
    _give_way()
    _warm_matcher(None)


def _warm_news() -> None:
    from infra.news.cores import keep_to_one_core
    from infra.news.serving import follow_editions

    for module in ("core.news.train", "tasks.news.events", "tasks.news.jobs", "tasks.news.recommend"):
        importlib.import_module(module)
    keep_to_one_core()
    follow_editions()


def _warm_matcher(device: str | None) -> None:
    from core.gmn.shipped import shipped_weights
    from core.samples.templates import generate_templates
    from infra.catalogue.models import load_matcher

    importlib.import_module("tasks.all")
    matcher = load_matcher(shipped_weights(), device)
    matcher.distances(matcher.encode(generate_templates(2, seed=0)))


def _give_way() -> None:
    """Without CUDA, heavy work must take only the time that requests leave."""
    from core.device import best_device

    if best_device() != "cuda":
        os.nice(19)


ROLES: dict[str, WorkerRole] = {
    "recommend": WorkerRole("recommend", 1, False, MAX_REQUEST_BYTES, _warm_recommend),
    "catalogue": WorkerRole("catalogue", 64, True, MAX_UPLOAD_BYTES, _warm_catalogue),
    # One thread for a training, and one so that an import's distances do not wait behind it.
    "gpu": WorkerRole("gpu", 2, True, MAX_REQUEST_BYTES, _warm_gpu),
    "news": WorkerRole("news", 64, True, MAX_UPLOAD_BYTES, _warm_news),
}
