"""Downloads as they arrive: gzip, bzip2, xz, zip and tar."""

import bz2
import gzip
import io
import lzma
import re
import tarfile
from pathlib import PurePosixPath
from typing import Any
from zipfile import ZipFile

from msgl_core.data.reading import limits
from msgl_core.data.reading.table import locate
from msgl_core.data.reading_options import Reference
from msgl_core.errors import InputError

STREAMS: dict[bytes, Any] = {rb"\x1f\x8b": gzip, rb"BZh\d1AY": bz2, rb"\xfd7zXZ": lzma}
PAPERWORK = re.compile(r"(?i)(.*/)?(\..*|readme.*|licen[sc]e.*|index)|.*\.(names|md|pdf|png|jpe?g)")


def decompressed(content: bytes) -> bytes:
    for signature, library in STREAMS.items():
        if re.match(signature, content):
            with library.open(io.BytesIO(content)) as stream:
                content = stream.read(limits.BYTES + 1)
    limits.check_bytes(len(content))
    return content


def members(content: bytes) -> dict[str, int]:
    """The unpacked size of each file in a zip or a tar. Empty for anything else."""
    if content[257:262] == b"ustar":
        with tarfile.open(fileobj=io.BytesIO(content)) as tar:
            return {item.name: item.size for item in tar if item.isfile()}
    if not content.startswith(b"PK\x03\x04"):
        return {}
    with ZipFile(io.BytesIO(content)) as archive:
        return {item.filename: item.file_size for item in archive.infolist() if not item.is_dir()}


def chosen(content: bytes, choice: Reference | None) -> tuple[str, tuple[str, ...]]:
    """The name of the chosen, the training or else the largest file, and the names on offer."""
    sizes = members(content)
    if "[Content_Types].xml" in sizes or "mimetype" in sizes:
        raise InputError("The file is a document, not a spreadsheet. Paste its table into one.")
    names = tuple(name for name in sizes if not PAPERWORK.fullmatch(name))
    if not names:
        raise InputError("The archive holds no table.")
    if choice is not None and len(names) > 1:
        return names[locate(choice, names, "file")], names
    return max(names, key=lambda n: ("train" in PurePosixPath(n).stem.lower(), sizes[n])), names


def member(content: bytes, name: str) -> bytes:
    limits.check_bytes(size := members(content)[name])
    if content.startswith(b"PK"):
        with ZipFile(io.BytesIO(content)) as archive, archive.open(name) as stream:
            return stream.read(size)
    with tarfile.open(fileobj=io.BytesIO(content)) as tar:
        return (tar.extractfile(name) or io.BytesIO()).read()
