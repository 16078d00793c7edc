"""The file that holds a saved run of any kind: a ZIP of run.json and NumPy arrays."""

import io
import json
import zipfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any

import numpy as np

from msgl_core.arrays import Array
from msgl_core.errors import InputError, damage_refused

SUFFIX = ".msgl"
MOST_UNPACKED_BYTES = 2**30
TABLE_RUN, PICTURE_RUN = "msgl run", "msgl picture run"
PAGES = {TABLE_RUN: "Playground", PICTURE_RUN: "Pictures page"}


def pack(manifest: dict[str, Any], arrays: Mapping[str, Array | None]) -> bytes:
    """The manifest names its `format` and `version`."""
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as file:
        file.writestr("run.json", json.dumps(manifest, indent=1, default=np.generic.item))
        for name, array in arrays.items():
            if array is not None:
                with file.open(f"{name}.npy", "w") as member:
                    np.save(member, array, allow_pickle=False)
    return packed.getvalue()


@contextmanager
def opened(
    content: bytes, name: str, kind: str, version: int
) -> Iterator[tuple[dict[str, Any], dict[str, Array]]]:
    """Gives the manifest and the arrays. Any fault inside the block means a damaged file."""
    with damage_refused(f"{name} is not a saved run, or it is damaged."):
        with zipfile.ZipFile(io.BytesIO(content)) as file:
            if sum(member.file_size for member in file.infolist()) > MOST_UNPACKED_BYTES:
                raise InputError(f"{name} unpacks to more than 1 GB, the limit for a saved run.")
            manifest = json.loads(file.read("run.json"))
            if manifest["format"] != kind:
                raise InputError(f"{name} opens on the {PAGES[manifest['format']]}.")
            if manifest["version"] > version:
                raise InputError(f"{name} was saved by a newer release. Update to open it.")
            arrays = {
                member.removesuffix(".npy"): np.load(file.open(member), allow_pickle=False)
                for member in file.namelist()
                if member.endswith(".npy")
            }
        yield manifest, arrays
