"""Uses that are acknowledged but not yet in the ledger: one small object each, so writers never contend."""

import hashlib
import logging
from contextlib import suppress

from pydantic import ValidationError

from core.usage.use import Use
from infra.catalogue.catalogue import Catalogue
from infra.store.objects import Conflict, Listed

log = logging.getLogger(__name__)

_FOLDER = "uses/"


def keep_use(catalogue: Catalogue, use: Use) -> None:
    key = f"{catalogue.prefix}{_FOLDER}{hashlib.sha256(use.event_id.encode()).hexdigest()}.json"
    with suppress(Conflict):  # sent twice: the first stands
        catalogue.store.swap(key, use.model_dump_json(exclude={"catalogue"}).encode(), None)


def loose_use_files(catalogue: Catalogue) -> list[Listed]:
    return catalogue.store.scan(catalogue.prefix + _FOLDER)


def loose_uses(catalogue: Catalogue, limit: int | None = None) -> dict[str, Use]:
    """By key. Some may be in the ledger already, having been sent again."""
    uses = {}
    for item in loose_use_files(catalogue)[:limit]:
        if stored := catalogue.store.get(item.key):
            try:
                uses[item.key] = Use.model_validate_json(stored.data)
            except ValidationError:
                log.error("%s is damaged; it is set aside under unreadable-uses/", item.key)
                name = item.key.rpartition("/")[2]
                catalogue.store.put(f"{catalogue.prefix}unreadable-uses/{name}", stored.data)
                catalogue.store.delete(item.key)
    return uses
