"""Adding and retiring templates."""

import time
from collections.abc import Callable, Sequence
from functools import cache
from typing import Any

from pydantic import Field

from core.catalogue.collection import Entry
from core.catalogue.holdings import Holdings, refuse_past_limit
from core.catalogue.settings import MAX_TEMPLATES, Addressed
from core.errors import Corrupt
from core.templates.batch import Batch
from core.templates.template import TemplateRecord
from core.values import Id
from infra.catalogue.catalogue import Catalogue, open_catalogue
from infra.queue.task import Reply, task
from tasks.edits import Edit, Edited, store_edit
from tasks.repair import repair_if_reported
from tasks.settle import settle


class AddTemplates(Addressed):
    templates: list[Any]  # validated one by one, so that each complaint can name its template

    def records(self) -> list[TemplateRecord]:
        refuse_past_limit(sum(not (isinstance(t, dict) and t.get("retired")) for t in self.templates))
        batch = Batch()
        for number, template in enumerate(self.templates):
            batch.add(template, f"templates.{number}")
        return batch.checked()


class RetireTemplates(Addressed):
    ids: list[Id] = Field(max_length=MAX_TEMPLATES)


def adding(read: Callable[[], Sequence[TemplateRecord]]) -> Edit:
    """The templates are read when the edit's turn comes, so that edits keep the order they arrived in."""

    @cache
    def prepared() -> tuple[list[Entry], dict[str, int]]:
        records = read()
        entries = [Entry.of(record.template, retired=bool(record.retired)) for record in records]
        return entries, {record.id: record.usage for record in records if record.usage is not None}

    return lambda holdings: holdings.add(*prepared(), time.time())


def retiring(ids: Sequence[str]) -> Edit:
    def retire(holdings: Holdings) -> dict[str, Any]:
        holdings.retire(ids)
        return {"retired": len(set(ids))}

    return retire


@task("makeready.add_templates", "catalogue", AddTemplates)
def add_templates(request: AddTemplates) -> Reply:
    catalogue = open_catalogue(request.catalogue)
    return _settled(catalogue, store_edit(catalogue, adding(request.records)))


@task("makeready.retire_templates", "catalogue", RetireTemplates)
def retire_templates(request: RetireTemplates) -> Reply:
    catalogue = open_catalogue(request.catalogue)
    return _settled(catalogue, store_edit(catalogue, retiring(request.ids)))


def _settled(catalogue: Catalogue, edited: Edited) -> Reply:
    try:
        manifest = settle(catalogue)
    except Corrupt:
        repair_if_reported(catalogue)  # now, so that the caller's next try need not wait for a sweep
        raise
    return edited.reply | {"version": manifest.version, "waiting": catalogue.waiting(manifest)}
