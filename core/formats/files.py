"""Reading a file of limited size, with errors that name it."""

import os
from pathlib import Path
from typing import BinaryIO

from core.errors import InvalidInput, TooLarge
from core.values import printable


def read_file(path: Path, max_bytes: int) -> bytes:
    try:
        with path.open("rb") as file:
            refuse_past(max_bytes, os.fstat(file.fileno()).st_size, path)
            return read_stream(file, max_bytes, path)
    except OSError as error:
        raise unreadable(error, path) from None


def read_stream(stream: BinaryIO, max_bytes: int, name: object) -> bytes:
    """A pipe does not know its size until it has been read."""
    data = stream.read(max_bytes + 1)
    refuse_past(max_bytes, len(data), name)
    return data


def refuse_past(max_bytes: int, size: int, name: object) -> None:
    if size > max_bytes:
        raise TooLarge(f"{printable(str(name))}: the file is larger than {max_bytes >> 20:,} MB")


def unreadable(error: OSError, path: object) -> InvalidInput:
    cause = "no such file or folder" if isinstance(error, FileNotFoundError) else error.strerror
    return InvalidInput(f"{printable(str(path))}: cannot be read: {cause}")
