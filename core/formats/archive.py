"""Zip archives (IDML packages and workbooks), unpacked in memory and within limits."""

import io
import zipfile
import zlib

from core.errors import InvalidInput, TooLarge

MAX_MEMBERS = 20_000
ZIP_SIGNATURE = b"PK\x03\x04"
_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, OSError, ValueError, NotImplementedError)
_MEMBER_SIGNATURE = b"PK\x01\x02"
_ENCRYPTED = 0x1


class Archive:
    def __init__(self, data: bytes, max_unpacked_bytes: int) -> None:
        # Counted before zipfile builds an object for each.
        if data.count(_MEMBER_SIGNATURE) > MAX_MEMBERS:
            raise TooLarge(f"the archive has more than {MAX_MEMBERS:,} members")
        try:
            self._zip = zipfile.ZipFile(io.BytesIO(data))
        except _DAMAGE as error:
            raise InvalidInput(f"damaged or not a zip archive ({error})") from None
        members = self._zip.infolist()
        if any(member.flag_bits & _ENCRYPTED for member in members):
            raise InvalidInput("the archive is encrypted; save it without a password")
        if any(member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED) for member in members):
            raise InvalidInput("the archive uses an unusual compression method; export it again")
        if sum(member.file_size for member in members) > max_unpacked_bytes:
            raise TooLarge(f"the archive unpacks to more than {max_unpacked_bytes >> 20} MB")
        self.names = frozenset(self._zip.namelist())

    def read(self, name: str) -> bytes:
        if name not in self.names:
            raise InvalidInput(f"damaged archive: {name!r:.80} is missing")
        try:
            with self._zip.open(name) as member:
                # Never more than was declared, whatever the stream holds.
                return member.read(self._zip.getinfo(name).file_size + 1)
        except _DAMAGE as error:
            raise InvalidInput(f"damaged zip archive ({error})") from None
