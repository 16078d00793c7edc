"""Slices that keep temporary arrays small."""

BATCH_CELLS = 4_000_000
CACHED_CELLS = 130_000


def batches(count: int, cells_each: int, cells: int = BATCH_CELLS) -> list[slice]:
    """Splits range(count) into runs of about `cells` array entries."""
    size = max(1, cells // max(cells_each, 1))
    return [slice(start, min(start + size, count)) for start in range(0, count, size)]


def signal_batches(n_rows: int, n_signals: int) -> list[slice]:
    """Runs of columns: enough to share the cost of reading the graph, few enough to stay cached."""
    return batches(n_signals, n_rows, max(500_000, 8 * n_rows))
