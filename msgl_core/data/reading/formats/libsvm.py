"""LIBSVM's `label index:value …`. scikit-learn's reader would lose blank labels and spellings."""

import re

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from msgl_core.data.reading import limits
from msgl_core.data.reading.table import Table
from msgl_core.errors import InputError
from msgl_core.messages import quoted

PAIR = r"\d{1,9}:[-+]?(?:(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?|nan)"
LINE = re.compile(rf"\s*(?:[^\s:;]+\s+)?(?:qid:\d+\s+)?(?:{PAIR}(?:\s+|$))+(?:#.*)?")


def fits(text: str) -> bool:
    head = text[: limits.MEGABYTE].split("\n", 20)
    lines = [line for line in head[:-1] or head if ":" in line and not line.startswith("#")]
    plain = sum(len(line.split()) > 1 and ":" not in line and line[0] != "#" for line in head)
    return not plain and 2 * sum(bool(LINE.fullmatch(line)) for line in lines) > len(lines) > 0


def read(text: str) -> Table:
    limits.check_shape(text.count("\n"), 0)
    lines = pc.split_pattern(pa.array([text]), "\n").flatten()
    if "#" in text or "qid:" in text:
        lines = pc.replace_substring_regex(lines, r"#.*|qid:\d+", "")
    lines = pc.ascii_trim_whitespace(lines)
    used = np.flatnonzero(np.asarray(pc.binary_length(lines)))
    split = pc.ascii_split_whitespace(lines.take(used))
    tokens, starts = split.flatten(), np.asarray(split.offsets)[:-1]
    labelled = ~np.asarray(pc.match_substring(tokens.take(starts), ":"))
    is_pair = np.ones(len(tokens), bool)
    is_pair[starts[labelled]] = False
    pairs, rows = tokens.filter(is_pair), np.asarray(pc.list_parent_indices(split))[is_pair]
    wrong = np.flatnonzero(~np.asarray(pc.match_substring_regex(pairs, f"^{PAIR}$")))
    if wrong.size:
        raise InputError(
            f"Row {used[rows[wrong[0]]] + 1} holds {quoted(pairs[wrong[0]].as_py())} "
            "where LIBSVM has index:value with a finite number."
        )
    numbers = np.asarray(pc.split_pattern(pairs, ":").flatten().cast("double"))
    indexes, values = numbers[::2], numbers[1::2]
    first, last = min(int(indexes.min()), 1), int(indexes.max())
    limits.check_shape(len(used), last + 1 - first, margin=0)
    features = np.zeros((last + 1 - first, len(used)))  # an entry that is left out is 0
    features[indexes.astype(int) - first, rows] = values
    labels = pc.if_else(labelled, tokens.take(starts), "")
    if (row := pc.index(pc.match_substring(labels, ","), True).as_py()) >= 0:
        raise InputError(
            f"Row {used[row] + 1} has several labels, {quoted(labels[row].as_py())}. Each row can "
            "have one class only: save one file for each label."
        )
    return Table(
        form="LIBSVM",
        header=["label", *(f"f{index}" for index in range(first, last + 1))],
        columns=[labels, *map(pa.array, features)],
        row_numbers=used + 1,
        label=0,
    )
