"""A command's DATA: the path of a file, or a name from the catalogue."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from msgl_core.data import catalogue
from msgl_core.data.dataset import Dataset
from msgl_core.data.reading_options import flag
from msgl_core.errors import InputError
from msgl_core.parameters import parameters_of

if TYPE_CHECKING:
    from msgl_core.data.reading import Reading


def read_data(path: str | Path, reading: dict[str, Any]) -> Reading:
    """A table, a table with --edges, or a network by itself."""
    from msgl_core.data import networks  # a catalogue name needs no file formats
    from msgl_core.data.reading import file_content, read_bytes

    if "edges" in reading or networks.is_network(content := file_content(path)):
        return networks.read_network(path, **reading)
    return read_bytes(content, Path(path).name, **reading)


def load_data(data: str, reading: dict[str, Any], size: catalogue.Size) -> Dataset:
    """`reading` is for a file, but for its split, and `size` for a generated dataset."""
    if is_path(data):
        found = read_data(data, {name: reading[name] for name in reading.keys() - {"split"}})
        label = [f"The label is {found.label.column.name!r}."] if found.label else []
        for sentence in *label, *found.notes:  # apart from the results, which may be JSON
            click.echo(f"{Path(data).name}: {sentence}", err=True)
        dataset = found.dataset
    else:
        dataset = catalogue.load(data, size.rows, size.noise)
    if "split" not in reading:
        return dataset
    from msgl_core.data.split_file import with_split

    return with_split(dataset, reading["split"])


def refuse_idle_options(
    data: Sequence[str], reading: dict[str, Any], flags: dict[str, Any]
) -> None:
    """An option that applies to none of the data is refused, not ignored."""
    for name in reading:
        if name != "split" and not any(map(is_path, data)):
            raise InputError(f"{flag(name)} is for files, not for catalogue datasets.")
        if name in ("edges", "split") and len(data) != 1:
            raise InputError(f"{flag(name)} belongs to one dataset. Name just that one.")
    for name in "share", "per_class":
        if "split" in reading and flags.get(name) is not None:
            raise InputError(f"--split says which rows are labelled, so leave out {flag(name)}.")
    generated = {name for name, entry in catalogue.entries().items() if entry.generated}
    for name in parameters_of(catalogue.Size):
        if flags.get(name) is not None and generated.isdisjoint(map(str.lower, data)):
            raise InputError(f"--{name} is for generated datasets: {', '.join(sorted(generated))}.")


def is_path(data: str) -> bool:
    path = Path(data)
    return path.is_file() or bool(path.suffix) or len(path.parts) > 1
