"""Carrying out a plan: each block is computed anywhere and kept, then all become one strip."""

import io
import json

import numpy as np

from core.catalogue.strips import StripAssembly, strip
from core.gmn.encodings import Encodings
from core.templates.template import Template
from infra.catalogue.catalogue import Catalogue
from infra.catalogue.manifest import Plan, Space, SpaceName
from infra.catalogue.models import matcher
from infra.store.artifacts import npy_bytes
from infra.store.objects import Conflict
from tasks.derive.rows import add_strip

_ENCODINGS = "encodings.safetensors"


def owed_blocks(catalogue: Catalogue, plan: Plan) -> list[int]:
    done = catalogue.scratch(plan.work).names()
    return [number for number in range(len(plan.ends)) if _name(number) not in done]


def compute_block(catalogue: Catalogue, space: Space, plan: Plan, number: int) -> None:
    if number not in owed_blocks(catalogue, plan):
        return
    planned = _planned_encodings(catalogue, space, plan)
    start, end = (0, *plan.ends)[number : number + 2]
    older = catalogue.encodings(tuple(older for older in space.strips if older.end <= plan.base))
    block = strip(
        matcher(catalogue, space.model),
        planned.take(np.arange(start, end)),
        [*older, planned.take(np.arange(start))],
    )
    catalogue.scratch(plan.work).put(_name(number), npy_bytes(block))


def assemble(catalogue: Catalogue, name: SpaceName, space: Space, plan: Plan) -> None:
    planned, scratch = _planned_encodings(catalogue, space, plan), catalogue.scratch(plan.work)
    added_since = np.empty((len(planned), 0), np.float32)
    if later := catalogue.encodings(tuple(later for later in space.strips if later.end > plan.base)):
        added_since = matcher(catalogue, space.model, "cpu").distances(planned, Encodings.concatenate(later))
    assembly = StripAssembly(plan.ends, plan.base, added_since)
    for number in range(len(plan.ends)):
        if (block := scratch.get(_name(number))) is None:  # damaged, or someone else has finished
            raise Conflict
        assembly.place(number, np.load(io.BytesIO(block)))
    add_strip(catalogue, name, space, catalogue.load(plan.layouts, json.loads), planned, assembly.strip, None)
    scratch.clear()


def _planned_encodings(catalogue: Catalogue, space: Space, plan: Plan) -> Encodings:
    def stored_or_computed() -> Encodings:
        scratch = catalogue.scratch(plan.work)
        if stored := scratch.get(_ENCODINGS):
            return Encodings.from_bytes(stored)
        lines = catalogue.artifacts.get(plan.templates).splitlines()
        encodings = matcher(catalogue, space.model).encode(
            [Template.model_validate_json(line) for line in lines]
        )
        scratch.put(_ENCODINGS, encodings.to_bytes())
        return encodings

    return catalogue.derived(plan.templates, plan.work, stored_or_computed)


def _name(block: int) -> str:
    return f"block-{block}.npy"
