"""What a sweep's readings say: each cell's means, the best setting, and what does not matter."""

from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import dataclass
from statistics import fmean, median, stdev
from typing import TYPE_CHECKING, Any

import pandas as pd

from msgl_core.errors import InputError
from msgl_core.experiments.markup import Bold
from msgl_core.experiments.study import LABELLINGS, error_title, spell_error
from msgl_core.messages import duration
from msgl_core.parameters import Parameter, values_of

if TYPE_CHECKING:
    from msgl_core.experiments.sweep.sweep import Sweep

NEGLIGIBLE_POINTS = 0.2
NEGLIGIBLE_SHARE = 0.005
"""Of an RMSE."""
QUANTITIES = ("validation_error", "test_error", "objective", "seconds")

Place = tuple[int, ...]
"""A cell of the grid: an index along each axis."""


@dataclass(frozen=True)
class CellResult:
    """One cell on one split. Errors are in %, or RMSEs."""

    validation_error: float | None = None
    """None if no labelled row can be spared."""
    test_error: float | None = None
    objective: float | None = None
    measure: str = ""
    seconds: float | None = None
    """The fit that is tested, without validation."""
    first: bool = False
    """It had no earlier fit's graph to reuse."""
    relaxed: str = ""
    """Why a looser problem was solved, if one was."""
    failure: str = ""
    predictions: str = ""
    """A fingerprint of them."""


@dataclass(frozen=True, eq=False)
class Cell:
    place: Place
    readings: dict[int, CellResult]
    """By seed."""

    def values(self, quantity: str) -> list[float]:
        readings = list(self.readings.values())
        if quantity == "objective" and self.relaxed:
            return []  # a mean over the other splits would not compare with its neighbours
        if quantity == "seconds":  # where the graph could be reused, show what it costs then
            readings = [r for r in readings if not (r.first or r.failure)] or readings
        return [value for each in readings if (value := getattr(each, quantity)) is not None]

    def typical(self, quantity: str) -> float | None:
        """The mean over splits, or for time the median."""
        values = self.values(quantity)
        return (median if quantity == "seconds" else fmean)(values) if values else None

    def spread(self, quantity: str) -> float:
        """The standard deviation over splits. Times have none."""
        values = self.values(quantity)
        return stdev(values) if len(values) > 1 and quantity != "seconds" else 0.0

    @property
    def failure(self) -> str:
        return next((each.failure for each in self.readings.values() if each.failure), "")

    @property
    def relaxed(self) -> str:
        return next((each.relaxed for each in self.readings.values() if each.relaxed), "")


class Findings:
    """Of the splits that every cell has finished, so that cells always compare.

    Until there is one, cells show the first split. `spell` writes a parameter's value.
    """

    def __init__(self, sweep: Sweep, spell: Callable[[Any], str] = Parameter.spell) -> None:
        self.sweep, self.spell_setting = sweep, spell
        arrived: dict[Place, dict[int, CellResult]] = {place: {} for place in sweep.places}
        for trial, reading in sweep.results[:]:
            arrived[trial.place][trial.splitter.seed] = reading
        self.seeds = sorted(set.intersection(*map(set, arrived.values())))
        self.cells = {
            place: Cell(place, {seed: own[seed] for seed in self.seeds or [0] if seed in own})
            for place, own in arrived.items()
        }
        chosen = (self._choose(rivals, self.seeds) for rivals in self._contests())
        self.best = [cell for cell in chosen if cell]
        """By validation error. Where the number of labels is varied, there is one for each."""

    @property
    def coverage(self) -> str:
        """Which splits the cells stand on, if that is not all of them."""
        if len(self.seeds) == self.sweep.splits:
            return ""
        if self.seeds:
            return f"only {len(self.seeds)} of {self.sweep.splits} splits"
        return "only part of the first split"

    def heading(self, quantity: str) -> str:
        if quantity not in QUANTITIES:
            raise InputError(f"There is no {quantity!r}. Choose from {', '.join(QUANTITIES)}.")
        error = error_title(self.sweep.dataset)
        headings = f"Validation {error}", f"Test {error}", "Objective", "Time"
        return headings[QUANTITIES.index(quantity)]

    def spell(self, value: float | None, quantity: str) -> str:
        if value is None:
            return "–"
        if quantity == "seconds":
            return duration(value)
        return f"{value:.5g}" if quantity == "objective" else spell_error(value, self.sweep.dataset)

    def table(self, quantity: str, spread: bool = False) -> pd.DataFrame:
        """The first axis runs down. x marks a failure, ~ a relaxed problem, `Bold` the best."""

        def entry(cell: Cell) -> str:
            if cell.failure:
                return "x"
            text = self.spell(cell.typical(quantity), quantity)
            if spread and quantity != "seconds" and len(cell.values(quantity)) > 1:
                text += f" ± {self.spell(cell.spread(quantity), quantity)}"
            text = f"~{text}" if cell.relaxed else text
            return Bold(text) if cell in self.best else text

        down, *across = (
            pd.Index([self.spell_setting(value) for value in axis.values], name=axis.name)
            for axis in self.sweep.axes
        )
        heading = self.heading(quantity)
        if self.coverage:
            down = down.rename(f"{down.name} ({self.coverage})")
        rows = [
            [entry(c) for c in self.cells.values() if c.place[0] == i] for i in range(len(down))
        ]
        return pd.DataFrame(rows, down, across[0] if across else [heading], dtype=object)

    def title(self, place: Place) -> str:
        pairs = zip(self.sweep.axes, place, strict=True)
        return ", ".join(
            f"{axis.spec.symbol} = {self.spell_setting(axis.values[i])}" for axis, i in pairs
        )

    @property
    def tuned_error(self) -> float | None:
        """The test error of letting each split's own validation choose.

        One split's test rows are labelled in the others, so the test error of the setting that
        all splits choose together is a little optimistic. This one is not.
        """
        if len(self.best) != 1:
            return None
        rivals = list(self.cells.values())
        chosen = ((self._choose(rivals, [seed]), seed) for seed in self.seeds)
        return fmean(cell.readings[seed].test_error or 0.0 for cell, seed in chosen if cell)

    def choice(self) -> list[str]:
        """Sentences on the best settings."""
        target = self.sweep.dataset.target

        def error(value: float | None) -> str:
            return self.spell(value, "test_error") + target.unit

        lead = "Best by validation"
        if self.coverage:
            lead += f" on {self.coverage}"
        sentences = [
            f"{lead}: {self.title(cell.place)}, with validation {target.error_name} "
            f"{error(cell.typical('validation_error'))} and test {target.error_name} "
            f"{error(cell.typical('test_error'))}."
            for cell in self.best
        ]
        if len(self.seeds) > 1 and (tuned := self.tuned_error) is not None:
            sentences.append(
                f"Tuned afresh on each split, the test {target.error_name} is {error(tuned)}."
            )
        cells = self.cells.values()
        if any(c.values("test_error") and not c.values("validation_error") for c in cells):
            sentences.append("With one label a class, none can be spared to choose a setting by.")
        return sentences

    def indifference(self) -> Iterator[str]:
        """Sentences on the parameters that make no difference."""
        for index, axis in enumerate(self.sweep.axes):
            lines = self._lines(index)
            if axis.name in LABELLINGS or not (lines and self.seeds):
                continue
            if all(self._agree(line, "predictions") for line in lines):
                yield f"{axis.spec.symbol} makes no difference here: {self._why_not(index, lines)}"
            elif most := self._negligible(lines):
                yield (
                    f"{axis.spec.symbol} makes almost no difference here: it moves the mean "
                    f"test {self.sweep.dataset.target.error_name} by less than {most}."
                )

    def obstacles(self, kind: str) -> list[str]:
        """Each reason of a kind, "failure" or "relaxed", with the cells that it applies to."""
        by_reason = _grouped(self.cells.values(), lambda cell: getattr(cell, kind))
        return [f"{self._region(cells)}: {reason}" for reason, cells in by_reason.items() if reason]

    def _contests(self) -> list[list[Cell]]:
        """The groups to choose a best from. More labels always help, so those do not compete."""
        counting = [i for i, name in enumerate(self.sweep.varied) if name in LABELLINGS]
        groups = _grouped(self.cells.values(), lambda cell: tuple(cell.place[i] for i in counting))
        return list(groups.values()) if len(counting) < len(self.sweep.axes) else []

    @staticmethod
    def _choose(rivals: list[Cell], seeds: Collection[int]) -> Cell | None:
        """The lowest validation error. Ties are common, since it counts few rows.

        Of equals, one that needed no relaxing wins, then the one with the better neighbours.
        """
        feasible = [
            cell
            for cell in rivals
            if seeds and not cell.failure and cell.values("validation_error")
        ]
        errors = {
            cell.place: round(sum(cell.readings[s].validation_error or 0.0 for s in seeds), 9)
            for cell in feasible
        }
        lowest = min(errors.values(), default=None)

        def tie_break_key(cell: Cell) -> tuple[bool, float]:
            beside = [errors[place] for place in _neighbours(cell.place) if place in errors]
            return any(cell.readings[seed].relaxed for seed in seeds), fmean(beside or [0])

        equals = (cell for cell in feasible if errors[cell.place] == lowest)
        return min(equals, key=tie_break_key, default=None)

    def _lines(self, axis: int) -> list[list[Cell]]:
        """The groups of two or more feasible cells within which only this axis varies."""
        feasible = (cell for cell in self.cells.values() if not cell.failure)
        lines = _grouped(feasible, lambda cell: cell.place[:axis] + cell.place[axis + 1 :])
        return [line for line in lines.values() if len(line) > 1]

    def _agree(self, line: list[Cell], quantity: str) -> bool:
        return all(
            len({getattr(cell.readings[seed], quantity) for cell in line}) == 1
            for seed in self.seeds
        )

    def _negligible(self, lines: list[list[Cell]]) -> str:
        """A bound on the change in test error along every line, if that change is negligible."""
        errors = [[cell.typical("test_error") or 0.0 for cell in line] for line in lines]
        if self.sweep.dataset.target.continuous:
            small = all(max(line) < (1 + NEGLIGIBLE_SHARE) * min(line) for line in errors)
            return f"{100 * NEGLIGIBLE_SHARE:g} %" if small else ""
        small = all(max(line) - min(line) < NEGLIGIBLE_POINTS for line in errors)
        return f"{NEGLIGIBLE_POINTS} points" if small else ""

    def _why_not(self, axis: int, lines: list[list[Cell]]) -> str:
        spec = self.sweep.axes[axis].spec
        methods = (self.sweep.at(place)[0] for place in self.cells)
        if not any(spec.applies(values_of(method)) for method in methods):
            return f"it is used only when {spec.needs[0]} is {' or '.join(spec.needs[1:])}."
        if all(self._agree(line, "objective") for line in lines):
            return "every value that can run gives the same predictions."
        return "it changes the objective, but not one prediction."

    def _region(self, cells: list[Cell]) -> str:
        if len(cells) == len(self.cells):
            return "Everywhere"
        parts, spanned = [], 1
        for index, axis in enumerate(self.sweep.axes):
            taken = sorted({cell.place[index] for cell in cells})
            spanned *= len(taken)
            if len(taken) < len(axis.values):
                values = ", ".join(self.spell_setting(axis.values[i]) for i in taken)
                parts.append(f"{axis.spec.symbol} = {values}")
        where = " and ".join(parts)
        if spanned == len(cells):
            return f"At {where}"
        return f"In {len(cells)} cells with {where}" if where else f"In {len(cells)} cells"


def _grouped[K](cells: Iterable[Cell], key: Callable[[Cell], K]) -> dict[K, list[Cell]]:
    groups: dict[K, list[Cell]] = {}
    for cell in cells:
        groups.setdefault(key(cell), []).append(cell)
    return groups


def _neighbours(place: Place) -> Iterator[Place]:
    for axis, index in enumerate(place):
        for step in (-1, 1):
            yield (*place[:axis], index + step, *place[axis + 1 :])
