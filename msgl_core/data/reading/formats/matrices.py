"""MATLAB's .mat and NumPy's .npz and .npy: a matrix, and usually a vector of labels."""

import io
from collections.abc import Iterator
from math import prod
from typing import Any

import numpy as np
import pyarrow as pa

from msgl_core.arrays import Array
from msgl_core.data.reading import limits, names
from msgl_core.data.reading.formats import archive
from msgl_core.data.reading.table import Cells, Table, locate
from msgl_core.data.reading_options import Options
from msgl_core.errors import InputError
from msgl_core.messages import listed


def fits(content: bytes, members: dict[str, int]) -> bool:
    if members:
        return all(name.endswith(".npy") for name in members)
    return content.startswith(b"\x93NUMPY") or (content[:6] == b"MATLAB" and b"\0" in content[:128])


def read(content: bytes, options: Options) -> Table:
    matlab = content.startswith(b"MATLAB")
    arrays = _matlab(content) if matlab else _numpy(content)
    numeric = [name for name, array in arrays.items() if array.dtype.kind in "biuf"]
    if not (sheets := [name for name in numeric if arrays[name].ndim > 1] or numeric):
        raise InputError("The file holds no matrix of numbers with labels.")
    sheet = max(sheets, key=lambda name: (not _names_label(name), prod(arrays[name].shape)))
    if options.sheet is not None:
        sheet = sheets[locate(options.sheet, sheets, "matrix")]
    vectors = [name for name in arrays if arrays[name].shape == arrays[sheet].shape[:1]]
    if sheet in vectors and len(vectors) > 2:
        limits.check_shape(len(arrays[sheet]), len(vectors))
        header, columns, label = vectors, [_cells(arrays.pop(name)) for name in vectors], None
        note = "Each vector is a column."
    else:
        header, columns, label, note = _of_matrix(arrays, sheet)
    return Table(
        form="a MATLAB file" if matlab else "NumPy arrays",
        header=header,
        columns=columns,
        row_numbers=np.arange(len(columns[0])) + 1,
        notes=(f"{note} Not used: {listed([*arrays])}." if arrays else note,),
        label=len(header) - 1 if label else None,
        sheets=tuple(sheets),
        sheet=sheet,
    )


def _of_matrix(arrays: dict[str, Any], sheet: str) -> tuple[Any, ...]:
    """The header, the columns, the labels' name and a note. What is used leaves `arrays`.

    X_test beside X_train holds the rows to predict, if there is no y_test.
    """
    shape = arrays[sheet].shape
    parts = {sheet: arrays.pop(sheet)}
    given, label = _column_names(arrays, shape), _label_name(arrays, sheet, shape)
    test, answers = (n.replace("train", "test").replace("Train", "Test") for n in (sheet, label))
    if label and test in arrays and (answers == label or answers not in arrays):
        parts[test] = arrays[test]
    if label and len(arrays[label]) != shape[0]:
        parts = {name: part.T for name, part in parts.items()}
    parts = {name: p for name, p in parts.items() if p.shape[1:] == parts[sheet].shape[1:]}
    rows, width = sum(p.shape[0] for p in parts.values()), prod(parts[sheet].shape[1:])
    limits.check_shape(rows, width)
    dense = [p if isinstance(p, np.ndarray) else p.toarray() for p in parts.values()]
    matrix = (np.concatenate(dense) if len(dense) > 1 else dense[0]).reshape(rows, width)
    header = given if len(given) == width else [label and f"{sheet}{i + 1}" for i in range(width)]
    columns, note = [*map(_cells, matrix.T)], f"The rows are those of {listed([*parts])}"
    if not label:
        return header, columns, None, f"{note}."
    if len(parts) > 1:
        del arrays[test]
    if (labels := arrays.pop(label)).ndim > 1:
        labels = np.where(labels.any(axis=1), labels.argmax(axis=1), np.nan)
    cells = _cells(labels)
    cells = pa.concat_arrays([cells, pa.nulls(rows - len(cells), cells.type)])
    return [*header, label], [*columns, cells], label, f"{note}, labelled by {label!r}."


def _column_names(arrays: dict[str, Any], shape: tuple[int, ...]) -> list[str]:
    """Takes out of `arrays` a different text for each column, which cannot be classes."""
    for name, array in arrays.items():
        if array.dtype.kind in "USO" and array.shape == shape[1:] and not _names_label(name):
            texts = [text.strip() for text in _cells(array).to_pylist()]
            if len(set(texts)) == len(texts):
                del arrays[name]
                return texts
    return []


def _label_name(arrays: dict[str, Any], sheet: str, shape: tuple[int, ...]) -> str:
    """Of the arrays with one label for each row or column, that with the likeliest name."""

    def is_vector(array: Any) -> bool:
        if not isinstance(array, np.ndarray) or array.ndim > 2:
            return False
        return array.ndim == 1 or bool(np.isin(array, (0, 1)).all() and array.sum(1).max() <= 1)

    def merit(name: str) -> tuple[bool, int, bool]:
        siblings = {*names.words(name).split()} & {*names.words(sheet).split()}  # X_train, y_train
        return _names_label(name), len(siblings), len(arrays[name]) == shape[0]

    sized = [name for name in arrays if arrays[name].shape[0] in shape[:2]]
    vectors = [name for name in sized if is_vector(arrays[name]) and name != "feature_names"]
    several = [*filter(_names_label, sized)]
    if several and not any(map(_names_label, [sheet, *vectors])):
        raise InputError(f"{listed(several)} gives a row several labels. Save one for each.")
    return max(vectors, key=merit, default="")


def _names_label(name: str) -> bool:
    return "y" in names.words(name).split() or names.hints_at_label(name)


def _cells(values: Array) -> Cells:
    if values.dtype == object:  # a MATLAB cell array, whose empty cells are empty arrays
        return pa.array([str(value) if np.size(value) else "" for value in values], pa.string())
    if values.dtype.kind not in "biuf":
        return pa.array(values.astype(str).tolist(), pa.string())
    return pa.array(values.astype(np.float32 if values.dtype == np.float32 else float))


def _numpy(content: bytes) -> dict[str, Any]:
    """An array of Python objects is never loaded. It is left empty, unless it is needed."""
    members, file = archive.members(content), io.BytesIO(content)
    arrays, pickled, found = {}, {}, np.load(file, allow_pickle=False) if members else None
    for name in found or ["array"]:
        try:
            arrays[name] = np.squeeze(found[name] if found else np.load(file, allow_pickle=False))
        except ValueError as error:
            if "pickle" not in str(error):
                raise
            pickled[name] = np.empty(0, object)
    arrays = {name: array for name, array in arrays.items() if array.ndim}
    labels_lost = any(map(_names_label, pickled)) and not any(map(_names_label, arrays))
    if pickled and (labels_lost or len(arrays) < 2):
        fault = f"{listed([*filter(_names_label, pickled)] or [*pickled])} would need pickle"
        raise InputError(f"{fault}, which can run code. Save it with astype(str).")
    return arrays | pickled


def _matlab(content: bytes) -> dict[str, Any]:
    from scipy.io import loadmat, whosmat  # slow to import

    shapes = [shape for _, shape, kind in whosmat(io.BytesIO(content)) if kind != "sparse"]
    limits.check_unpacked(8 * sum(map(prod, shapes)))
    return dict(_variables(loadmat(io.BytesIO(content), simplify_cells=True, spmatrix=False)))


def _variables(struct: dict[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    for name, value in struct.items():
        if isinstance(value, dict):
            yield from _variables(value, f"{prefix}{name}.")
        elif hasattr(value, "toarray") and min(value.shape) <= limits.CLASSES:  # such as labels
            limits.check_unpacked(8 * prod(value.shape))
            yield prefix + name, np.squeeze(value.toarray())
        elif getattr(value, "ndim", 0):
            yield prefix + name, value
