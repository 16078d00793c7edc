"""`msgl predict`: a table back with its blank labels filled in."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

import click
import numpy as np

from msgl_core.cli import follow_up
from msgl_core.cli.data_argument import read_data
from msgl_core.cli.destination import check_destination, output_form
from msgl_core.cli.inspect import overview
from msgl_core.cli.method_options import method_from, method_option, method_options
from msgl_core.cli.reading_options import EDGES, reading_options
from msgl_core.cli.sections import SectionedCommand
from msgl_core.data.reading import file_content
from msgl_core.data.writing import write_file
from msgl_core.errors import InputError
from msgl_core.experiments.predict import output, verdict
from msgl_core.experiments.predict.estimate import Estimate, estimating
from msgl_core.experiments.predict.follow_up import learning
from msgl_core.experiments.predict.groups import groups_of
from msgl_core.experiments.predict.prediction import INTERVAL, Prediction, sought_class
from msgl_core.experiments.predict.question import Question
from msgl_core.experiments.predict.second_file import OtherLabel, read_like
from msgl_core.messages import counted, quoted
from msgl_core.methods.base import Method
from msgl_core.methods.registry import DEFAULT_PREDICTOR
from msgl_core.work import finish

THRESHOLDS = (0.1, 0.2, 0.3, 0.5, 0.7)


@click.command(cls=SectionedCommand)
@click.argument("file", type=click.Path(path_type=Path))
@click.option(
    "--out",
    type=click.Path(path_type=Path, dir_okay=False),
    help="The .csv, .tsv or .xlsx to write: every row and column, with the predictions added.",
)
@click.option(
    "--apply",
    type=click.Path(path_type=Path),
    metavar="NEW",
    help="Learn from FILE, and predict every row of this file. Columns are matched by name.",
)
@click.option("--apply-sheet", metavar="SHEET", help="NEW's sheet.  [default: its largest table]")
@click.option(
    "--out-separator",
    type=click.Choice([",", ";", "tab"]),
    help="What separates its values.  [default: tab for .tsv, otherwise the input's]",
)
@click.option("--probabilities", is_flag=True, help="Add a column for each class's probability.")
@click.option(
    "--threshold",
    type=click.FloatRange(0, 1),
    help="Of two classes, choose the rarer wherever its probability reaches this.",
)
@click.option(
    "--estimate",
    is_flag=True,
    help="Also measure the error on held-out labelled rows, which takes up to five more runs.",
)
@click.option(
    "--explain",
    type=int,
    multiple=True,
    metavar="ROW",
    help="Show the rows behind this row's answer.",
)
@click.option(
    "--suspects", type=click.IntRange(1), metavar="N", help="List labels that look wrong."
)
@click.option("--suggest", type=click.IntRange(1), metavar="N", help="List rows to label next.")
@method_option(DEFAULT_PREDICTOR.name)
@reading_options(edges=EDGES)
@method_options
def command(
    file: Path,
    out: Path | None,
    apply: Path | None,
    apply_sheet: str | None,
    out_separator: str | None,
    probabilities: bool,
    threshold: float | None,
    estimate: bool,
    explain: tuple[int, ...],
    suspects: int | None,
    suggest: int | None,
    method: str,
    reading: dict[str, Any],
    **flags: Any,
) -> None:
    """Fill in the blank labels of FILE, or with --apply, learn from FILE and predict another."""
    asked = explain or suspects or suggest
    if out:
        check_destination(out, out_separator, [file, apply, reading.get("edges")])
    elif not (estimate or asked):
        raise InputError("Name the file to write (--out).")
    if apply_sheet and not apply:
        raise InputError("--apply-sheet is a sheet of the file that --apply names. Name that too.")
    learner, question = method_from(method, flags), _question(file, apply, apply_sheet, reading)
    dataset = question.dataset
    if threshold is not None and sought_class(dataset.target) is None:
        raise InputError("--threshold needs a label with two classes.")
    explained, lines = [question.predicted_row(number) for number in explain], list[str]()
    learned = (
        finish(learning(learner, question)) if asked or (out and question.wanted.size) else None
    )
    if learned and out and question.wanted.size:
        prediction, source = Prediction.of(dataset, learned.fit), question.source
        rows = question.rows_of(source)
        added = output.added_columns(
            prediction, dataset.class_names, rows, threshold, probabilities
        )
        form = output_form(out, out_separator, source.table)
        write_file(out, output.filled_file(source, added, form))
        done = f"Predicted {counted(len(question.wanted), 'label')} with {learner.title}."
        lines += [*prediction.notes, f"{done} Wrote {out}."]
        lines += _summary(question, prediction, threshold)
    second = question.second.notes if question.second else ()
    click.echo("\n".join([*overview(question.reading), *question.reading.notes, *second, *lines]))
    if learned:
        for number, row in zip(explain, explained, strict=True):
            click.echo("\n".join(follow_up.why(learned, number, row, threshold)))
        for line in *follow_up.suspects(learned, suspects), *follow_up.to_label(learned, suggest):
            click.echo(line)
    if estimate or threshold is not None:
        click.echo("\n".join(_estimate(learner, question, threshold)))
    if out and not question.wanted.size:
        raise InputError(
            f"Nothing was predicted, and {out} was not written: every row has a label. Empty the "
            "labels that you want filled, name a file of new rows (--apply), or choose another "
            "column (--label)."
        )


def _question(
    file: Path, apply: Path | None, sheet: str | None, options: dict[str, Any]
) -> Question:
    reading = read_data(file, options)
    if reading.label is None:
        raise InputError("There is no label to predict. `msgl cluster` finds clusters.")
    if apply is None:
        return Question(reading)
    try:
        return Question(reading, read_like(reading, file_content(apply), apply.name, sheet))
    except OtherLabel as other:
        return _question(file, apply, sheet, options | {"label": other.label})


def _summary(question: Question, prediction: Prediction, threshold: float | None) -> Iterator[str]:
    labels = prediction.labels(threshold)
    if prediction.target.continuous:
        low, middle, high = np.quantile(labels[question.wanted], [0, 0.5, 1])
        yield f"Predicted: {low:.4g} to {high:.4g}, with a median of {middle:.4g}"
    else:
        counts = verdict.predicted_counts(question, labels).items()
        yield f"Predicted: {', '.join(f'{quoted(name)} {count:,}' for name, count in counts)}"
    yield from verdict.on_predictions(question, prediction, threshold)


def _estimate(method: Method, question: Question, threshold: float | None) -> Iterator[str]:
    try:
        found = finish(estimating(method, question.dataset, question.wanted, groups_of(question)))
    except InputError as error:  # the predictions stand
        yield f"No error estimate. {error}"
        return
    found, tested = replace(found, threshold=threshold), counted(len(found.truth), "held-out row")
    if found.target.continuous:
        yield f"RMSE on {tested}: {found.error:.4g} (the mean: {found.baseline_error:.4g})."
        if found.coverage is not None:
            yield f"The {INTERVAL:.0%} intervals hold {found.coverage:.0f}% of them."
    else:
        line = (
            f"Error on {tested}: {found.error:.1f}% (majority class: {found.baseline_error:.1f}%)."
        )
        balanced = found.balanced_error
        yield line if balanced is None else f"{line} Balanced error: {balanced:.1f}%."
    yield from (*found.notes, *verdict.on_estimate(question, found))
    if (sought := sought_class(found.target)) is not None:
        yield from _thresholds(found, question.dataset.class_names[sought])


def _thresholds(estimate: Estimate, name: str) -> Iterator[str]:
    yield f"Finding {quoted(name)} (AUC {estimate.auc:.2f}):"
    yield "  --threshold  precision  recall"
    for threshold in THRESHOLDS if estimate.threshold is None else [estimate.threshold]:
        precision, recall = map(
            verdict.percent, replace(estimate, threshold=threshold).precision_recall
        )
        yield f"  {threshold:11g}  {precision:>9}  {recall:>6}"
