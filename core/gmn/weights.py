"""A network as safetensors bytes, with its config in the metadata."""

import json

import safetensors.torch
import torch
from safetensors import SafetensorError

from core.errors import Corrupt, Incompatible, InvalidInput
from core.gmn.config import NetworkConfig
from core.gmn.network import Network


def dump_network(network: Network) -> bytes:
    return safetensors.torch.save(network.state_dict(), {"config": network.config.model_dump_json()})


def load_network(weights: bytes) -> Network:
    try:
        tensors = safetensors.torch.load(weights)
    except SafetensorError as error:
        raise Corrupt(f"the model is not a safetensors file: {error}") from None
    try:
        network = Network(NetworkConfig.parse(json.loads(read_metadata(weights)["config"])))
        network.load_state_dict(tensors)
    except (KeyError, ValueError, InvalidInput, RuntimeError):
        raise Incompatible("the model is of another architecture than this version's") from None
    if not all(torch.isfinite(tensor).all() for tensor in tensors.values()):
        raise Corrupt("the model holds NaN or infinite weights")
    return network


def read_metadata(data: bytes) -> dict[str, str]:
    """safetensors itself reads metadata only from a path."""
    header = json.loads(data[8 : 8 + int.from_bytes(data[:8], "little")])
    return dict(header.get("__metadata__") or {})
