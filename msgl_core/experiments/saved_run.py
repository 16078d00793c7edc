"""A run in one file, with its data, settings and results. docs/sharing.md gives the format."""

from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

import numpy as np
from scipy.sparse import coo_array, triu

from msgl_core.arrays import HIDDEN, Array
from msgl_core.data.adjacency import clean_adjacency
from msgl_core.data.dataset import Dataset
from msgl_core.data.splits import Splitter
from msgl_core.errors import InputError
from msgl_core.experiments import archive
from msgl_core.experiments.migrations import VERSION, migrated
from msgl_core.experiments.recording import Recording
from msgl_core.experiments.setup import Setup, Source
from msgl_core.methods.one_against_all import parts
from msgl_core.methods.registry import method_named
from msgl_core.methods.step import HistoryRow
from msgl_core.parameters import check_parameters, values_of

SUFFIX = archive.SUFFIX
TEXTS = ("name", "about", "feature_names", "class_names", "row_names")


@dataclass(frozen=True, eq=False)
class SavedRun:
    setup: Setup
    history: list[HistoryRow]
    stop: str
    """Why the solver stopped. Empty if the run was saved before it did."""
    results: dict[str, Array]
    """Those that the run had, of `predicted`, `metric`, `metrics` and `beta`."""


def pack(recording: Recording) -> bytes:
    setup, step = recording.setup, recording.last_step
    dataset = setup.dataset
    manifest = {
        "format": archive.TABLE_RUN,
        "version": VERSION,
        "dataset": {key: getattr(dataset, key) for key in TEXTS},
        "method": setup.method.name,
        "parameters": setup.named_parameters(),
        "split": values_of(setup.splitter),
        "edits": sorted(setup.edits.items()),
        "history": [asdict(row) for row in recording.history[:]],
        "stop": str(step.stop or ""),
    }
    arrays = {
        "features": dataset.features,
        "labels": dataset.labels,
        "groups": dataset.groups,
        "fixed_split": dataset.fixed_split,
        "predicted": recording.predicted,
        "metric": step.metric,
        "metrics": np.array([part.metric for part in parts(step)]) if parts(step)[1:] else None,
        "beta": step.beta,
    }
    if dataset.adjacency is not None:
        edges = triu(dataset.adjacency)
        arrays |= {"edges": np.column_stack(edges.coords), "weights": edges.data}
    return archive.pack(manifest, arrays)


def load(path: str | Path) -> SavedRun:
    return unpack(Path(path).read_bytes(), Path(path).name)


def unpack(content: bytes, name: str) -> SavedRun:
    with archive.opened(content, name, archive.TABLE_RUN, VERSION) as (manifest, arrays):
        return _build(migrated(manifest, arrays), arrays, name)


def _build(manifest: dict[str, Any], arrays: dict[str, Array], name: str) -> SavedRun:
    _check_shapes(manifest, arrays)
    dataset = _dataset(manifest["dataset"], arrays)
    try:
        check_parameters(method := method_named(manifest["method"])(**manifest["parameters"]))
    except InputError as refusal:
        raise InputError(f"{refusal} If the run used a plugin, load it with --plugin.") from None
    splitter = Splitter(**manifest["split"])
    check_parameters(splitter)
    edits = {int(row): label for row, label in manifest["edits"]}
    return SavedRun(
        Setup(dataset, Source("saved run", name), method, splitter, edits),
        [HistoryRow(**row) for row in manifest["history"]],
        str(manifest["stop"]),
        {key: arrays[key] for key in ("predicted", "metric", "metrics", "beta") if key in arrays},
    )


def _check_shapes(manifest: dict[str, Any], arrays: dict[str, Array]) -> None:
    rows, features = len(arrays["labels"]), len(manifest["dataset"]["feature_names"])
    n_edges, n_metrics = (len(arrays.get(key, ())) for key in ("weights", "metrics"))
    shapes = {
        "features": (rows, features),
        "labels": (rows,),
        "groups": (features,),
        "fixed_split": (rows,),
        "edges": (n_edges, 2),
        "weights": (n_edges,),
        "predicted": (rows,),
        "metric": (features, features),
        "metrics": (n_metrics, features, features),
        "beta": (manifest["parameters"].get("P", arrays.get("beta", np.empty(0)).size),),
    }
    for key, array in arrays.items():
        if array.shape != shapes[key] or array.dtype.kind not in "iuf" or np.isinf(array).any():
            raise ValueError(f"{key} does not fit the rest")
    if len(manifest["dataset"]["row_names"]) not in (0, rows):
        raise ValueError("the rows' names do not fit them")


def _dataset(described: dict[str, Any], arrays: dict[str, Array]) -> Dataset:
    labels, class_names = arrays["labels"], tuple(map(str, described["class_names"]))
    if class_names or labels.dtype.kind != "f":
        labels = labels.astype(int, casting="same_kind")
        if not HIDDEN <= labels.min() <= labels.max() < len(class_names):
            raise ValueError("a label is no class")
    adjacency = None
    if "edges" in arrays:
        upper = coo_array((arrays["weights"], tuple(arrays["edges"].T)), (len(labels),) * 2)
        adjacency, _ = clean_adjacency(upper + upper.T)
    return Dataset(
        str(described["name"]),
        arrays["features"].astype(float),
        labels,
        tuple(map(str, described["feature_names"])),
        class_names,
        str(described["about"]),
        adjacency,
        arrays.get("groups"),
        tuple(map(str, described["row_names"])),
        arrays.get("fixed_split"),
    )
