"""Editors' tastes: learning them from recorded uses, and forgetting an editor."""

import hashlib
from typing import TYPE_CHECKING

import numpy as np

from core.catalogue.settings import Addressed
from core.gmn.encodings import Encodings
from core.progress import Progress
from core.taste.ratings import Tastes
from core.usage.counts import count_usage, templates_used
from core.usage.ledger import NOBODY, Ledger
from core.values import Name
from infra.catalogue.catalogue import Catalogue, open_catalogue
from infra.catalogue.manifest import CatalogueManifest
from infra.queue.chore import chore
from infra.queue.long_job import Run, long_job
from infra.queue.task import Reply, task
from infra.store.versioned import Draft
from tasks.settle import settle
from tasks.usage import fold_uses
from tasks.waiting import wait_until_served

if TYPE_CHECKING:
    from core.taste.editors import TasteOutcome


class ForgetEditor(Addressed):
    editor: Name


@long_job("learn_tastes", "gpu", Addressed, needs_templates=True)
def learn_tastes(run: Run, _: Addressed) -> Reply:
    return learn(run.catalogue, run.progress)


@chore("makeready.keep_tastes_current")
def keep_tastes_current(catalogue: Catalogue) -> None:
    def outdated(manifest: CatalogueManifest) -> bool:
        return manifest.tastes_basis != _basis(manifest) and any(catalogue.ledger(manifest).editors.names)

    if catalogue.view(outdated):
        learn_tastes.start(Addressed(catalogue=catalogue.name))


def learn(catalogue: Catalogue, progress: Progress) -> Reply:
    """Tastes are served only if they predict held-out later uses better than plain usage does."""
    fold_uses(catalogue)
    seen, outcome = catalogue.view(lambda manifest: (manifest, _learned(catalogue, manifest, progress)))

    def store(manifest: CatalogueManifest, draft: Draft) -> CatalogueManifest:
        models = [space.model if space else None for space in (manifest.space, seen.space)]
        if manifest.forgettings != seen.forgettings or models[0] != models[1]:
            return manifest  # what was learned no longer applies; the schedule will try again
        tastes = draft.save("tastes.safetensors", outcome.tastes.to_bytes()) if outcome.tastes else None
        return manifest.but(tastes=tastes, tastes_basis=_basis(seen))

    if seen.space:
        catalogue.update(store)
    return {
        "used": outcome.better,
        "reason": outcome.reason,
        "hit_rate_at_5": {"personal": outcome.personal_hit_rate, "usage": outcome.usage_hit_rate},
        "version": settle(catalogue, progress).version,
    }


@task("makeready.forget_editor", "catalogue", ForgetEditor)
def forget_editor(request: ForgetEditor) -> Reply:
    """Their uses still count, as nobody's. A plain task, since a job's record would keep the name."""
    catalogue, editor, uses = open_catalogue(request.catalogue), request.editor, 0
    fold_uses(catalogue)

    def forget(manifest: CatalogueManifest, draft: Draft) -> CatalogueManifest:
        nonlocal uses
        uses, segments, tastes = 0, list(manifest.uses), manifest.tastes
        for place, segment in enumerate(manifest.uses):
            ledger = catalogue.load(segment, Ledger.from_bytes)
            if editor in ledger.editors.names:
                uses += int((ledger.editors.codes == ledger.editors.names.index(editor)).sum())
                segments[place] = draft.save(
                    "uses.safetensors", ledger.without_editor(editor).to_bytes(), copied=True
                )
        if not uses:
            return manifest
        if tastes:
            tastes = draft.save(
                "tastes.safetensors", catalogue.load(tastes, Tastes.from_bytes).without(editor).to_bytes()
            )
        return manifest.but(uses=tuple(segments), tastes=tastes, forgettings=manifest.forgettings + 1)

    version = wait_until_served(catalogue, catalogue.update(forget)).version
    catalogue.clean()  # the artifacts that still name them
    return {"uses": uses, "version": version}


def _basis(manifest: CatalogueManifest) -> str:
    inputs = [*manifest.uses, *([manifest.space.model.weights] if manifest.space else [])]
    return hashlib.sha256(" ".join(artifact.sha256 for artifact in inputs).encode()).hexdigest()


def _learned(catalogue: Catalogue, manifest: CatalogueManifest, progress: Progress) -> "TasteOutcome":
    from core.taste.editors import TasteConfig, TasteOutcome, learn_tastes  # torch
    from core.taste.uses import Uses

    rows = catalogue.rows(manifest.space) if manifest.space else {}
    live = [entry for entry in catalogue.collection(manifest).live if entry.layout in rows]
    if manifest.space is None or not live:
        return TasteOutcome(False, "The catalogue has no templates.")
    ids, ledger = [entry.id for entry in live], catalogue.ledger(manifest)
    template = templates_used(ids, ledger)
    named = np.array([name != NOBODY for name in ledger.editors.names], bool)
    theirs = (template >= 0) & named[ledger.editors.codes]
    usage = count_usage(ids, catalogue.baselines(manifest), ledger, now=0, half_life_days=None).counted
    vectors = Encodings.concatenate(catalogue.encodings(manifest.space.strips)).vectors
    return learn_tastes(
        vectors[[rows[entry.layout] for entry in live]],
        ids,
        np.maximum(usage - np.bincount(template[theirs], minlength=len(ids)), 0),
        Uses(ledger.editors.codes[theirs].astype(np.intp), template[theirs], ledger.at[theirs]),
        ledger.editors.names,
        TasteConfig(),
        progress,
    )
