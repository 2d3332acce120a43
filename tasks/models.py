"""Training a better model, and going back to an earlier one."""

import time
from functools import partial
from typing import Annotated

from pydantic import Field

from core.catalogue.settings import Addressed
from core.errors import InvalidInput, NotFound
from core.gmn.config import TrainingConfig
from core.values import NotAFlag
from infra.catalogue.manifest import CatalogueManifest, Model, Space
from infra.queue.long_job import Run, long_job
from infra.queue.task import Reply
from infra.store.versioned import Draft
from tasks.editors import learn
from tasks.settle import change_model

CHECKPOINTS = "training"  # not a job's own, so that the next can go on where one was stopped


class Train(Addressed):
    steps: Annotated[int, Field(ge=1, le=1_000_000), NotAFlag] | None = None
    seed: Annotated[int, Field(ge=0, lt=2**31), NotAFlag] = 0


class Rollback(Addressed):
    model: Annotated[int, Field(ge=1), NotAFlag] | None = Field(
        None, description="By default, the one before"
    )


@long_job("train", "gpu", Train, needs_templates=True)
def train(run: Run, request: Train) -> Reply:
    """Fine-tune the catalogue's model, and use the result only if it is better on held-out templates."""
    scratch = run.catalogue.scratch(CHECKPOINTS)
    # After a crash past this point only the distances are still owed.
    if (model := _trained_by(run, run.catalogue.read())) is None:
        report = _fine_tune(run, request)
        model = _trained_by(run, run.catalogue.read())
    else:
        report = model.training or {}
    manifest = _see_model_changed(run)
    scratch.clear()
    assert manifest.space
    replaced = model is not None and manifest.space.model == model
    if report.get("improved") and not replaced:
        report = {
            **report,
            "reason": "The catalogue was rolled back meanwhile, so the new model is not used.",
        }
    tastes = dict(learn(run.catalogue, run.progress))  # they belong to a model, so they follow it
    version = tastes.pop("version")
    return {
        **report,
        "replaced": replaced,
        "model": manifest.space.model.number,
        "editors": tastes,
        "version": version,
    }


@long_job("rollback", "catalogue", Rollback, needs_templates=True)
def rollback(run: Run, request: Rollback) -> Reply:
    """Return to an earlier model and its clusters, once it has the distances of later templates."""

    def choose(manifest: CatalogueManifest, _: Draft) -> CatalogueManifest:
        if run.id in manifest.applied:
            return manifest
        return manifest.but(
            next_space=_earlier(manifest, request.model), rolled_back_at=time.time()
        ).having_applied(run.id)

    run.catalogue.update(choose)
    manifest = _see_model_changed(run)
    assert manifest.space
    return {"model": manifest.space.model.number, "version": manifest.version}


def _fine_tune(run: Run, request: Train) -> Reply:
    from core.gmn.fine_tuning import fine_tune  # torch

    catalogue, scratch = run.catalogue, run.catalogue.scratch(CHECKPOINTS)

    def inputs(manifest: CatalogueManifest) -> tuple[Space, bytes]:
        assert manifest.space
        return manifest.space, catalogue.load(manifest.space.model.weights, bytes)

    asked_at = catalogue.jobs.latest()["train"].created_at
    start, weights = catalogue.view(inputs)
    checkpoint = f"model-{start.model.number}-checkpoint.safetensors"
    outcome = fine_tune(
        weights,
        [entry.template() for entry in catalogue.view(catalogue.collection).live],
        TrainingConfig(**request.model_dump(exclude={"catalogue"}, exclude_none=True)),
        resume=scratch.get(checkpoint),
        save=partial(scratch.put, checkpoint),
        progress=run.progress,
    )
    report = {
        "improved": outcome.improved,
        "reason": outcome.reason,
        "before": outcome.before.model_dump(),
        "after": outcome.after.model_dump(),
    }

    def propose(manifest: CatalogueManifest, draft: Draft) -> CatalogueManifest:
        space = manifest.space
        if space is None or space.model != start.model or manifest.rolled_back_at > asked_at:
            return manifest  # a rollback holds until someone asks to train again
        if not outcome.improved:
            return manifest.but(space=space.but(quality=outcome.before))
        model = Model(
            number=1 + max(kept.model.number for kept in (space, *manifest.earlier)),
            weights=draft.save("model.safetensors", outcome.weights, copied=True),
            created_at=time.time(),
            job=run.id,
            training=report,
        )
        # It starts from the present clusters only so that their ids carry over.
        successor = Space(
            model=model, quality=outcome.after, clusters=space.clusters, next_cluster=space.next_cluster
        )
        return manifest.but(space=space.but(quality=outcome.before), next_space=successor)

    catalogue.update(propose)
    return report


def _trained_by(run: Run, manifest: CatalogueManifest) -> Model | None:
    return next((space.model for space in manifest.spaces if space.model.job == run.id), None)


def _earlier(manifest: CatalogueManifest, number: int | None) -> Space:
    kept = {space.model.number: space for space in manifest.earlier}
    in_use = manifest.space.model.number if manifest.space else 0
    if number is None:
        if not (before := [kept_number for kept_number in kept if kept_number < in_use]):
            raise InvalidInput("there is no earlier model to return to")
        return kept[max(before)]
    if number == in_use:
        raise InvalidInput(f"model {number} is the one in use")
    if number not in kept:
        raise NotFound(f"model {number} is not kept; those that are: {', '.join(map(str, kept)) or 'none'}")
    return kept[number]


def _see_model_changed(run: Run) -> CatalogueManifest:
    while not change_model(run.catalogue, run.progress, computing=True):
        time.sleep(0.5)
    return run.catalogue.read()
