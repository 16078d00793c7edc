"""Tables lined up with spaces, in which only its place shows where a value belongs."""

import numpy as np

from msgl_core.arrays import Array
from msgl_core.data.reading import limits
from msgl_core.data.reading.spellings import is_number


def with_tabs(text: str, top: int, headed: bool) -> str | None:
    """The text with tabs between its columns, if they line up and counting would not find them.

    A cell can then be blank anywhere in its row, and a name or a value can have several words.
    """
    if "\t" in text or '"' in text or text.count("\n") > limits.ROWS + limits.MARGIN:
        return None
    lines = [line.rstrip() for line in text.split("\n")]
    above, lines = lines[:top], lines[top:]
    if len({len(line.split()) for line in lines if line}) < 2:
        return None
    width = max(map(len, lines))
    names, values = _inked(lines[:headed], width), _inked(lines[headed:], width)
    edges = np.flatnonzero(np.diff(names | values, prepend=False, append=False)).tolist()
    spans = [*zip(edges[::2], edges[1::2], strict=True)]
    starts = _column_starts(spans, names if headed else values, values)
    places = [*map(slice, starts, [*starts[1:], None], strict=False)]
    rows = [[line[place].strip() for place in places] for line in lines]
    padded = any("  " in line for line in lines)  # else they may line up by chance
    named = headed and padded and all(len(name.split()) == 1 for name in rows[0])
    plain = any(all(len(cell.split()) == 1 for cell in row) for row in rows[headed:])
    phrases = {cell for row in rows[headed:] for cell in row if " " in cell}
    doubtful = not named and (not plain or any(map(is_number, " ".join(phrases).split())))
    if len(places) < 2 or any("  " in cell for cell in phrases) or doubtful:
        return None  # two columns may have run together
    return "\n".join(above + ["\t".join(row).rstrip("" if padded else "\t") for row in rows])


def _inked(lines: list[str], width: int) -> Array:
    """Whether any line has a character at each position."""
    inked = np.zeros(width, bool)
    for line in lines:
        inked[: len(line)] |= np.frombuffer(line.encode("ascii", "replace"), np.uint8) != ord(" ")
    return inked


def _column_starts(spans: list[tuple[int, int]], names: Array, values: Array) -> list[int]:
    """A stretch with no values, or with no name, is a further word of its neighbour."""
    starts, joined = [0], False
    for i, (start, end) in enumerate(spans):
        after = i > 0 and start == spans[i - 1][1] + 1
        before = i + 1 < len(spans) and spans[i + 1][0] == end + 1
        empty, nameless = not values[start:end].any(), not names[start:end].any()
        if i and not joined and not (after and (nameless or (empty and not before))):
            starts.append(start)
        joined = empty and before
    return starts
