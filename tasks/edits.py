"""Storing changes to templates and baselines. Those that arrive together become one write."""

import time
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from typing import Any

from core.catalogue.holdings import Holdings
from core.errors import InvalidInput
from core.gmn.shipped import shipped_weights
from infra.catalogue.catalogue import Catalogue
from infra.catalogue.manifest import CatalogueManifest, Model, Space
from infra.once import Once
from infra.queue.burst import Burst
from infra.queue.task import task_id
from infra.store.versioned import Draft

Edit = Callable[[Holdings], dict[str, Any]]
"""Changes the holdings and says what it did, or raises `InvalidInput` having changed nothing."""


@dataclass(frozen=True)
class Edited:
    reply: dict[str, Any]
    manifest: CatalogueManifest  # in which the edit is stored


@dataclass(frozen=True)
class _Request:
    edit: Edit
    id: str | None = field(default_factory=task_id.get)


def store_edit(catalogue: Catalogue, edit: Edit) -> Edited:
    """Returns once the edit is durable. It is served after the next `settle`."""
    return _burst(catalogue).submit(_Request(edit))


def holdings_of(catalogue: Catalogue, manifest: CatalogueManifest) -> Holdings:
    return Holdings(catalogue.collection(manifest), catalogue.baselines(manifest))


def with_holdings(
    catalogue: Catalogue, manifest: CatalogueManifest, draft: Draft, holdings: Holdings
) -> CatalogueManifest:
    if (collection := holdings.collection) != catalogue.collection(manifest):
        manifest = catalogue.with_collection(manifest, draft, collection)
    if holdings.baselines != catalogue.baselines(manifest):
        manifest = catalogue.with_baselines(manifest, draft, holdings.baselines)
    if manifest.space is None and collection.entries:
        # The catalogue keeps its own copy, so that upgrading Makeready never mixes two models.
        weights = draft.save("model.safetensors", shipped_weights(), copied=True)
        manifest = manifest.but(space=Space(model=Model(number=1, weights=weights, created_at=time.time())))
    return manifest


@Once
def _burst(catalogue: Catalogue) -> Burst[_Request, Edited]:
    return Burst(partial(_store, catalogue))


def _store(catalogue: Catalogue, requests: list[_Request]) -> list[Edited | Exception]:
    outcomes: list[dict[str, Any] | InvalidInput] = []

    def change(manifest: CatalogueManifest, draft: Draft) -> CatalogueManifest:
        holdings, applied = holdings_of(catalogue, manifest), []
        outcomes.clear()
        for request in requests:
            # Delivered again, an add must not undo the retirement that followed it.
            repeated = request.id in manifest.applied or request.id in applied
            try:
                outcomes.append(request.edit(holdings_of(catalogue, manifest) if repeated else holdings))
            except InvalidInput as error:
                outcomes.append(error)
            else:
                applied += [request.id] if request.id and not repeated else []
        return with_holdings(catalogue, manifest, draft, holdings).having_applied(*applied)

    manifest = catalogue.update(change)
    return [
        outcome if isinstance(outcome, InvalidInput) else Edited(outcome, manifest) for outcome in outcomes
    ]
