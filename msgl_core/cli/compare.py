"""`msgl compare`: several methods on the same splits."""

from collections.abc import Callable, Iterator
from typing import Any

import click
import pandas as pd

from msgl_core.cli.batch_output import Output, output_options, records
from msgl_core.cli.data_argument import load_data, refuse_idle_options
from msgl_core.cli.method_options import (
    PARAMETERS,
    configured,
    method_options,
    methods_from,
    parameter_options,
    size_options,
)
from msgl_core.cli.reading_options import EDGES, SPLIT, reading_options
from msgl_core.cli.sections import SectionedCommand, option_in
from msgl_core.data import catalogue
from msgl_core.data.catalogue import Size
from msgl_core.data.dataset import Dataset
from msgl_core.data.splits import Splitter
from msgl_core.errors import InputError
from msgl_core.experiments.compare import differences
from msgl_core.experiments.compare.comparison import Comparison
from msgl_core.experiments.compare.entrants import entrants
from msgl_core.experiments.compare.presets import Preset, not_at_hand, presets
from msgl_core.experiments.compare.tables import Tables, by_labelling, failures, split_notes
from msgl_core.experiments.study import Repeats, error_title, off_default, spelled
from msgl_core.messages import counted
from msgl_core.methods.registry import METHODS
from msgl_core.parameters import parameters_of, values_of

DEFAULT = Preset(methods=["msgl", "pgml", "no-learning", "knn"])


@click.command("compare", cls=SectionedCommand)
@click.argument("data", nargs=-1)
@click.option(
    "--methods",
    metavar="A,B,…",
    help=f"Any of {', '.join(METHODS)}. Settings follow a colon: pgml,pgml:classifier=msgl. "
    f"Differences are against the first.  [default: {','.join(DEFAULT.methods)}]",
)
@parameter_options(parameters_of(Repeats).values(), "Splits")
@option_in(
    "Splits",
    "--share",
    metavar="A,B,…",
    help=f"One labelled share, or several.  [default: {DEFAULT.share}]",
)
@option_in(
    "Splits",
    "--per-class",
    metavar="A,B,…",
    help="Label this many rows of each class, in place of a share. One number, or several.",
)
@parameter_options([parameters_of(Splitter)["copies"]], "Splits")
@click.option(
    "--preset",
    type=click.Choice(list(presets())),
    help="A ready-made experiment, with any published figures. Other arguments override it.",
)
@click.option("--download", is_flag=True, help="Fetch the preset's missing datasets from OpenML.")
@output_options
@reading_options(edges=EDGES, split=SPLIT)
@size_options
@method_options
def command(
    data: tuple[str, ...],
    methods: str | None,
    splits: str | None,
    share: str | None,
    per_class: str | None,
    preset: str | None,
    download: bool,
    output: Output,
    reading: dict[str, Any],
    **flags: Any,
) -> None:
    """Compare methods on the same seeded splits of each DATA, a file or a catalogue name.

    A method's flag applies to every method that has it. Ctrl-C prints what is done.
    """
    if not (data or preset):
        raise InputError("Name at least one dataset, or give --preset.")
    output.check(data, reading)
    plan = presets()[preset] if preset else DEFAULT
    spellings = plan.methods if methods is None else list(filter(str.strip, methods.split(",")))
    methods_from([each.split(":")[0].strip() for each in spellings], flags)  # refuses stray flags
    common = plan.settings | {name: flags[name] for name in PARAMETERS if flags[name] is not None}
    field = entrants(spellings, common)
    count = plan.splits if splits is None else parameters_of(Repeats)["splits"].parse(splits)
    shares, counts = _several("share", share), _several("per_class", per_class)
    if not (shares or counts):
        shares, counts = ([], plan.per_class) if plan.per_class else ([plan.share], [])

    refuse_idle_options(data, reading, flags)
    size = configured(Size, flags)
    datasets = [load_data(name, reading, size) for name in data]
    datasets = plan.variants(datasets or list(_datasets_of(plan, download)))
    if (share or per_class) and datasets and all(d.fixed_split is not None for d in datasets):
        raise InputError("The split is fixed, so leave out --share and --per-class.")
    sizes = {name: off_default(size) for name, e in catalogue.entries().items() if e.generated}
    copies = flags["copies"] or plan.copies
    comparison = Comparison(datasets, field, count, shares, counts, copies, sizes)
    output.run(comparison, lambda: _paragraphs(comparison, plan), lambda: _report(comparison, plan))


def _several(name: str, text: str | None) -> list[Any]:
    values = map(parameters_of(Splitter)[name].parse, text.split(",") if text else [])
    return [value for value in values if value is not None]


def _datasets_of(preset: Preset, download: bool) -> Iterator[Dataset]:
    names = preset.datasets if download else preset.at_hand()
    if missing := [name for name in preset.datasets if name not in names]:
        advice = not_at_hand(missing, "add --download")
        if not names:
            raise InputError(advice)
        click.echo(advice, err=True)
    for name in names:
        try:
            yield load_data(name, {}, Size())
        except InputError as refusal:
            click.echo(f"Left out {name}. {refusal}", err=True)


def _paragraphs(comparison: Comparison, preset: Preset) -> Iterator[str]:
    if preset.title:
        yield f"{preset.title}. {preset.about}"
    if settings := spelled(comparison.common_settings):
        yield f"Off their defaults: {', '.join(settings)}"
    baseline, tables = comparison.entrants[0].label, comparison.tables(preset)
    for table in tables:
        yield f"Test {error_title(comparison.datasets[0])}, {table.protocol}"
        yield f"{table.errors().to_string()}\n{table.footnote}".rstrip()
        yield "Time of one split on one core, median"
        yield table.times().to_string()
        if verdicts := differences.verdicts(differences.against(table, baseline), baseline):
            yield "\n".join(["By the 95 % interval of the corrected resampled t:", *verdicts])
    if len(tables) > 1:
        yield f"Test {tables[0].score_title}, over {counted(len(comparison.datasets), 'dataset')}"
        yield by_labelling(tables).to_string()
    frame = comparison.frame()
    if sentences := split_notes(frame) + failures(frame):
        yield "\n".join(sentences)
    if preset.published_errors:
        yield f"Rows marked published are from {preset.citation}. All others were measured now."


def _report(comparison: Comparison, preset: Preset) -> dict[str, Any]:
    baseline, tables = comparison.entrants[0].label, comparison.tables(preset)

    def gathered(part: Callable[[Tables], pd.DataFrame]) -> list[dict[str, Any]]:
        return [record for table in tables for record in records(part(table))]

    published = {
        "citation": preset.citation,
        "errors": preset.published_errors,
        "times": preset.published_times,
    }
    return {
        "splits": comparison.splits,
        "shares": [each.share for each in comparison.splitters if not each.per_class],
        "per_class": [each.per_class for each in comparison.splitters if each.per_class],
        "datasets": [dataset.name for dataset in comparison.datasets],
        "methods": [
            {"method": each.label, "spelling": each.spelling, "parameters": values_of(each.method)}
            for each in comparison.entrants
        ],
        "means": gathered(lambda table: table.means.reset_index()),
        "summary": gathered(lambda table: table.summary),
        "baseline": baseline,
        "differences": gathered(lambda table: differences.against(table, baseline)),
        "published": published if preset.citation else None,
    }
