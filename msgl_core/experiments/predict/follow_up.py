"""After the first answer: why a row got it, which labels look wrong, and what to label next."""

from collections.abc import Collection
from dataclasses import dataclass

import numpy as np
import pandas as pd

from msgl_core.arrays import Array
from msgl_core.experiments.predict.question import Question
from msgl_core.messages import quoted
from msgl_core.methods import review
from msgl_core.methods.base import Method
from msgl_core.methods.step import Fit
from msgl_core.problem import Problem
from msgl_core.work import Work

OUTLYING = 4.5
"""A number is suspect beyond this many median residuals, which is 3 σ for normal ones."""
ALIKE_ROWS = 31
"""The median is also taken among this many rows with the nearest answers, and the larger counts."""
NAMED_CLASSES = 3


@dataclass(frozen=True, eq=False)
class Learned:
    """Its frames are indexed by the rows' places in the dataset."""

    question: Question
    method: Method
    problem: Problem
    fit: Fit

    def reasons(self, row: int, answer: str, most: int) -> tuple[str, pd.DataFrame]:
        """A summary, and the `label` and `share` of the labelled rows that weigh most in a row."""
        found = review.explain(self.problem, self.fit.predictor, row).set_index("row")
        found["label"] = self.spelled(self.question.dataset.labels[found.index])
        shown = found.query("share > 0")[:most]
        summary = f"is predicted as {quoted(answer)}. {self._balance(found, answer)}"
        return summary.strip(), shown[["label"]].assign(share=shown["share"].map("{:.1%}".format))

    def _balance(self, found: pd.DataFrame, answer: str) -> str:
        """Some weights are negative, so the classes are compared by their net weights."""
        net = found.groupby("label")["weight"].sum()
        if not (net > 0).any():
            return "No labelled row reaches it."
        if self.problem.target.continuous:
            return ""
        shares = (net[net > 0] / net[net > 0].sum()).nlargest(NAMED_CLASSES)
        parts = ", ".join(f"{100 * share:.0f} % for {quoted(n)}" for n, share in shares.items())
        if shares.index[0] == answer:
            return f"On balance, the labels weigh {parts}."
        return f"The labels weigh {parts}, but the classes' sizes or the threshold tip it."

    def suspects(self) -> Work[pd.DataFrame]:
        """The `given` and the `likelier` label, and the `doubt`, where the other rows disagree."""
        found = yield from review.suspects(self.method, self.problem, self.fit)
        least: pd.Series | int = 0
        if self.problem.target.continuous:  # large numbers often have large residuals
            residuals = found.sort_values("likelier")["doubt"]
            typical = residuals.rolling(ALIKE_ROWS, min_periods=1, center=True).median()
            least = OUTLYING * typical.clip(residuals.median()).sort_index()
        found = found[found["doubt"] > least]
        rows = found["row"].to_numpy()
        given, likelier = self.question.dataset.labels[rows], found["likelier"].to_numpy()
        columns = {"given": self.spelled(given), "likelier": self.spelled(likelier)}
        return pd.DataFrame(columns | {"doubt": found["doubt"].to_numpy()}, rows)

    def to_label(self, count: int, passed: Collection[int] = ()) -> Array:
        """Rows of the first file, other than those whose numbers are `passed`."""
        numbers = self.question.reading.table.row_numbers
        askable = np.zeros(len(self.problem.labels), bool)
        askable[: len(numbers)] = ~np.isin(numbers, [*passed])
        return review.suggest(self.problem, self.fit, count, askable)

    def spelled(self, labels: Array) -> list[str]:
        names = self.question.dataset.class_names
        return [names[int(label)] if names else f"{float(f'{label:.6g}'):.15g}" for label in labels]


def learning(method: Method, question: Question) -> Work[Learned]:
    problem = method.problem(question.dataset)
    return Learned(question, method, problem, (yield from method.run(problem)))
