"""A visitor's file, their choices about it and the labels they give. These outlive the page."""

import secrets
from collections import ChainMap
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any

import streamlit as st

from msgl_core.data.networks import Network, is_network, joined, named_network
from msgl_core.data.reading import Options, Reading, interpret, load_table
from msgl_core.data.reading.answers import answered
from msgl_core.data.reading.table import Table
from msgl_core.data.reading_options import CLUSTERS, NUMBERS, OPTIONS, Advice
from msgl_core.errors import InputError, message_for
from msgl_core.experiments.predict.question import Question
from msgl_core.experiments.predict.second_file import OtherLabel, read_like
from msgl_core.experiments.setup import Source
from pages.ui import downloads, session

KEY, REPLACED, SLOT = "upload", "replaced uploads", "predictions"
DOWNLOADS = ("own form", "other form", "with labels")
ACROSS_SHEETS = {"encoding", "missing", "decimal"}


@dataclass(eq=False)
class Labelling:
    """What the visitor has done about one label column, by the rows' numbers in the file."""

    batches: list[dict[int, str]] = field(default_factory=list)
    passed: set[int] = field(default_factory=set)
    """Rows that were offered and not answered."""
    checked: set[int] = field(default_factory=set)
    """Rows whose suspect label was left standing."""
    downloaded: dict[int, str] = field(default_factory=dict)
    threshold: float | None = None
    new_class: str = ""
    explained: int | None = None

    @property
    def answers(self) -> dict[int, str]:
        return dict(ChainMap(*reversed(self.batches)))

    @property
    def unsaved(self) -> int:
        return len(self.answers.items() - self.downloaded.items())


@dataclass(eq=False)
class Upload:
    name: str
    content: bytes
    options: dict[str, Any] = field(default_factory=dict)
    """The overrides of `read_file` that the visitor has made."""
    second: tuple[str, bytes] | None = None
    """The name and content of a file of rows to predict."""
    second_sheet: str | None = None
    second_sheets: tuple[str, ...] = ()
    edges: tuple[str, bytes] | None = None
    """The name and content of a file of edges between the rows."""
    is_network: bool = False
    """Whether the first file holds the edges, so that its nodes are the table."""
    network: Network | None = None
    table: Table | None = None
    sheets: tuple[str, ...] = ()
    """Remembered, so that a sheet which is refused can be left again."""
    as_read: Reading | None = None
    """Without the visitor's labels."""
    refusal: str = ""
    question: Question | None = None
    """With those labels, and the second file."""
    trouble: str = ""
    """Why a label or the second file was not taken."""
    version: str = ""
    """New with each question. Results also depend on cells that are left out of the dataset."""
    lineage: str = ""
    """New with each reading, and not with a label or a second file."""
    probabilities: bool = False
    labellings: dict[tuple[str, str], Labelling] = field(default_factory=dict)

    @property
    def reading(self) -> Reading | None:
        return self.question.reading if self.question else None

    @property
    def labelling(self) -> Labelling:
        read = self.as_read
        key = (read.table.sheet, read.label.column.name if read.label else "") if read else ("", "")
        return self.labellings.setdefault(key, Labelling())

    @property
    def unsaved(self) -> int:
        return sum(labelling.unsaved for labelling in self.labellings.values())

    def change(self, **changes: Any) -> None:
        """None or an empty list hands a choice back to the reader."""
        options = self.options
        if "sheet" in changes:
            options = {name: options[name] for name in options.keys() & ACROSS_SHEETS}
        if any(OPTIONS[name].shapes_table for name in changes):
            self.table = None
        if "encoding" in changes:
            self.network = None
        self.options = {name: v for name, v in (options | changes).items() if v not in (None, [])}
        self.as_read, self.question, self.refusal = None, None, ""

    def answer(self, answers: Mapping[int, str]) -> None:
        """Sets labels, by the rows' places in the dataset. One call is one step to undo."""
        assert self.as_read is not None
        numbers, batches = self.as_read.table.row_numbers, self.labelling.batches
        batches.append({int(numbers[row]): text for row, text in answers.items()})
        try:
            self._with_answers()
        except InputError as refusal:
            batches.pop()
            self.ask()
            self.trouble = refusal.args[0]
        else:
            self.ask()

    def undo(self) -> None:
        del self.labelling.batches[-1:]
        self.ask()

    def apply_to(self, second: tuple[str, bytes] | None) -> None:
        self.second, self.second_sheet, self.second_sheets = second, None, ()
        self.ask()
        if second:
            read = self.question.second if self.question else None
            with suppress(InputError, MemoryError):  # a refused sheet can be left for another
                table = read.table if read else load_table(second[1], Options(), fewest_columns=1)
                self.second_sheet, self.second_sheets = table.sheet or None, table.sheets

    def choose_second_sheet(self, sheet: str) -> None:
        self.second_sheet = sheet
        self.ask()

    def join(self, edges: tuple[str, bytes] | None) -> None:
        self.edges, self.network, self.table, self.second = edges, None, None, None
        self.change(id=None)

    def read(self) -> None:
        self.lineage = secrets.token_hex(8)
        try:
            if self.table is None:
                self.table = self._loaded(Options(**self.options))
                self.sheets = self.table.sheets
            if self.edges and self.network is None:
                self.network = named_network(*self.edges, self.options.get("encoding"))
            self.as_read = self._interpreted(self.table)
        except InputError as refusal:
            self.refusal = refusal.args[0]
        except MemoryError as error:
            self.refusal = message_for(error)
        else:
            self.ask()

    def ask(self) -> None:
        """Puts the reading, the labels and the second file together, for every page."""
        assert self.as_read is not None
        self.version, self.trouble, reading, second = secrets.token_hex(8), "", self.as_read, None
        try:
            reading = self._with_answers()
            if self.second and reading.label:
                second = read_like(reading, self.second[1], self.second[0], self.second_sheet)
        except OtherLabel as other:
            self.change(label=other.label)
            self.read()
            return
        except InputError as refusal:
            self.trouble = refusal.args[0]
        except MemoryError as error:
            self.trouble = message_for(error)
        self.question = Question(reading, second)
        self.share()

    @property
    def source(self) -> Source:
        answers = {"answers": self._answers} if self._answers else {}
        task = {"task": CLUSTERS} if self.as_read and not self.as_read.label else {}
        edges = {"edges": self.edges[0]} if self.edges else {}
        options = edges | self._applicable | task | answers
        return Source("network" if self.network else "file", self.name, options)

    def share(self) -> None:
        if self.reading:
            session.choices().use_upload(self.reading.dataset, self.source)

    @property
    def is_shared(self) -> bool:
        shared = session.choices().upload
        return bool(self.reading and shared and shared[0] is self.reading.dataset)

    @property
    def _applicable(self) -> dict[str, Any]:
        """Choices of columns and rows wait while another option hides those."""
        assert self.table is not None
        present = {"column": {*self.table.names}, "row": {*self.table.row_numbers.tolist()}}
        options = {}
        for name, value in self.options.items():
            known = present.get(OPTIONS[name].takes)
            if known is not None and OPTIONS[name].many:
                options[name] = [item for item in value if item in known]
            elif known is None or value in known:
                options[name] = value
        return options

    @property
    def _answers(self) -> dict[int, str]:
        cases = {*self.as_read.table.row_numbers.tolist()} if self.as_read else set()
        return {number: text for number, text in self.labelling.answers.items() if number in cases}

    def _loaded(self, options: Options) -> Table:
        self.is_network = self.is_network or (not self.edges and is_network(self.content))
        if not self.is_network:
            return load_table(self.content, options, fewest_columns=1 if self.edges else 2)
        self.network = named_network(self.name, self.content, options.encoding)
        return self.network.table

    def _interpreted(self, table: Table) -> Reading:
        """With no sign of a label, and no choice by the visitor, the rows are to be clustered."""
        options = self._applicable
        chosen = options.keys() & {"task", "label"}
        read = partial(joined, network=self.network) if self.network else interpret
        try:
            reading = read(table, self.name, Options(**options))
        except InputError as refusal:
            advice = refusal.args[0]
            if chosen or not isinstance(advice, Advice) or "task" not in advice.options:
                raise
        else:
            guessed = reading.label and reading.label.evidence == "place"
            if chosen or not (guessed and reading.task == NUMBERS):
                return reading
        return read(table, self.name, Options(**options, task=CLUSTERS))

    def _with_answers(self) -> Reading:
        """Clusters turn into classes once two have names."""
        assert self.as_read is not None
        if self.as_read.label is None and len({*self._answers.values()} - {""}) < 2:
            return self.as_read
        return answered(self.as_read, self._answers)


def current_upload() -> Upload | None:
    upload: Upload | None = st.session_state.get(KEY)
    if upload and not (upload.question or upload.refusal):
        with st.spinner("Reading the table…"):
            upload.read()
    return upload


def receive(name: str, content: bytes) -> None:
    """A corrected copy of the last file keeps the choices made for it, but for those of rows."""
    last, upload = st.session_state.get(KEY), Upload(name, content)
    if last and last.name == name:
        upload.edges, upload.is_network = last.edges, last.is_network
    if last and last.name == name and last.options and last.table and any(last.table.header):
        options = {key: value for key, value in last.options.items() if OPTIONS[key].takes != "row"}
        again = replace(upload, options=options, labellings={})
        again.read()
        if again.question and again.table and again.table.header == last.table.header:
            upload = again
    replace_by(upload)


def replace_by(upload: Upload | None) -> None:
    """Nothing of the last table stays on show. If it has unsaved labels, it can be gone back to."""
    last = st.session_state.pop(KEY, None)
    st.session_state[REPLACED] = [
        each for each in (*replaced(), last) if each not in (None, upload)
    ]
    drop_results()
    if upload is None:
        session.choices().drop_upload()
    else:
        st.session_state[KEY] = upload
        upload.share()


def replaced() -> list[Upload]:
    """Earlier tables whose labels have not been downloaded or discarded. Others are let go."""
    kept = [each for each in st.session_state.get(REPLACED, ()) if each.unsaved]
    st.session_state[REPLACED] = kept
    return kept


def drop_results() -> None:
    session.withdraw(SLOT)
    downloads.withdraw(*DOWNLOADS)
