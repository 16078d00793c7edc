"""Users' own methods, objectives and kernels, which then appear on every page and command.

Code comes only from files named on the host's command line, and from installed packages.
"""

import re
import sys
import traceback
from collections.abc import Callable
from functools import cache
from importlib.machinery import ModuleSpec, SourceFileLoader
from importlib.metadata import entry_points
from importlib.util import find_spec, module_from_spec
from pathlib import Path
from typing import Any

import cloudpickle

from msgl_core.data.catalogue import Size
from msgl_core.data.edits import KINDS
from msgl_core.data.reading_options import OPTIONS
from msgl_core.data.splits import Splitter
from msgl_core.errors import InputError
from msgl_core.kernels.spectral import RESPONSES
from msgl_core.methods.base import Method
from msgl_core.methods.registry import METHODS
from msgl_core.metric.losses import OBJECTIVES
from msgl_core.parameters import check_parameters, parameters_of

GROUP = "msgl.plugins"
"""Of entry points. Each names a module that registers what it has when it is imported."""

_HIGHER_LAYERS = (
    "apply apply_sheet as_json data dataset download edges erase estimate experiment explain file "
    "folds help json method methods out out_separator output paint plugin present preset "
    "probabilities reading split splits suggest suspects table threshold vary view"
)
TAKEN = {*parameters_of(Splitter), *parameters_of(Size), *OPTIONS, *KINDS, *_HIGHER_LAYERS.split()}
"""The names of flags and link keys. A test compares them with the commands' flags."""


class Snapshot(dict[tuple[str, str], Any]):
    def __reduce__(self) -> tuple[Any, ...]:
        """Dask turns to cloudpickle, which sends a plugin's code, only where pickle fails."""
        return lambda entries: Snapshot(entries), (dict(self),)


_REGISTRIES: dict[str, dict[str, Any]] = {
    "method": METHODS,
    "objective": OBJECTIVES,
    "kernel": RESPONSES,
}
_added = Snapshot()
loaded_files: list[str] = []
"""Their names, without folders."""


def register_objective[F: Callable[..., Any]](function: F) -> F:
    """Lets the metric learners take `function(d, same) -> (value, dvalue/dd)` by its name."""
    _add("objective", function.__name__, function)
    return function


def register_kernel[F: Callable[..., Any]](function: F) -> F:
    """Lets `FixedKernel` take `function(eigenvalues) -> positive responses` by its name."""
    _add("kernel", function.__name__, function)
    return function


def register_method[M: type[Method]](method: M) -> M:
    """Adds a subclass of `Method`, which must work with its defaults."""
    try:
        check_parameters(method())
    except (TypeError, InputError) as fault:
        raise InputError(f"{method.title} cannot be made with its defaults: {fault}") from fault
    if name := min(parameters_of(method).keys() & TAKEN, default=None):
        raise InputError(
            f"{method.title} has a parameter called {name!r}, which commands or links already "
            f"use. Choose another name, such as '{method.__name__.lower()}_{name}'."
        )
    _add("method", method.name, method)
    return method


def load_file(path: str | Path) -> None:
    """Runs it as a module, which can import the files beside it."""
    file, known = Path(path).resolve(), set(sys.modules)
    if str(file.parent) not in sys.path:
        sys.path.append(str(file.parent))  # last, so that it hides no installed package
    name = file.stem.replace(".", "_")
    while (other := find_spec(name)) and Path(other.origin or "").resolve() != file:
        name += "_"  # as for test.py, which is also in the standard library
    loader = SourceFileLoader(name, str(file))
    module = sys.modules[name] = module_from_spec(ModuleSpec(name, loader, origin=str(file)))
    module.__file__ = str(file)
    try:
        loader.exec_module(module)
    except Exception as fault:
        del sys.modules[name]
        own = [f for f in traceback.extract_tb(fault.__traceback__) if f.filename == str(file)]
        where = f", line {own[-1].lineno}" if own else ""
        raise InputError(f"The plugin {path}{where}: {type(fault).__name__}: {fault}") from fault
    for each in (module, *(sys.modules[new] for new in sys.modules.keys() - known)):
        if Path(getattr(each, "__file__", None) or "").parent == file.parent:
            cloudpickle.register_pickle_by_value(each)  # workers may not have these files
    loaded_files.append(file.name)


@cache
def load_installed() -> None:
    for entry in entry_points(group=GROUP):
        try:
            entry.load()
        except Exception as fault:
            raise InputError(f"The installed plugin {entry.value} failed: {fault}") from fault


def snapshot() -> Snapshot:
    """What has been registered, for `restore` in a worker process."""
    return Snapshot(_added)


def restore(added: Snapshot) -> None:
    for (kind, name), value in added.items():
        _add(kind, name, value)


def _add(kind: str, name: str, value: Any) -> None:
    """A user's entry may be replaced, as when a notebook's cell runs again."""
    if not re.fullmatch(r"[a-z][a-z0-9_-]*", name):
        raise InputError(f"A {kind}'s name has small letters, digits, _ or -, unlike {name!r}.")
    if name in _REGISTRIES[kind] and (kind, name) not in _added:
        raise InputError(f"There is a built-in {kind} called {name!r}. Choose another name.")
    _REGISTRIES[kind][name] = _added[kind, name] = value
