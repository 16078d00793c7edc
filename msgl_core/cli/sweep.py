"""`msgl sweep`: one method over a grid of one or two parameters."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import click
import pandas as pd

from msgl_core.cli.batch_output import Output, output_options
from msgl_core.cli.data_argument import load_data, refuse_idle_options
from msgl_core.cli.method_options import (
    configured,
    method_option,
    method_options,
    methods_from,
    parameter_options,
    size_options,
)
from msgl_core.cli.reading_options import EDGES, SPLIT, reading_options
from msgl_core.cli.sections import SectionedCommand
from msgl_core.data.catalogue import Size
from msgl_core.data.reading_options import flag
from msgl_core.data.splits import Splitter
from msgl_core.errors import InputError
from msgl_core.experiments.markup import Bold
from msgl_core.experiments.study import LABELLINGS, Repeats, labelling_columns, off_default, spelled
from msgl_core.experiments.sweep.axes import Axis, usual_names
from msgl_core.experiments.sweep.findings import QUANTITIES, Cell, Findings
from msgl_core.experiments.sweep.sweep import SPLITS, Sweep
from msgl_core.experiments.sweep.validation import Validation
from msgl_core.parameters import parameters_of, values_of

REPEATS = replace(parameters_of(Repeats)["splits"], default=SPLITS)
SPLITTING = [parameters_of(Splitter)[name] for name in (*LABELLINGS, "copies")]


@click.command("sweep", cls=SectionedCommand)
@click.argument("data")
@method_option("msgl")
@click.option(
    "--vary",
    multiple=True,
    metavar="NAME[=VALUES]",
    help="A parameter of the method, share or per-class. Give it once or twice. VALUES is a list "
    "(1,10,100), a range (1:100), or a range and a count (1:100:5).",
)
@parameter_options([REPEATS, *SPLITTING, *parameters_of(Validation).values()], "Splits")
@output_options
@reading_options(edges=EDGES, split=SPLIT)
@size_options
@method_options
def command(
    data: str,
    method: str,
    vary: tuple[str, ...],
    splits: str | None,
    output: Output,
    reading: dict[str, Any],
    **flags: Any,
) -> None:
    """Sweep one or two parameters over repeated splits of DATA, a file or a catalogue name.

    The best setting is chosen by validation among the labelled rows. Ctrl-C prints what is done.
    """
    output.check([data], reading)
    refuse_idle_options([data], reading, flags)
    (model,) = methods_from([method], flags)
    usual = [name for name in usual_names(type(model)) if flags.get(name) is None]
    axes = [Axis.parse(spelling, type(model)) for spelling in vary or usual]
    for axis in axes:
        if flags.get(axis.name) is not None:
            raise InputError(f"{axis.name} is being varied, so leave out {flag(axis.name)}.")
    size, splitter = configured(Size, flags), configured(Splitter, flags)
    dataset = load_data(data, reading, size)
    if dataset.fixed_split is not None and any(flags[name] for name in LABELLINGS):
        raise InputError("The split is fixed, so leave out --share and --per-class.")
    sweep = Sweep(
        dataset,
        model,
        axes,
        SPLITS if splits is None else REPEATS.parse(splits),
        splitter.share,
        configured(Validation, flags).folds,
        splitter.per_class,
        splitter.copies,
        off_default(size),
    )
    output.run(sweep, lambda: _paragraphs(Findings(sweep)), lambda: _report(Findings(sweep)))


def _paragraphs(findings: Findings) -> Iterator[str]:
    sweep = findings.sweep
    finished = f"{len(findings.seeds)} of {sweep.splits} splits finished"
    yield ", ".join(filter(None, [sweep.title, sweep.labelling, finished]))
    if settings := spelled(sweep.fixed_settings):
        yield f"Off their defaults: {', '.join(settings)}"
    tables = {
        quantity: findings.table(quantity)
        for quantity in QUANTITIES
        if any(cell.values(quantity) for cell in findings.cells.values())
    }
    if (table := tables.get("validation_error")) is not None:
        tables["validation_error"] = table.map(lambda c: f"*{c}" if isinstance(c, Bold) else c)
    if len(sweep.axes) == 1 and tables:
        yield pd.concat(tables.values(), axis=1).to_string()
    else:
        yield from (f"{findings.heading(q)}\n{table.to_string()}" for q, table in tables.items())
    choice, n_best = findings.choice(), len(findings.best)
    yield "\n".join(
        [
            *(f"x {each}" for each in findings.obstacles("failure")),
            *(f"~ {each}" for each in findings.obstacles("relaxed")),
            *findings.indifference(),
            *(f"* {each}" for each in choice[:n_best]),
            *choice[n_best:],
        ]
    )


def _report(findings: Findings) -> dict[str, Any]:
    sweep, varied = findings.sweep, {axis.name: axis.values for axis in findings.sweep.axes}

    def describe(cell: Cell) -> dict[str, Any]:
        return {
            "settings": sweep.settings(cell.place),
            **{quantity: cell.typical(quantity) for quantity in QUANTITIES},
            "splits": len(cell.readings),
            "failure": cell.failure,
            "relaxed": cell.relaxed,
        }

    fixed = values_of(sweep.method) | labelling_columns(sweep.splitter, sweep.dataset)
    return {
        "dataset": sweep.dataset.name,
        "method": sweep.method.name,
        "fixed": {name: value for name, value in fixed.items() if name not in varied},
        "varied": varied,
        "splits": sweep.splits,
        "folds": sweep.validation.folds,
        "best": [describe(cell) for cell in findings.best],
        "tuned_error": findings.tuned_error,
        "notes": list(findings.indifference()),
        "cells": [describe(cell) for cell in findings.cells.values()],
    }
