"""What `compare` and `sweep` share: a progress bar, Ctrl-C, and their outputs."""

import json
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass
from functools import wraps
from itertools import count
from pathlib import Path
from typing import Any

import click
import pandas as pd

from msgl_core.cli.sections import Command, option_in
from msgl_core.data.writing import check_writable, to_csv, write_file
from msgl_core.errors import InputError
from msgl_core.experiments.study import Study

INTERRUPTED = 130
TABLES = {"markdown": Study.to_markdown, "latex": Study.to_latex}


@dataclass(frozen=True)
class Output:
    as_json: bool
    table: str | None
    out: Path | None

    def check(self, data: Sequence[str], reading: dict[str, Any]) -> None:
        """Refuses now, rather than after an hour's work."""
        if self.as_json and self.table:
            raise InputError("Give --json or --table, not both.")
        if self.out:
            check_writable(self.out, [*data, reading.get("edges"), reading.get("split")])

    def run(
        self,
        study: Study[Any, Any],
        paragraphs: Callable[[], Iterator[str]],
        report: Callable[[], dict[str, Any]],
    ) -> None:
        """Runs, saves, prints and exits. It is a failure only if no run at all succeeded."""
        complete, frame = _follow(study), study.frame()
        succeeded = (frame.failure == "").any()
        try:
            self._save(frame, may_replace=complete and succeeded)
        finally:  # results that cannot be saved are still printed
            if not complete:
                click.echo(f"Stopped after {len(frame):,} of {len(study):,} runs.", err=True)
            if self.as_json:
                click.echo(json.dumps(report() | {"results": records(frame), "complete": complete}))
            elif succeeded:
                click.echo(TABLES[self.table](study) if self.table else "\n\n".join(paragraphs()))
        if not complete:
            sys.exit(INTERRUPTED)
        if not succeeded:
            raise InputError(f"No run gave a result. {frame.failure.iloc[0]}")

    def _save(self, frame: pd.DataFrame, may_replace: bool) -> None:
        if not (self.out and len(frame)):
            return
        if may_replace or not self.out.is_file():
            write_file(self.out, to_csv(frame))
            return
        others = (self.out.with_stem(f"{self.out.stem}-partial-{number}") for number in count(1))
        write_file(other := next(path for path in others if not path.exists()), to_csv(frame))
        click.echo(f"{self.out} is kept as it was. These results are in {other}.", err=True)


def output_options(command: Command) -> Command:
    """The command gets them as `output`."""

    @option_in("Output", "--json", is_flag=True, help="Print JSON, with every split's result.")
    @option_in(
        "Output",
        "--table",
        type=click.Choice(list(TABLES)),
        help="Print only the test errors ± their standard deviations, in this form.",
    )
    @option_in(
        "Output",
        "--out",
        type=click.Path(dir_okay=False, writable=True, path_type=Path),
        help="Also write every split's result to this CSV file.",
    )
    @wraps(command)
    def collect(json: bool, table: str | None, out: Path | None, **arguments: Any) -> Any:
        return command(output=Output(json, table, out), **arguments)

    return collect


def records(frame: pd.DataFrame) -> list[dict[str, Any]]:
    """For JSON, in which a missing number is null."""
    return json.loads(frame.to_json(orient="records", double_precision=15))


def _follow(study: Study[Any, Any]) -> bool:
    """Returns False if Ctrl-C cut it short."""
    hidden = not sys.stderr.isatty()
    bar: Any = click.progressbar(
        length=len(study), label="Ctrl-C stops", show_pos=True, file=sys.stderr, hidden=hidden
    )
    try:
        with closing(study.run()) as work, bar:
            for _ in work:
                if len(study.results) > bar.pos:
                    bar.update(len(study.results) - bar.pos)
    except KeyboardInterrupt:
        return False
    return True
