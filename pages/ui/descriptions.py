"""A run in words, such that different runs read differently."""

from msgl_core.data import catalogue, edits
from msgl_core.data.dataset import Dataset
from msgl_core.experiments.setup import Setup
from msgl_core.messages import counted
from msgl_core.parameters import parameters_of, values_of
from pages.ui.text import number

DONE = {"reveal": "revealed", "hide": "hidden", "flip": "flipped"}
MOST_NAMED_ROWS = 6


def size(dataset: Dataset) -> list[str]:
    rows, features = dataset.features.shape
    counts = {"row": rows, "feature": features}
    if dataset.adjacency is not None:
        counts = {"node": rows, "edge": dataset.adjacency.nnz // 2, "feature": features}
    words = [counted(count, noun) for noun, count in counts.items() if count]
    return [*words, f"{len(dataset.class_names)} classes"] if dataset.class_names else words


def settings(setup: Setup) -> list[str]:
    """Every setting that matters and is off its default, and the edits."""
    values = values_of(setup.method) | values_of(setup.splitter)
    specs = parameters_of(setup.method) | parameters_of(setup.splitter)
    if setup.source.kind == "catalogue" and "noise" in setup.source.options:
        specs["noise"] = parameters_of(catalogue.Size)["noise"]
        values["noise"] = setup.source.options["noise"]
    if setup.splitter.per_class:
        del specs["share"]
    words = [
        f"{spec.symbol if spec.symbol != spec.label else spec.label.lower()} = "
        + number(values[name])
        for name, spec in specs.items()
        if spec.applies(values) and values[name] != spec.default
    ]
    if setup.dataset.fixed_split is not None:
        words.append("fixed split")
    for kind, spelling in edits.spell_edits(setup.edits, setup.dataset).items():
        words.append(f"{_rows(spelling.split(','))} {DONE[kind]}")
    return words


def run(setup: Setup) -> str:
    """A table that is not the catalogue's is told from its namesakes by its fingerprint."""
    dataset = setup.dataset
    facts = [counted(len(dataset.labels), "row")]
    if setup.source.kind != "catalogue":
        facts.append(f"table {dataset.digest[:8]}")
    changed = ", ".join(settings(setup)) or "default settings"
    return f"{setup.method.title} on {dataset.name} ({', '.join(facts)}): {changed}"


def _rows(items: list[str]) -> str:
    if len(items) > MOST_NAMED_ROWS:
        return counted(len(items), "row")
    numbers = [item.partition(":")[0] for item in items]
    return f"rows {' '.join(numbers)}" if numbers[1:] else f"row {numbers[0]}"
