"""Help that lists a command's flags under headings."""

from collections.abc import Callable
from typing import Any

import click

type Command = Callable[..., Any]


class Flag(click.Option):
    def __init__(self, *args: Any, section: str, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.section = section


def option_in(section: str, *names: str, **settings: Any) -> Callable[[Command], Command]:
    """`click.option`, under a heading."""
    return click.option(*names, cls=Flag, section=section, **settings)


class SectionedCommand(click.Command):
    def format_options(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        sections: dict[str, list[tuple[str, str]]] = {"Options": []}
        for parameter in self.get_params(ctx):
            if isinstance(parameter, click.Option) and (record := parameter.get_help_record(ctx)):
                sections.setdefault(getattr(parameter, "section", "Options"), []).append(record)
        for title, records in sections.items():
            with formatter.section(title):
                formatter.write_dl(records, col_max=22)
