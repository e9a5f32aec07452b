"""From bytes to text, or to an archive that is safe to unpack."""

import io
import zipfile

import chardet

from .._errors import ReadError
from .limits import MAX_UNPACKED_MB

# The encodings of French and English text. With more to choose from, short files are misread.
_ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252")
# Office wraps an encrypted document in its older container, around a stream of this name.
_ENCRYPTED_STREAM = "EncryptedPackage".encode("utf-16-le")


def decode(data: bytes) -> str:
    encoding = chardet.detect(data, include_encodings=_ENCODINGS, max_bytes=len(data))["encoding"]
    if encoding is None:
        raise ReadError("broken_file", cause="binary data")
    return data.decode(encoding, errors="replace")


def checked_archive(data: bytes) -> io.BytesIO:
    if not data.startswith(b"PK") and _ENCRYPTED_STREAM in data:
        raise ReadError("encrypted_file")
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        members = archive.infolist()
        if sum(member.file_size for member in members) > MAX_UNPACKED_MB * 10**6:
            raise ReadError("file_too_large", limit=f"{MAX_UNPACKED_MB} MB unzipped")
        manifest = "META-INF/manifest.xml"
        locked = manifest in archive.namelist() and b":encryption-data" in archive.read(manifest)
        if locked or any(member.flag_bits & 1 for member in members):
            raise ReadError("encrypted_file")
    return io.BytesIO(data)
