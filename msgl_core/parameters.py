"""A parameter is declared once. Validation, widgets, flags, links and sweep axes come from that."""

from collections.abc import Collection
from contextlib import suppress
from dataclasses import dataclass, field, fields, is_dataclass, replace
from math import inf
from numbers import Integral, Real
from typing import Any

from msgl_core.errors import InputError


@dataclass(frozen=True)
class Parameter:
    """A number between `low` and `high`, or one of `choices`."""

    default: Any
    label: str
    help: str
    low: float = 0
    high: float = 0
    log: bool = False
    integer: bool = False
    choices: Collection[str] = ()
    """A registry's dictionary here is followed as it grows."""
    accepts_function: bool = False
    """In Python, a function may stand in place of one of the `choices`."""
    automatic: str = ""
    """What None stands for, where None is allowed."""
    shapes_problem: bool = False
    """True for arguments of `Problem`: changing any other parameter reuses the graph."""
    advanced: bool = False
    needs: tuple[str, ...] = ()
    """Another parameter's name, then the values of it under which this one matters."""
    name: str = ""

    def applies(self, values: dict[str, Any]) -> bool:
        return not self.needs or values.get(self.needs[0]) in self.needs[1:]

    def check_limits(self) -> None:
        if not (self.choices or (0 if self.log else -inf) < self.low < self.high < inf):
            raise InputError(
                f"The parameter {self.name} needs choices, or finite limits with "
                f"{'0 < ' if self.log else ''}low < high. It has {self.low:g} and {self.high:g}."
            )

    def check(self, value: Any) -> None:
        if (value is None and self.automatic) or (self.accepts_function and callable(value)):
            return
        if self.choices:
            valid = isinstance(value, str) and value in self.choices
        else:
            kind = Integral if self.integer else Real
            valid = isinstance(value, kind) and self.low <= float(value) <= self.high
        if not valid:
            raise InputError(f"{self.name} must be {self.allowed}, not {value!r}.")

    def parse(self, text: str) -> Any:
        """The valid value that `text` spells. The inverse of `spell`."""
        value: Any = text
        if text == "auto" and self.automatic:
            value = None
        elif callable(self.default) and text == self.spell(self.default):
            value = self.default
        elif not self.choices:
            with suppress(ValueError):  # `check` refuses the text
                value = int(text) if self.integer else float(text)
        self.check(value)
        return value

    @staticmethod
    def spell(value: Any) -> str:
        if callable(value):
            return getattr(value, "__name__", "function")
        return "auto" if value is None else str(value).removesuffix(".0")

    @property
    def symbol(self) -> str:
        return self.label.split(" · ")[0]

    @property
    def allowed(self) -> str:
        if self.choices:
            return "one of " + ", ".join(self.choices)
        kind = "whole number" if self.integer else "number"
        return f"a {kind} from {self.low:g} to {self.high:g}"


def parameter(default: Any, label: str, help: str, **limits: Any) -> Any:
    """A dataclass field that carries its `Parameter`."""
    return field(default=default, metadata={"spec": Parameter(default, label, help, **limits)})


def parameter_like(owner: Any, name: str, **changes: Any) -> Any:
    """A field for the parameter that `owner` declares, with some of its attributes changed."""
    spec = replace(parameters_of(owner)[name], **changes)
    return field(default=spec.default, metadata={"spec": spec})


def parameters_of(owner: Any) -> dict[str, Parameter]:
    """The parameters that a dataclass, or an instance of one, declares.

    A subclass that only gives a field another default inherits the rest of its declaration.
    """
    owner = owner if isinstance(owner, type) else type(owner)
    if "_parameters" not in vars(owner):
        inherited: dict[str, Parameter] = {}
        for base in filter(is_dataclass, reversed(owner.__bases__)):
            inherited |= parameters_of(base)
        specs = ((f, f.metadata.get("spec", inherited.get(f.name))) for f in fields(owner))
        owner._parameters = {
            f.name: replace(spec, name=f.name, default=f.default) for f, spec in specs if spec
        }
    return owner._parameters


def parameter_named(name: str, specs: dict[str, Parameter], owner: str) -> Parameter:
    """Looks up a name that a user typed, perhaps spelled as its flag is."""
    if (key := name.replace("-", "_")) not in specs:
        raise InputError(f"{owner} has no parameter {name!r}. Choose from {', '.join(specs)}.")
    return specs[key]


def values_of(instance: Any) -> dict[str, Any]:
    return {name: getattr(instance, name) for name in parameters_of(instance)}


def check_parameters(instance: Any) -> None:
    for name, spec in parameters_of(instance).items():
        spec.check(getattr(instance, name))
