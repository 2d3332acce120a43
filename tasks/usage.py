"""Usage: historical counts, and each use as it happens."""

import time
from collections.abc import Mapping
from datetime import datetime
from functools import partial
from typing import Any

from core.catalogue.holdings import Holdings
from core.errors import InvalidInput
from core.usage.ledger import Ledger
from core.usage.use import Use
from infra.catalogue.catalogue import Catalogue, open_catalogue
from infra.catalogue.loose_uses import keep_use, loose_uses
from infra.catalogue.manifest import CatalogueManifest
from infra.queue.chore import Nothing, chore
from infra.queue.sending import hint_soon
from infra.queue.task import Reply, task
from infra.settings import settings
from infra.store.versioned import Draft
from tasks.edits import Edit
from tasks.settle import settle

_USES_PER_WRITE = 5_000
_SEGMENT_BYTES = 1 << 20  # only the ledger's last segment is rewritten, so it is kept small


def setting_usage(counts: Mapping[str, int], as_of: datetime | None) -> Edit:
    def set_usage(holdings: Holdings) -> dict[str, Any]:
        # Counts for unknown ids are kept, like early uses: their templates may come later.
        holdings.set_usage(counts, as_of.timestamp() if as_of else None, time.time())
        unknown = holdings.unknown(list(counts))
        return {"set": len(counts) - len(unknown), "unknown": unknown}

    return set_usage


@task("makeready.record_use", "catalogue", Use)
def record_use(use: Use) -> Reply:
    try:
        received = use.received(settings().timezone)
    except ValueError as error:
        raise InvalidInput(f"at: {error}") from None
    keep_use(open_catalogue(use.catalogue), received)
    hint_soon(count_uses, Nothing())
    return {"recorded": use.event_id}


def fold_uses(catalogue: Catalogue) -> bool:
    """Move the loose uses into the ledger, and say whether there were any."""
    found = False
    while loose := loose_uses(catalogue, _USES_PER_WRITE):
        found = True
        catalogue.update(partial(with_uses, catalogue, list(loose.values())))
        for key in loose:  # after a crash just here, the ledger knows these events and counts none again
            catalogue.store.delete(key)
        if len(loose) < _USES_PER_WRITE:
            break
    return found


def with_uses(
    catalogue: Catalogue, uses: list[Use], manifest: CatalogueManifest, draft: Draft
) -> CatalogueManifest:
    if not (fresh := catalogue.ledger(manifest).unseen(uses)):
        return manifest
    full, segment = manifest.uses, Ledger.of(fresh)
    if full and full[-1].size < _SEGMENT_BYTES:
        full, segment = full[:-1], Ledger.concatenate([catalogue.load(full[-1], Ledger.from_bytes), segment])
    return manifest.but(uses=(*full, draft.save("uses.safetensors", segment.to_bytes(), copied=True)))


@chore("makeready.count_uses")
def count_uses(catalogue: Catalogue) -> None:
    while fold_uses(catalogue):  # the hint of a use that came while we published was dropped
        settle(catalogue)
