"""Arrays and their JSON description as one safetensors file."""

import json
from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray
from safetensors import SafetensorError
from safetensors.numpy import load, save

from core.errors import Corrupt, Incompatible

Arrays = dict[str, NDArray[Any]]
_FORMAT = 1


def pack(kind: str, facts: Mapping[str, Any], arrays: Arrays) -> bytes:
    described = json.dumps({"kind": kind, "format": _FORMAT, **facts}).encode()
    whole = {name: np.require(array, requirements="C") for name, array in arrays.items()}
    return save({"facts": np.frombuffer(described, np.uint8), **whole})


def unpack(kind: str, data: bytes) -> tuple[dict[str, Any], Arrays]:
    try:
        arrays = load(data)
        facts = json.loads(arrays.pop("facts").tobytes())
        found = facts["kind"], facts["format"]
    except (SafetensorError, KeyError, ValueError) as error:
        raise Corrupt(f"the stored {kind} cannot be read: {error}") from None
    if found != (kind, _FORMAT):
        raise Incompatible(f"expected {kind} in format {_FORMAT}, but found {found[0]} in format {found[1]}")
    return facts, arrays
