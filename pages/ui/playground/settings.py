"""What the Playground's address says: a run, and the changes made to its data by hand."""

from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from typing import Any, Self

from msgl_core.data import edits
from msgl_core.data.dataset import Dataset
from msgl_core.data.edits import Painting
from msgl_core.data.splits import Edits, Splitter
from msgl_core.experiments.setup import Setup
from msgl_core.methods.base import Method
from msgl_core.methods.registry import METHODS
from msgl_core.parameters import parameters_of
from pages.ui import links, session

BY_HAND = (*edits.KINDS, "paint", "erase")
"""The names that belong to one dataset's rows."""


@dataclass(frozen=True, eq=False)
class Settings:
    plain: Setup
    """Before any change by hand."""
    painting: Painting = field(default_factory=Painting)
    edits: Edits = field(default_factory=dict)

    @cached_property
    def setup(self) -> Setup:
        setup = replace(self.plain, edits=self.edits)
        if not self.painting:
            return setup
        painted = self.painting.over(setup.dataset, setup.splitter)
        source = links.saved_source(painted, setup.method)
        return replace(setup, dataset=painted, source=source)

    def by_hand(self) -> dict[str, str]:
        return self.painting.spelling() | edits.spell_edits(self.edits, self.setup.dataset)

    def query(self) -> dict[str, str]:
        return links.query(self.plain) | self.by_hand()

    def setting(self, name: str, value: Any) -> Self:
        """With another value for one parameter of the method or of the split."""
        part = "splitter" if name in parameters_of(Splitter) else "method"
        changed: Any = replace(getattr(self.plain, part), **{name: value})
        return replace(self, plain=replace(self.plain, **{part: changed}))


def read(chosen: session.Choices) -> Settings:
    """Raises `InputError` if the dataset cannot be had."""
    page = chosen.page
    dataset, source = chosen.load(chosen.dataset)
    if not (page.from_link and "method" in page.address):
        suitable = methods_for(dataset)
        if chosen.method.name not in suitable:
            page.address = page.address | {"method": suitable[0]}
    if not (page.from_link or dataset.class_names):
        page.drop("per_class")
    settings = Settings(Setup(dataset, source, page.make(chosen.method), page.make(Splitter)))
    if edits.can_be_painted(dataset):
        unpainted = settings.painting
        erased = page.read("erase", partial(edits.parse_erased, dataset=dataset), unpainted.erased)
        points = page.read("paint", edits.parse_points, unpainted.points)
        settings = replace(settings, painting=Painting(points, erased))
    labels: dict[int, float | None] = {}
    for kind in edits.KINDS:
        parse = partial(edits.parse_edits, kind, dataset=settings.setup.dataset)
        labels.update(page.read(kind, parse, dict[int, float | None]()))
    return replace(settings, edits=labels)


def methods_for(dataset: Dataset) -> list[str]:
    return [name for name, method in METHODS.items() if _takes(method, dataset)]


def _takes(method: type[Method], dataset: Dataset) -> bool:
    has_input = dataset.features.shape[1] > 0 or not method.needs_features
    return has_input and isinstance(method().target(dataset), method.targets)
