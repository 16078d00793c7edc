"""Linear programs through HiGHS, scaled so that its absolute tolerances are harmless."""

import highspy
import numpy as np

from msgl_core.arrays import Array

OPTIONS: dict[str, bool | int | str] = {
    "output_flag": False,
    "threads": 1,
    "presolve": "off",
    "simplex_iteration_limit": 10_000,
}


class LinearProgram:
    """Changing costs over the x with lower ≤ rows @ x ≤ upper.

    Equal bounds make an equality; ±inf, no bound. Each solve starts from the last one's basis.
    """

    def __init__(self, rows: Array, lower: Array, upper: Array) -> None:
        size = np.abs(rows).max(axis=1)
        size[size < 1e-200] = 1  # a row of zeros
        n_rows, n_columns = rows.shape
        self._columns = np.arange(n_columns, dtype=np.int32)
        self._highs = highspy.Highs()
        for option, value in OPTIONS.items():
            self._highs.setOptionValue(option, value)
        free = np.full(n_columns, np.inf)
        self._highs.addVars(n_columns, -free, free)
        self._highs.addRows(
            n_rows,
            lower / size,
            upper / size,
            rows.size,
            np.arange(n_rows, dtype=np.int32) * n_columns,
            np.tile(self._columns, n_rows),
            (rows / size[:, None]).ravel(),
        )

    def minimise(self, cost: Array) -> Array | None:
        """The best vertex, or None where HiGHS finds none."""
        size = np.abs(cost).max() or 1.0
        self._highs.changeColsCost(len(cost), self._columns, cost / size)
        # A thread's solves share one scheduler, which refuses another `threads` than its first.
        highspy.Highs.resetGlobalScheduler(True)
        self._highs.run()
        highspy.Highs.resetGlobalScheduler(True)
        if self._highs.getModelStatus() != highspy.HighsModelStatus.kOptimal:
            return None
        return np.array(self._highs.getSolution().col_value)
