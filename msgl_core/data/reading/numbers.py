"""Text to numbers, with either decimal mark. Works on whole columns at once."""

from collections.abc import Collection
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from msgl_core.arrays import Array
from msgl_core.data.reading.table import Cells, Table, in_one_piece

PROBE = 100
TO_FLOAT = pc.CastOptions.unsafe(pa.float64())
OTHER_MARK = {".": ",", ",": "."}
SWAP_MARKS = bytes.maketrans(b".,", b",.")
WHOLE = r"(?:[1-9]\d?\d?(?:[,]\d\d)*(?:[,]\d{3})+|\d+)"
NUMBER = rf"^[-+]?(?:{WHOLE}(?:[.]\d*)?|[.]\d+)(?:[eE][-+]?\d+)?$"
PATTERNS = {".": NUMBER, ",": NUMBER.translate(SWAP_MARKS)}
USUAL_GAPS = pa.array(["", "?", "NA", "N/A"])
CURRENCY = r"(?:(?:R|US|A|AU|C|CA|NZ|HK)?\p{Sc}|\b(?:USD|EUR|GBP|CHF|INR)\b|^(?:Rs\.?|kr\.?) )"
REWRITES = (
    ("[−–]", "-"),
    (rf"^{CURRENCY}\s*-$|^-\s*{CURRENCY}$", "0"),  # Excel's accounting format
    (rf"^'|'$|\s*{CURRENCY}\s*", ""),
    (r"^\((.+)\)$|^([^-]+)-$", r"-\1\2"),  # as accountants write negatives
    (r"(\d)[ '’](\d{3})", r"\1\2"),
    (r"(\d)[ '’](\d{3})", r"\1\2"),  # again, for the groups that overlapped the first time
    (r"(\d)[dD]([-+]\d\d)$", r"\1e\2"),  # Fortran
    (r"\s*%$", "e-2"),
)
UNIT = r"^(?P<number>[-+]?[\d.,]+(?: \d{3}[\d.,]*)*)\s?(?P<unit>[\pL°][\pL°/23]*)$"
LIMIT = r"^[<>≤≥]=?\s*"
DURATIONS = (
    r"^(?:(?P<d>\d+) days?\.? )?(?:(?P<h>\d+):)?(?P<m>\d+):(?P<s>[0-5]\d(?:\.\d+)?)$",
    r"^(?:(?P<d>\d+) ?d ?)?(?:(?P<h>\d+) ?h ?)?(?:(?P<m>\d+) ?m(?:in)? ?)?(?:(?P<s>\d+) ?s)?$",
)
SECONDS = {"d": 86_400, "h": 3_600, "m": 60, "s": 1}
SCALE_STEPS = 12
"""Among so few whole numbers, >3 is a step of a scale and no limit of an instrument."""


@dataclass(frozen=True, eq=False)
class ParsedNumbers:
    values: Array
    """NaN where a cell is missing or no number."""
    words: Array
    """Indexes of the cells that are neither missing nor finite numbers."""
    doubtful: int | None = None
    """A cell such as 1,234 whose meaning nothing in the table settles."""
    plain: bool = False
    """Whether every cell is a number as a program would write it."""
    note: str = ""
    """How cells that are not plain numbers were read, where that is a convention."""


def decimal_mark(table: Table) -> str | None:
    """The mark that the first rows use in numbers which can be read only one way."""
    heads = [cells[:50] for cells in table.columns[:200] if cells.type == pa.string()]
    if not heads:
        return None
    sample = pc.utf8_trim_whitespace(pa.concat_arrays([*map(in_one_piece, heads)]))
    point, comma = (_matches(sample, PATTERNS[mark]) for mark in ".,")
    points, commas = (point & ~comma).sum(), (comma & ~point).sum()
    return "." if points > 10 * commas else "," if commas > 10 * points else None


def parse_numbers(
    cells: Cells, mark: str | None, missing: Collection[str], forced: bool = False
) -> ParsedNumbers:
    """`mark` is the table's decimal mark. Unless `forced`, a column's own evidence overrules it."""
    if (values := _plain(cells, mark)) is None:
        values = _plain(pc.if_else(pc.is_in(cells, USUAL_GAPS), None, cells), mark)
    if values is not None:
        doubtful = None if mark else _thousands_point(cells, values)
        return ParsedNumbers(values, np.flatnonzero(np.isinf(values)), doubtful, mark != ",")
    encoded = in_one_piece(cells).dictionary_encode(null_encoding="encode")
    text, where = pc.utf8_trim_whitespace(encoded.dictionary), np.asarray(encoded.indices)
    absent = pc.is_in(pc.utf8_lower(text), pa.array([*missing, None], pa.string()))
    text, doubtful, note = pc.if_else(absent, None, text), None, ""
    values = _plain(text, mark)
    if values is None and not _matches(text, "[0-9０-９]").any():
        values = np.full(len(text), np.nan)
    if values is None:
        values, doubts = _formatted(pc.replace_substring_regex(text, LIMIT, ""), mark, forced)
        values, note = _durations(text, values) or _limits(text, values)
        doubtful = int(doubts[where].argmax()) if doubts.any() else None
    words = ~np.isfinite(values) & ~np.asarray(absent)
    return ParsedNumbers(values[where], np.flatnonzero(words[where]), doubtful, note=note)


def units(text: Cells) -> list[str]:
    """The different units after the numbers, if most cells have one."""
    found = pc.struct_field(pc.extract_regex(text, UNIT), "unit").drop_null()
    most = 2 * len(found) > len(text) - text.null_count
    return pc.utf8_lower(found).unique().to_pylist() if most else []


def _durations(text: pa.Array, numbers: Array) -> tuple[Array, str] | None:
    """Seconds, if most cells are such as 4:28, 1:04:28 or 1h 20m."""
    seconds = np.where(numbers == 0, 0, np.nan)
    for pattern in DURATIONS:
        found = pc.extract_regex(pc.replace_substring(text, ",", "."), pattern)
        for row in np.flatnonzero(np.asarray(found.is_valid())):
            seconds[row] = sum(float(x or 0) * SECONDS[u] for u, x in found[row].as_py().items())
    if 2 * np.count_nonzero(seconds > 0) <= len(text) - text.null_count or len(units(text)) == 1:
        return None
    return seconds, "durations are counted in seconds, so 4:28 is 268"


def _limits(text: pa.Array, values: Array) -> tuple[Array, str]:
    """A value below a limit of detection is taken at half the limit, as laboratories do."""
    limited = _matches(text, LIMIT) & np.isfinite(values)
    plain = values[~limited & np.isfinite(values)]
    if not limited.any() or (len(plain) <= SCALE_STEPS and (plain == plain.round()).all()):
        return np.where(limited, np.nan, values), ""
    values = np.where(_matches(text, "^[<≤]") & (values > 0), values / 2, values)
    row = int(limited.argmax())
    return values, f"{text[row].as_py()!r} is beyond a limit, and is taken as {values[row]:g}"


def _thousands_point(cells: Cells, values: Array) -> int | None:
    """A cell such as 1.280 or 238.800, in a column of hundreds where each point can group them."""
    if cells.type != pa.string() or not (values >= 100).any() or (values >= 1000).any():
        return None
    dotted = _matches(cells, r"\.")
    grouped = _matches(cells.filter(dotted), r"^[1-9]\d?\d?\.\d{3}$")
    return int(dotted.argmax()) if grouped.size and grouped.all() else None


def _matches(text: Cells, pattern: str) -> Array:
    return np.asarray(pc.fill_null(pc.match_substring_regex(text, pattern), False))


def _plain(cells: Cells, mark: str | None) -> Array | None:
    """The fast way, if every cell is a number with no decoration."""
    if mark == "," and cells.type == pa.string():
        cells = in_one_piece(cells)
        valid, offsets, data = cells.buffers()
        swapped = pa.py_buffer(data.to_pybytes().translate(SWAP_MARKS))  # so "1.200" will fail
        cells = pa.StringArray.from_buffers(len(cells), offsets, swapped, valid, -1, cells.offset)
    try:
        if len(cells) > 30 * PROBE:  # a cast that fails is slow, so try a few cells first
            pc.call_function("cast", [cells[:PROBE]], TO_FLOAT)
        return np.asarray(pc.call_function("cast", [cells], TO_FLOAT))
    except pa.ArrowInvalid:
        return None


def _formatted(text: pa.Array, mark: str | None, forced: bool) -> tuple[Array, Array]:
    """Values of numbers as people format them, and which of them are in doubt."""
    text = pc.utf8_normalize(text, "NFKC")
    if len(units(text)) == 1:
        text = pc.coalesce(pc.struct_field(pc.extract_regex(text, UNIT), "number"), text)
    percent = _matches(text, "%$")
    for pattern, replacement in REWRITES:
        text = pc.replace_substring_regex(text, pattern, replacement)
    readings = {}
    for own, other in OTHER_MARK.items():
        valid = pc.if_else(_matches(text, PATTERNS[own]), text, None)
        bare = pc.replace_substring(pc.replace_substring(valid, other, ""), own, ".")
        readings[own] = np.asarray(bare.cast(pa.float64()))
    point, comma = ~np.isnan(readings["."]), ~np.isnan(readings[","])
    either = point & comma & (readings["."] != readings[","])
    evidence = [own for own, only in ((".", point > comma), (",", comma > point)) if only.any()]
    if forced and mark:
        return _on_one_scale(readings[mark], percent), np.zeros_like(either)
    chosen = evidence[0] if len(evidence) == 1 else mark
    values = readings[chosen or "."]
    values = np.where(np.isnan(values), readings[OTHER_MARK[chosen or "."]], values)
    unsettled = len(evidence) == 2 or chosen is None
    return _on_one_scale(values, percent), either & unsettled & _matches(text, ",")


def _on_one_scale(values: Array, percent: Array) -> Array:
    """Beside 45%, a bare 52 has lost its sign, and a bare 0.52 has not."""
    sized = np.isfinite(values) & (values != 0)
    signed, bare = np.abs(values[sized & percent]), np.abs(values[sized & ~percent])
    if signed.size and bare.size and np.median(bare) > max(1, 10 * np.median(signed)):
        return np.where(percent, values, values / 100)
    return values
