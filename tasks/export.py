"""A catalogue as the records that `import` reads back."""

import json
import time
from typing import Any

from core.catalogue.standing import Standing
from core.usage.counts import count_usage
from core.usage.ledger import Ledger
from infra.catalogue.catalogue import Catalogue
from infra.catalogue.loose_uses import loose_uses
from infra.catalogue.manifest import CatalogueManifest


def export(catalogue: Catalogue) -> list[dict[str, Any]]:
    """Every template as `import` reads it, with its usage up to this moment."""
    loose = list(loose_uses(catalogue).values())  # before the manifest: a use may move from here to there

    def records(manifest: CatalogueManifest) -> list[dict[str, Any]]:
        entries, ledger = catalogue.collection(manifest).entries, catalogue.ledger(manifest)
        ledger = Ledger.concatenate([ledger, Ledger.of(ledger.unseen(loose))])
        usage = count_usage(
            list(entries), catalogue.baselines(manifest), ledger, now=time.time(), half_life_days=None
        )
        clusters = {}
        if served := manifest.published:
            labels = catalogue.load(served.standing, Standing.from_bytes).clusters.tolist()
            clusters = {
                profile.id: label for profile, label in zip(catalogue.profiles(served), labels, strict=True)
            }
        return [
            json.loads(entry.line)
            | {"usage": uses, "cluster": clusters.get(entry.id)}
            | ({"retired": True} if entry.retired else {})
            for entry, uses in zip(entries.values(), usage.counted.tolist(), strict=True)
        ]

    return catalogue.view(records)
