"""The Data page's job: learn and predict, then measure the error and check the labels."""

from collections.abc import Iterator
from dataclasses import dataclass, field

import pandas as pd

from msgl_core.errors import InputError
from msgl_core.experiments.predict.estimate import Estimate, estimating
from msgl_core.experiments.predict.follow_up import Learned, learning
from msgl_core.experiments.predict.groups import groups_of
from msgl_core.experiments.predict.prediction import Prediction
from msgl_core.experiments.predict.question import Question
from msgl_core.memo import Memo
from msgl_core.methods.base import Method


@dataclass(eq=False)
class Filling:
    """The predictions come first, so that they can be downloaded while the error is measured."""

    question: Question
    method: Method
    version: str
    lineage: str
    """Those of the upload when the work began."""
    apart: bool
    """Whether it runs in another process. The model is large, so it then comes over last."""
    prediction: Prediction | None = None
    learned: Learned | None = None
    estimate: Estimate | None = None
    suspects: pd.DataFrame | None = None
    no_estimate: str = ""
    memo: Memo = field(default_factory=Memo)
    """What is asked of the model is worked out once, however often the page is drawn."""

    def work(self) -> Iterator[None]:
        question = self.question
        learned = yield from learning(self.method, question)
        self.learned = None if self.apart else learned
        self.prediction = Prediction.of(question.dataset, learned.fit)
        yield
        try:
            rows = question.wanted, groups_of(question)
            self.estimate = yield from estimating(self.method, question.dataset, *rows)
            self.suspects = yield from learned.suspects()
        except InputError as refusal:
            self.no_estimate = str(refusal)
        self.learned = learned

    def progress(self) -> tuple[float, str]:
        if self.estimate:
            return 0.8, "Checking the labels…"
        return (0.4, "Measuring the error…") if self.prediction else (0.1, "Learning…")
