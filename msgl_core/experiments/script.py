"""A short Python script that reproduces a run's numbers."""

import msgl_core
from msgl_core import plugins
from msgl_core.experiments.setup import Setup
from msgl_core.parameters import values_of

TEMPLATE = '''\
"""Reproduces a run of the graph learning dashboard.

Run it with `python THIS_FILE.py` where the project is installed: after `pip install .` in its
folder, or with the Python that `run.py` puts in `.venv` there.
{needs}"""

{imports}
{plugins}dataset = {loader}
split = Splitter({split})(dataset){edits}
model = {method}(
{parameters})
outcome = evaluate(model, dataset, split)

{error}if outcome.step.objective is not None:
    print(f"Objective {{outcome.step.objective:.6g}}")
'''
IMPORTS = (
    "from msgl_core.data.splits import Splitter\n",
    "from msgl_core.experiments.evaluate import evaluate\n",
)
LOAD_PLUGIN = "plugins.load_file(Path(__file__).with_name({!r}))\n"
LOADERS = {
    "catalogue": ("from msgl_core.data import catalogue\n", "catalogue.load({})"),
    "file": ("from msgl_core.data.reading import read_file\n", "read_file({}).dataset"),
    "network": ("from msgl_core.data.networks import read_network\n", "read_network({}).dataset"),
    "saved run": (
        "from msgl_core.experiments import saved_run\n",
        "saved_run.load({}).setup.dataset",
    ),
}


def script(setup: Setup) -> str:
    """Users' text enters it only through `repr`, so it can never be code."""
    source, parameters = setup.source, setup.named_parameters()
    loader_import, loader = LOADERS[source.kind]
    options = (f"{name}={value!r}" for name, value in source.options.items())
    imports, loading, method = [*IMPORTS, loader_import], "", type(setup.method).__name__
    if getattr(msgl_core, method, None) is type(setup.method):
        imports.append(f"from msgl_core import {method}\n")
    else:
        imports.append("from msgl_core.methods.registry import method_named\n")
        method = f"method_named({setup.method.name!r})"
    needs = "" if source.kind == "catalogue" else f"Run it beside the {source.kind} it names.\n"
    if {setup.method.name, *parameters.values()} & {name for _, name in plugins.snapshot()}:
        files = [LOAD_PLUGIN.format(name) for name in plugins.loaded_files]
        imports.append("from msgl_core import plugins\n")
        if files:
            imports.append("from pathlib import Path\n")
        loading = "".join(["plugins.load_installed()\n", *files])
        needs += "It uses a plugin. Put any plugin files it names beside it, and install others.\n"
    edits = {int(row): None if v is None else float(v) for row, v in sorted(setup.edits.items())}
    target = setup.split.target
    error = f'print(f"Test {target.error_name} {{outcome.error:{target.digits}}}{target.unit}")\n'
    return TEMPLATE.format(
        needs=needs,
        imports="".join(sorted(imports)),
        plugins=loading,
        loader=loader.format(", ".join([repr(source.name), *options])),
        split=", ".join(f"{name}={value!r}" for name, value in values_of(setup.splitter).items()),
        edits=f".edited(dataset.target, {edits!r})" if edits else "",
        method=method,
        parameters="".join(f"    {name}={value!r},\n" for name, value in parameters.items()),
        error=error if setup.split.test.size else "",
    )
