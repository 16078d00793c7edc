"""`msgl run`: one method on one split."""

import json
from functools import partial
from typing import Any

import click

from msgl_core.cli.data_argument import load_data, refuse_idle_options
from msgl_core.cli.method_options import (
    configured,
    method_from,
    method_option,
    method_options,
    parameter_options,
    size_options,
)
from msgl_core.cli.reading_options import EDGES, SPLIT, reading_options
from msgl_core.cli.sections import SectionedCommand, option_in
from msgl_core.data.catalogue import Size
from msgl_core.data.edits import KINDS, parse_edits
from msgl_core.data.splits import Splitter
from msgl_core.experiments.evaluate import evaluate
from msgl_core.parameters import parameters_of, values_of

_edit_option = partial(option_in, "Labels", default="", metavar="ROWS")


@click.command("run", cls=SectionedCommand)
@click.argument("data")
@method_option("msgl")
@click.option("--json", "as_json", is_flag=True, help="Print JSON, with M or β.")
@parameter_options(parameters_of(Splitter).values(), "Labels")
@_edit_option("--reveal", help="Rows whose labels are shown too, counted from 1: 3,7.")
@_edit_option("--hide", help="Rows whose labels are withheld too.")
@_edit_option("--flip", help="Rows that are shown a wrong label: 9, or 9:2 for the second class.")
@reading_options(edges=EDGES, split=SPLIT)
@size_options
@method_options
def command(data: str, method: str, as_json: bool, reading: dict[str, Any], **flags: Any) -> None:
    """Run one method on one split of DATA, which is a file or a catalogue name."""
    model, splitter = method_from(method, flags), configured(Splitter, flags)
    refuse_idle_options([data], reading, flags)
    dataset = load_data(data, reading, configured(Size, flags))
    split = splitter(dataset)
    for kind in KINDS:
        split = split.edited(dataset.target, parse_edits(kind, flags[kind], dataset))
    split = model.scored(split)
    outcome = evaluate(model, dataset, split)
    step, (rows, features) = outcome.step, dataset.features.shape
    target = split.target
    if as_json:
        report = {
            "dataset": dataset.name,
            "rows": rows,
            "features": features,
            "classes": dataset.class_names,
            "method": model.name,
            "parameters": values_of(model),
            **values_of(splitter),
            "test_rows": len(split.test),
            "error": outcome.error,
            "majority_error": split.baseline_error,
            "confusion": None if target.continuous else split.confusion(outcome.predicted).tolist(),
            "objective": step.objective,
            "measure": step.measure,
            "steps": outcome.n_steps,
            "seconds": outcome.seconds,
            "stop": str(step.stop),
            "notes": outcome.notes,
            "beta": None if step.beta is None else step.beta.tolist(),
            "metric": None if step.metric is None else step.metric.tolist(),
        }
        click.echo(json.dumps(report))
        return
    click.echo(f"{model.title} on {dataset.name}: {rows:,} rows, {features:,} features")
    if split.test.size:
        click.echo(
            f"Test {target.error_name} {target.spell(outcome.error)} on {len(split.test):,} "
            f"held-out rows ({target.baseline_name} {target.spell(split.baseline_error)}), "
            f"in {outcome.seconds:.2g} s"
        )
    if step.objective is not None:
        click.echo(f"{step.measure} = {step.objective:.6g} at step {outcome.n_steps:,}")
    if step.beta is not None:
        click.echo("β = " + ", ".join(f"{value:.6g}" for value in step.beta))
    for sentence in (step.stop, *outcome.notes):
        click.echo(sentence)
