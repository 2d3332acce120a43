"""Bringing the served version up to what is stored. It may be asked for at any time, and twice."""

import logging
import time
from functools import partial

from core.catalogue.settings import Addressed
from core.progress import Progress, unreported
from infra.catalogue.catalogue import Catalogue, open_catalogue
from infra.catalogue.manifest import CatalogueManifest, Plan, SpaceName
from infra.catalogue.serving import hurry_servers
from infra.queue.sending import has_workers, hint, is_idle
from infra.queue.task import Reply, task
from infra.store.versioned import Draft
from tasks.derive.blocks import assemble, compute_block, owed_blocks
from tasks.derive.clusters import cluster_in_full
from tasks.derive.publishing import Publication
from tasks.derive.rows import add_rows, missing

log = logging.getLogger(__name__)

MODELS_KEPT = 3  # besides the one in use
_RESEND_SECONDS = 10
_DISTANCES = "Computing distances"
_blocks_sent: dict[tuple[str, str], float] = {}


class Block(Addressed):
    work: str
    number: int


def settle(
    catalogue: Catalogue, progress: Progress = unreported, *, computing: bool = False
) -> CatalogueManifest:
    """Publish all that can be published now. Unless `computing`, large batches go to the gpu workers."""
    with catalogue.turn["space"]:
        if not (before := catalogue.read()).unpublished and not (before.space and before.space.plan):
            return before
        _derive(catalogue, "space", progress, computing=computing or not has_workers())
        return _announced(catalogue, before, catalogue.update(Publication(catalogue, progress)))


def change_model(catalogue: Catalogue, progress: Progress = unreported, *, computing: bool = False) -> bool:
    """Work towards the next model's taking over, and say whether none is left waiting to."""
    publication = Publication(catalogue, progress)

    def take_over(manifest: CatalogueManifest, draft: Draft) -> CatalogueManifest:
        old, new = manifest.space, manifest.next_space
        if old is None or new is None or missing(catalogue, manifest, new):
            return manifest
        others = [space for space in manifest.earlier if space.model != new.model]
        earlier = (*others, old.but(plan=None))[-MODELS_KEPT:]
        new = new.but(next_cluster=max(new.next_cluster, old.next_cluster))
        return publication(
            manifest.but(space=new, next_space=None, earlier=earlier, tastes=None, tastes_basis=None), draft
        )

    with catalogue.turn["next_space"]:
        _derive(catalogue, "next_space", progress, computing=computing or not has_workers())
        return _announced(catalogue, catalogue.read(), catalogue.update(take_over)).next_space is None


@task("makeready.publish", "catalogue", Addressed, replies=False)
def publish(request: Addressed) -> Reply:
    return {"version": settle(open_catalogue(request.catalogue)).version}


@task("makeready.embed", "gpu", Block)
def embed(block: Block) -> Reply:
    """Encode a plan's templates, unless that is done, and compute one block of their distances."""
    catalogue = open_catalogue(block.catalogue)

    def compute(manifest: CatalogueManifest) -> list[int]:
        for space in (manifest.space, manifest.next_space):
            if space and space.plan and space.plan.work == block.work:
                compute_block(catalogue, space, space.plan, block.number)
                return owed_blocks(catalogue, space.plan)
        return []  # the plan has been carried out

    if not (owed := catalogue.view(compute)):
        hint(publish, Addressed(catalogue=catalogue.name))
    return {"blocks_left": len(owed)}


def _announced(
    catalogue: Catalogue, before: CatalogueManifest, after: CatalogueManifest
) -> CatalogueManifest:
    if after.version != before.version:
        log.info("published version %d of %s", after.version, catalogue.name)
        hurry_servers(catalogue.name)
    return after


def _derive(catalogue: Catalogue, name: SpaceName, progress: Progress, *, computing: bool) -> None:
    def carry_out_plan(manifest: CatalogueManifest) -> bool:
        space = manifest.space_named(name)
        if space is None or (plan := space.plan) is None:
            return False
        owed = report_blocks(catalogue, plan, progress)
        if owed and has_workers():
            _send_blocks(catalogue, plan, owed)
        for number in reversed(owed if computing else []):  # workers start from the other end
            compute_block(catalogue, space, plan, number)
            report_blocks(catalogue, plan, progress)
        if owed and not computing:
            return False
        assemble(catalogue, name, space, plan)
        return True

    catalogue.view(partial(add_rows, catalogue, name))
    if catalogue.view(carry_out_plan):
        catalogue.view(partial(add_rows, catalogue, name))  # whatever came while the plan was open
    catalogue.view(partial(cluster_in_full, catalogue, name, progress, if_changed=False))


def _send_blocks(catalogue: Catalogue, plan: Plan, owed: list[int]) -> None:
    sent = _blocks_sent.get(key := (catalogue.name, plan.work))
    if sent is None or (time.monotonic() - sent > _RESEND_SECONDS and is_idle("gpu")):
        _blocks_sent[key] = time.monotonic()
        for number in owed:
            hint(embed, Block(catalogue=catalogue.name, work=plan.work, number=number))


def report_blocks(catalogue: Catalogue, plan: Plan, progress: Progress) -> list[int]:
    owed = owed_blocks(catalogue, plan)
    progress(_DISTANCES, len(plan.ends) - len(owed), len(plan.ends))
    return owed
