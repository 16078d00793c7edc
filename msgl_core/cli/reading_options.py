"""The options that say how to read a file, shared by every command that takes one."""

from collections.abc import Callable
from functools import wraps
from typing import Any

import click

from msgl_core.cli.sections import Command, option_in
from msgl_core.data.reading_options import OPTIONS, YES_NO, Option, flag

EDGES = (
    "The edges between the rows: an edge list, GraphML, GML, Matrix Market or sparse .npz. "
    "They replace the graph that features would give."
)
SPLIT = "A fixed split, in two columns: a node's id or a row's index from 0, and train or test."


def reading_options(**files: str) -> Callable[[Command], Command]:
    """Adds those of `read_file`, and one for each of the further `files`, given as its help.

    The command gets the ones that were given as `reading`.
    """
    options = {name: _settings(option) for name, option in OPTIONS.items()}
    options |= {name: {"metavar": "FILE", "help": help} for name, help in files.items()}

    def decorate(command: Command) -> Command:
        @wraps(command)
        def collect(**arguments: Any) -> Any:
            values = {name: arguments.pop(name) for name in options}
            given = {name: value for name, value in values.items() if value not in (None, ())}
            return command(reading=given, **arguments)

        for name, settings in reversed(options.items()):
            option_in("Reading a file", flag(name), name, **settings)(collect)
        return collect

    return decorate


def _settings(option: Option) -> dict[str, Any]:
    words = [option.help]
    settings: dict[str, Any] = {"metavar": option.takes.upper(), "multiple": option.many}
    if option.takes in ("column", "sheet"):
        words.append("A name or zero-based index.")
    elif option.takes in ("row", "count"):
        settings |= {"type": click.IntRange(0), "metavar": "N"}
    elif option.menu == YES_NO:
        settings |= {"type": bool, "metavar": "yes|no"}
    elif option.takes == "choice":
        settings |= {"type": click.Choice([*option.menu]), "metavar": None}
    if option.many:
        words.append("Repeatable.")
    return settings | {"help": " ".join(words)}
