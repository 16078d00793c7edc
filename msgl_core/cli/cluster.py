"""`msgl cluster`: the groups in a table or a network that has no labels."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import click
from sklearn.metrics import adjusted_rand_score

from msgl_core.cli.data_argument import is_path, read_data, refuse_idle_options
from msgl_core.cli.destination import check_destination, output_form
from msgl_core.cli.method_options import configured, parameter_options, size_options
from msgl_core.cli.reading_options import EDGES, reading_options
from msgl_core.cli.sections import SectionedCommand
from msgl_core.data import catalogue
from msgl_core.data.dataset import Dataset
from msgl_core.data.networks import read_network
from msgl_core.data.reading import Reading
from msgl_core.data.reading_options import CLUSTERS
from msgl_core.data.writing import write_file
from msgl_core.errors import InputError
from msgl_core.experiments.grouping import Grouping, grouping
from msgl_core.experiments.predict.output import filled_file
from msgl_core.messages import counted, quoted
from msgl_core.methods.clustering import GraphClustering
from msgl_core.parameters import parameters_of
from msgl_core.work import finish


@click.command("cluster", cls=SectionedCommand)
@click.argument("data", required=False)
@click.option(
    "--out",
    type=click.Path(path_type=Path, dir_okay=False),
    help="The .csv, .tsv or .xlsx to write: every row and column, with its cluster added.",
)
@click.option("--json", "as_json", is_flag=True, help="Print JSON, with every row's cluster.")
@parameter_options(parameters_of(GraphClustering).values(), "Clustering")
@reading_options(edges=EDGES)
@size_options
def command(
    data: str | None, out: Path | None, as_json: bool, reading: dict[str, Any], **flags: Any
) -> None:
    """Cluster DATA, which is a file or a catalogue name, or with no DATA the nodes of --edges."""
    method, source = configured(GraphClustering, flags), data or reading.get("edges")
    if not source:
        raise InputError("Name a table or a dataset to cluster, or give --edges.")
    refuse_idle_options([source], reading, flags)
    if out and not is_path(source):
        raise InputError("--out adds the clusters to a file. For a catalogue dataset, use --json.")
    if out:
        check_destination(out, None, [data, reading.get("edges")])
    read = _read(data, reading) if is_path(source) else None
    size = configured(catalogue.Size, flags)
    dataset = read.dataset if read else catalogue.load(source, size.rows, size.noise)
    found = finish(grouping(method, dataset))
    if out and read:
        write_file(out, filled_file(read, found.columns, output_form(out, None, read.table)))
    for note in read.notes if read else ():  # apart from the results, which may be JSON
        click.echo(f"{Path(source).name}: {note}", err=True)
    if as_json:
        click.echo(json.dumps(_report(dataset, found)))
    else:
        click.echo("\n".join([*_lines(dataset, read, found), *([f"Wrote {out}."] if out else [])]))


def _read(data: str | None, options: dict[str, Any]) -> Reading:
    if options.setdefault("task", CLUSTERS) != CLUSTERS:
        raise InputError("This command finds clusters. `msgl predict` finds classes or numbers.")
    return read_data(data, options) if data else read_network(options.pop("edges"), **options)


def _lines(dataset: Dataset, read: Reading | None, found: Grouping) -> Iterator[str]:
    rows = counted(len(found.clusters), "row")
    yield f"{counted(len(found.typical), 'cluster')} in {dataset.name}, of {rows}"
    for cluster, row in found.typical.items():
        number = read.table.row_numbers[row] if read else row + 1
        typical = quoted(dataset.row_names[row]) if dataset.row_names else f"row {number}"
        yield f"  {cluster + 1}: {counted(found.sizes[cluster], 'row')}, such as {typical}"
    if (index := _rand_index(dataset, found)) is not None:
        yield f"Adjusted Rand index against the classes: {index:.3f}"
    yield from found.notes


def _report(dataset: Dataset, found: Grouping) -> dict[str, Any]:
    return {
        "dataset": dataset.name,
        "sizes": found.sizes.tolist(),
        "eigenvalues": found.eigenvalues.tolist(),
        "adjusted_rand_index": _rand_index(dataset, found),
        "notes": found.notes,
        "ids": dataset.row_names or None,
        **found.columns.to_dict("list"),
    }


def _rand_index(dataset: Dataset, found: Grouping) -> float | None:
    known = dataset.target.labelled
    if not dataset.class_names:
        return None
    return float(adjusted_rand_score(dataset.labels[known], found.clusters[known]))
