"""How long work reports on itself, without knowing who listens."""

from collections.abc import Callable

Progress = Callable[[str, int, int], None]
"""Called with the stage, the units done and the units in all."""


def unreported(stage: str, done: int, total: int) -> None:
    """Progress that nobody watches."""
