"""Seeing a stored change through to the version that serves it."""

import logging
import time

from core.catalogue.settings import Addressed
from core.progress import Progress, unreported
from infra.catalogue.catalogue import Catalogue
from infra.catalogue.manifest import CatalogueManifest
from infra.catalogue.serving import hurry_servers
from infra.queue.sending import has_workers, hint
from infra.settings import settings
from tasks.settle import publish, report_blocks, settle

log = logging.getLogger(__name__)

# How long the workers may show no progress: more than any one step takes them.
STALL_SECONDS, _MORE_PER_TEMPLATE = 10, 0.005


def wait_until_served(
    catalogue: Catalogue, stored: CatalogueManifest, progress: Progress = unreported, *, whole: bool = False
) -> CatalogueManifest:
    """Return once `stored` is published; with `whole`, once no template still waits for its distances."""
    if has_workers():
        patience = STALL_SECONDS + _MORE_PER_TEMPLATE * len(catalogue.view(catalogue.collection).live)
        seen, since = None, time.monotonic()
        while not (manifest := catalogue.read()).serves_since(stored, whole=whole):
            plan = manifest.space.plan if manifest.space else None
            if (state := (manifest.space, plan and report_blocks(catalogue, plan, progress))) != seen:
                seen, since = state, time.monotonic()
                hint(publish, Addressed(catalogue=catalogue.name))
            elif time.monotonic() - since > patience:
                log.warning("No worker is publishing the change in %s; doing it here.", settings().store)
                break
            time.sleep(0.05)
        else:
            hurry_servers(catalogue.name)
            return manifest
    while not (manifest := settle(catalogue, progress, computing=True)).serves_since(stored, whole=whole):
        pass  # what came while one plan was open gets the next
    return manifest
