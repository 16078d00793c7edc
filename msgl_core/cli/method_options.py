"""Flags for the methods' parameters and for the split, made from their declarations."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from typing import Any

import click

from msgl_core import MSGL, MetricLearner
from msgl_core.cli.sections import Command, option_in
from msgl_core.data.catalogue import Size
from msgl_core.data.reading_options import flag
from msgl_core.errors import InputError
from msgl_core.methods.base import Method
from msgl_core.methods.registry import METHODS, method_named
from msgl_core.parameters import Parameter, parameters_of, values_of

FEW_METHODS = 6

PARAMETERS: dict[str, dict[str, Parameter]] = {}
"""By a parameter's name, each method's own declaration of it, in the menu's order."""
for _method in METHODS.values():
    for _spec in parameters_of(_method).values():
        PARAMETERS.setdefault(_spec.name, {})[_method.name] = _spec


def parameter_options(
    specs: Iterable[Parameter], section: str = "Options"
) -> Callable[[Command], Command]:
    """One flag for each parameter. The command gets the text as typed, or None."""

    def decorate(command: Command) -> Command:
        for spec in reversed(list(specs)):
            command = _option(spec, section, {})(command)
        return command

    return decorate


def size_options(command: Command) -> Command:
    return parameter_options(parameters_of(Size).values(), "Generated data")(command)


def method_option(default: str) -> Callable[[Command], Command]:
    names = f"One of {', '.join(METHODS)}."
    return click.option("--method", default=default, show_default=True, help=names)


def method_options(command: Command) -> Command:
    """Each is described and placed as by the first method in the menu that has the parameter."""
    for users in reversed(PARAMETERS.values()):
        name, spec = next(iter(users.items()))
        command = _option(spec, _section(spec, METHODS[name]), users)(command)
    return command


def _option(
    spec: Parameter, section: str, users: dict[str, Parameter]
) -> Callable[[Command], Command]:
    metavar = "|".join(spec.choices) or "NUMBER"
    return option_in(section, flag(spec.name), spec.name, metavar=metavar, help=_help(spec, users))


def _section(spec: Parameter, method: type[Method]) -> str:
    if spec.shapes_problem:
        return "The graph"
    if issubclass(method, MetricLearner):
        return "Metric learners"
    return "MSGL" if method is MSGL else "Other methods"


def _help(spec: Parameter, users: dict[str, Parameter]) -> str:
    """Said once, with the methods that take it if they are few, and any other defaults."""
    others = defaultdict(list)
    for name, own in users.items():
        if _default(own) != _default(spec):
            others[_default(own)].append(name)
    scope = f" For {', '.join(users)}." if 0 < len(users) <= FEW_METHODS else ""
    defaults = [_default(spec), *(f"{v} for {', '.join(names)}" for v, names in others.items())]
    return f"{spec.help}{scope}  [default: {'; '.join(defaults)}]"


def _default(spec: Parameter) -> str:
    return spec.automatic if spec.default is None else spec.spell(spec.default)


def configured(owner: type[Any], flags: dict[str, Any]) -> Any:
    """An instance of a class with declared parameters, set from those `flags` that it has."""
    specs = parameters_of(owner)
    given = {name: text for name, text in flags.items() if name in specs and text is not None}
    return owner(**{name: specs[name].parse(text) for name, text in given.items()})


def methods_from(names: Iterable[str], flags: dict[str, Any]) -> list[Method]:
    """The named methods. A method's flag that none of them takes is refused, not ignored."""
    classes = [method_named(name) for name in names]
    taken = {name for method in classes for name in parameters_of(method)}
    for name in PARAMETERS.keys() - taken:
        if flags.get(name) is not None:
            titles = " or ".join(method.title for method in classes)
            raise InputError(f"{flag(name)} is not a parameter of {titles}.")
    return [configured(method, flags) for method in classes]


def method_from(name: str, flags: dict[str, Any]) -> Method:
    """One method. A flag that its other settings leave without effect is refused too."""
    (method,) = methods_from([name], flags)
    for key, spec in parameters_of(method).items():
        if flags.get(key) is not None and not spec.applies(values_of(method)):
            other, *values = spec.needs
            raise InputError(f"{flag(key)} needs {flag(other)} {' or '.join(values)}.")
    return method
