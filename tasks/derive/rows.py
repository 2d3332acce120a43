"""Adding rows to a space: a few at once, or many by a plan."""

import json
from collections.abc import Callable

from core.arrays import Matrix
from core.catalogue.collection import Entry
from core.catalogue.strips import block_ends, pairs, strip
from core.gmn.encodings import Encodings
from infra.catalogue.catalogue import Catalogue
from infra.catalogue.manifest import CatalogueManifest, Plan, Space, SpaceName, Strip
from infra.catalogue.models import matcher
from infra.store.artifacts import npy_bytes
from infra.store.objects import Conflict
from infra.store.versioned import Draft

PAIRS_AT_ONCE = 400_000  # about a second on one core; more than this goes to the gpu queue
PAIRS_PER_BLOCK = 2_000_000


def missing(catalogue: Catalogue, manifest: CatalogueManifest, space: Space) -> list[Entry]:
    """One live template for each layout that has no row in the space."""
    rows = catalogue.rows(space)
    return list({e.layout: e for e in catalogue.collection(manifest).live if e.layout not in rows}.values())


def add_rows(catalogue: Catalogue, name: SpaceName, manifest: CatalogueManifest) -> None:
    """Compute the missing rows if they are few, and plan them if they are many."""
    if (space := manifest.space_named(name)) is None:
        return
    lists = (space.plan.layouts, space.plan.deferred) if space.plan else ()
    planned = {layout for listed in lists if listed for layout in catalogue.load(listed, json.loads)}
    if not (new := [entry for entry in missing(catalogue, manifest, space) if entry.layout not in planned]):
        return
    if pairs(len(new), space.rows) <= PAIRS_AT_ONCE:
        model = matcher(catalogue, space.model, "cpu")
        encodings = model.encode([entry.template() for entry in new])
        distances = strip(model, encodings, catalogue.encodings(space.strips))
        add_strip(catalogue, name, space, [entry.layout for entry in new], encodings, distances, space.plan)
    elif space.plan is None:
        change_space(catalogue, name, space, lambda space, draft: space.but(plan=_plan(space, draft, new)))
    else:  # set apart, or the next single template would be taken for one of them and wait too
        later = catalogue.load(space.plan.deferred, json.loads) if space.plan.deferred else []
        plan, listed = space.plan, json.dumps(later + [entry.layout for entry in new]).encode()
        change_space(
            catalogue,
            name,
            space,
            lambda space, draft: space.but(
                plan=plan.but(deferred=draft.save("deferred-layouts.json", listed))
            ),
        )


def add_strip(
    catalogue: Catalogue,
    name: SpaceName,
    seen: Space,
    layouts: list[str],
    encodings: Encodings,
    distances: Matrix,
    plan: Plan | None,
) -> None:
    def with_strip(space: Space, draft: Draft) -> Space:
        return appended(space, draft, catalogue.layouts(space) + layouts, encodings, distances).but(plan=plan)

    change_space(catalogue, name, seen, with_strip)


def appended(
    space: Space, draft: Draft, layouts: list[str], encodings: Encodings, distances: Matrix
) -> Space:
    added = Strip(
        end=len(layouts),
        encodings=draft.save("encodings.safetensors", encodings.to_bytes()),
        distances=draft.save("distances.npy", npy_bytes(distances)),
    )
    return space.but(
        layouts=draft.save("layouts.json", json.dumps(layouts).encode()), strips=(*space.strips, added)
    )


def change_space(
    catalogue: Catalogue, name: SpaceName, seen: Space, change: Callable[[Space, Draft], Space]
) -> None:
    """Store what was computed from `seen`. If its rows have changed, the enclosing view starts again."""
    stale = False

    def checked(manifest: CatalogueManifest, draft: Draft) -> CatalogueManifest:
        nonlocal stale
        space = manifest.space_named(name)
        stale = space is None or (space.model, space.layouts, space.plan) != (
            seen.model,
            seen.layouts,
            seen.plan,
        )
        return manifest if stale or space is None else manifest.but(**{name: change(space, draft)})

    catalogue.update(checked)
    if stale:
        raise Conflict


def _plan(space: Space, draft: Draft, new: list[Entry]) -> Plan:
    templates = draft.save("planned.jsonl", b"\n".join(entry.line for entry in new))
    older = space.layouts.sha256 if space.layouts else "none"
    return Plan(
        # Named by its inputs: blocks found under this name can only be the right ones.
        work=f"distances-{space.model.weights.sha256[:16]}-{older[:16]}-{templates.sha256[:16]}",
        templates=templates,
        layouts=draft.save("planned-layouts.json", json.dumps([entry.layout for entry in new]).encode()),
        base=space.rows,
        ends=block_ends(len(new), space.rows, PAIRS_PER_BLOCK),
    )
