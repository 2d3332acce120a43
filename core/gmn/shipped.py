"""The pretrained model inside the package."""

from pathlib import Path

SHIPPED_MODEL = Path(__file__).with_name("pretrained.safetensors")


def shipped_weights() -> bytes:
    return SHIPPED_MODEL.read_bytes()
