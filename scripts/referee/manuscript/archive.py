"""The one way into a zip file, so that none can exhaust the machine."""

import io
import zipfile
import zlib

from referee.errors import RefereeError
from referee.manuscript.files import MAX_FILE_BYTES

MAX_MEMBERS = 20_000
MAX_EXPANDED_BYTES = 500_000_000

# zipfile can bound the output of these alone.
_METHODS = (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)
_ENCRYPTED_FLAG = 1
_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, ValueError, NotImplementedError, OverflowError)


class Archive:
    """A zip file within the limits. `members` holds its files, in order, without its folders."""

    def __init__(self, data: bytes, name: str) -> None:
        self.name = name
        if len(data) > MAX_FILE_BYTES:
            raise RefereeError(f"{name} is larger than the limit of {MAX_FILE_BYTES // 10**6} MB")
        try:
            self._zip = zipfile.ZipFile(io.BytesIO(data))
        except _DAMAGE as error:
            cause = "is damaged or cut short" if data.startswith(b"PK") else "is not a zip file"
            raise RefereeError(f"{name} {cause}") from error
        self.members = {info.filename: info for info in self._zip.infolist() if not info.is_dir()}
        self._check_limits()

    def read(self, member: str) -> bytes:
        info = self.members[member]
        try:
            with self._zip.open(info) as stream:
                # Reading to the end would inflate whatever lies past the declared size.
                return stream.read(info.file_size + 1)
        except _DAMAGE as error:
            raise RefereeError(f"{self.name} is damaged: cannot unpack {member!r}") from error

    def _check_limits(self) -> None:
        if len(self.members) > MAX_MEMBERS:
            raise RefereeError(f"{self.name} holds more than the limit of {MAX_MEMBERS:,} files")
        if sum(info.file_size for info in self.members.values()) > MAX_EXPANDED_BYTES:
            limit = MAX_EXPANDED_BYTES // 10**6
            raise RefereeError(f"{self.name} unpacks to more than the limit of {limit} MB")
        for info in self.members.values():
            if info.flag_bits & _ENCRYPTED_FLAG:
                raise RefereeError(f"{self.name} is encrypted; save a copy without a password")
            if info.compress_type not in _METHODS:
                raise RefereeError(f"{self.name} is compressed by a method other than deflate")
