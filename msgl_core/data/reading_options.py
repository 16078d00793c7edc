"""What a user can say about a file. Commands and pages make their flags and controls from these."""

# ruff: noqa: RUF009

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, fields
from typing import Any, Literal, Self

from msgl_core.errors import InputError
from msgl_core.messages import listed

Reference = str | int
"""A column or a sheet, by name or by zero-based index."""
CLASSES, NUMBERS, CLUSTERS = "classes", "numbers", "clusters"

YES_NO = {"yes": True, "no": False}
SEPARATORS = ("comma", "semicolon", "tab", "bar", "spaces", "aligned")
ENCODINGS = {
    "Central European": "cp1250",
    "Cyrillic": "cp1251",
    "Greek": "cp1253",
    "Turkish": "cp1254",
    "Mac Roman": "mac_roman",
    "Japanese": "cp932",
    "Chinese, simplified": "gb18030",
    "Chinese, traditional": "cp950",
    "Korean": "cp949",
}


@dataclass(frozen=True)
class Option:
    title: str
    help: str
    takes: Literal["column", "sheet", "row", "count", "text", "choice"]
    menu: Mapping[str, Any] = field(default_factory=dict)
    """Values by the words for them: all of a choice's, and the usual ones of a text."""
    many: bool = False
    shapes_table: bool = False
    """Whether it bears on which cells are found, and not only on what they mean."""


def _option(*declared: Any, **more: Any) -> Any:
    option = Option(*declared, **more)
    return field(default=() if option.many else None, metadata={"option": option})


@dataclass(frozen=True, kw_only=True)
class Options:
    """None and () leave a choice to the reader."""

    label: Reference | None = _option("Label column", "The column to predict.", "column")
    task: str | None = _option(
        "Find",
        "Whether the label holds classes or numbers, or there is none and rows are clustered.",
        "choice",
        {task: task for task in (CLASSES, NUMBERS, CLUSTERS)},
    )
    ignore: Sequence[Reference] = _option("Left out", "Not to learn from.", "column", many=True)
    keep: Sequence[Reference] = _option("Kept", "Not to be left out.", "column", many=True)
    as_text: Sequence[Reference] = _option(
        "Read as text",
        "Each spelling is a category of its own, and only a blank or ? is missing.",
        "column",
        many=True,
    )
    id: Reference | None = _option("Node id", "The names that a network's edges use.", "column")
    ignore_row: Sequence[int] = _option(
        "Rows that are not data", "A row that is no case, by its number.", "row", many=True
    )
    keep_row: Sequence[int] = _option(
        "Rows that are data", "A case that was taken for a total or a note.", "row", many=True
    )
    missing: Sequence[str] = _option(
        "Also read as missing", "Another spelling of no value, such as -999.", "text", many=True
    )
    decimal: str | None = _option(
        "Decimal mark", "1,234.5 or 1.234,5.", "choice", {".": ".", ",": ","}
    )
    sheet: Reference | None = _option(
        "Sheet", "The sheet, matrix or file in an archive.", "sheet", shapes_table=True
    )
    header: bool | None = _option(
        "Column names", "Whether the first row names columns.", "choice", YES_NO, shapes_table=True
    )
    transpose: bool | None = _option(
        "Cases in columns", "Whether each case is a column.", "choice", YES_NO, shapes_table=True
    )
    skip: int | None = _option(
        "Rows above the table", "How many rows to pass over.", "count", shapes_table=True
    )
    separator: str | None = _option(
        "Separator",
        "One character, or tab, spaces or aligned.",
        "text",
        {name: name for name in SEPARATORS},
        shapes_table=True,
    )
    encoding: str | None = _option(
        "Text encoding",
        "For text in neither Unicode nor Windows-1252.",
        "text",
        ENCODINGS,
        shapes_table=True,
    )

    def __post_init__(self) -> None:
        for name, option in OPTIONS.items():
            choices, value = [*option.menu.values()], getattr(self, name)
            if option.takes == "choice" and value not in (None, *choices):
                raise InputError(f"The option {name} takes {listed(choices)}, not {value!r}.")


OPTIONS: dict[str, Option] = {f.name: f.metadata["option"] for f in fields(Options)}


def flag(name: str) -> str:
    return "--" + name.replace("_", "-")


class Advice(str):
    """A message about a file, and the options that act on it. As text, it ends with their flags."""

    sentence: str
    options: tuple[str, ...]

    def __new__(cls, sentence: str, *options: str) -> Self:
        flags = ", ".join(map(flag, options))
        advice = super().__new__(cls, f"{sentence.removesuffix('.')} ({flags}).")
        advice.sentence, advice.options = sentence, options
        return advice

    def __getnewargs__(self) -> Any:
        return self.sentence, *self.options
