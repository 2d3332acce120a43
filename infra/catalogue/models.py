"""A catalogue's models, ready to run."""

from functools import lru_cache
from typing import TYPE_CHECKING

from core.gmn.shipped import shipped_weights
from infra.catalogue.catalogue import Catalogue
from infra.catalogue.manifest import Model

if TYPE_CHECKING:
    from core.gmn.matcher import Matcher


def matcher(catalogue: Catalogue, model: Model | None, device: str | None = None) -> "Matcher":
    """That model, or else the shipped one; by default on CUDA if there is one."""
    return load_matcher(catalogue.load(model.weights, bytes) if model else shipped_weights(), device)


@lru_cache(maxsize=8)
def load_matcher(weights: bytes, device: str | None) -> "Matcher":
    from core.gmn.matcher import Matcher  # torch takes a second to import, and most changes need none

    return Matcher(weights, device)
