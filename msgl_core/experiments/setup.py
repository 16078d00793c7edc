"""Everything that determines a run."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Literal

from msgl_core.arrays import digest
from msgl_core.data.dataset import Dataset
from msgl_core.data.splits import Edits, Split, Splitter
from msgl_core.errors import InputError
from msgl_core.methods.base import Method
from msgl_core.parameters import parameters_of, values_of


@dataclass(frozen=True)
class Source:
    """How to get a dataset again: a catalogue name or a file name, and the loader's options."""

    kind: Literal["catalogue", "file", "network", "saved run"]
    name: str
    options: dict[str, Any] = field(default_factory=dict)


@dataclass(frozen=True, eq=False)
class Setup:
    dataset: Dataset
    source: Source
    method: Method
    splitter: Splitter
    edits: Edits = field(default_factory=dict)

    @cached_property
    def split(self) -> Split:
        split = self.splitter(self.dataset).edited(self.dataset.target, self.edits)
        return self.method.scored(split)

    def named_parameters(self) -> dict[str, Any]:
        """The method's, for a file. A function has no written form, but a default needs none."""
        values = values_of(self.method)
        for name, spec in parameters_of(self.method).items():
            if callable(values[name]) and values.pop(name) is not spec.default:
                raise InputError(f"The {name} is a function. Register it, and pass its name.")
        return values

    @property
    def key(self) -> str:
        """Equal for runs with equal results."""
        return digest(self.problem_key, self.method.key)

    @property
    def problem_key(self) -> str:
        """Equal for runs that can share a `Problem`."""
        labelling = self.splitter, sorted(self.edits.items())
        return digest(self.dataset.digest, labelling, self.method.problem_settings())
