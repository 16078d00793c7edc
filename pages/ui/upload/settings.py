"""Controls that show what the reader chose, and override it."""

from typing import Any

import streamlit as st

from msgl_core.data.reading_options import CLUSTERS, OPTIONS
from pages.ui.binding import bound, multiselect, segmented, select
from pages.ui.upload.state import Upload

IN_FRONT = {"sheet", "label", "task", "ignore", "keep"}
AUTOMATIC = "automatic"


def show(upload: Upload) -> None:
    with st.container(horizontal=True, vertical_alignment="bottom"):
        if len(upload.sheets) > 1:
            sheet = upload.table.sheet if upload.table else upload.options.get("sheet")
            binding = bound("upload-sheet", sheet, lambda new: upload.change(sheet=new))
            select(OPTIONS["sheet"].title, upload.sheets, width=140, **binding)
        if upload.table:
            _target(upload, upload.table.names)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        if upload.table:
            _left_out(upload, upload.table.names)
        with st.popover("More", icon=":material/tune:"):
            _more(upload)


def _label(upload: Upload) -> str | None:
    if upload.as_read is None:
        return upload.options.get("label")
    return upload.as_read.label.column.name if upload.as_read.label else None


def _target(upload: Upload, names: tuple[str, ...]) -> None:
    options, label = upload.options, _label(upload)

    def choose_label(new: str) -> None:
        ignored = [name for name in options.get("ignore", []) if name != new]
        upload.change(label=new, task=None, ignore=ignored)

    def choose_task(new: str) -> None:
        upload.change(task=new, label=options.get("label") if new == CLUSTERS else label)

    option = OPTIONS["label"]
    binding = bound("upload-label", label, choose_label)
    select(option.title, names, placeholder="None", help=option.help, **binding)
    option, task = OPTIONS["task"], upload.as_read.task if upload.as_read else options.get("task")
    binding = bound("upload-task", task, choose_task)
    segmented(option.title, [*option.menu], help=option.help, **binding)


def _left_out(upload: Upload, names: tuple[str, ...]) -> None:
    reading, options, label = upload.as_read, upload.options, _label(upload)
    ignored = [names[i] for i in reading.ignored_indexes] if reading else options.get("ignore", [])

    def choose(new: list[str]) -> None:
        asked = {*options.get("ignore", []), *(set(new) - set(ignored))}
        kept = {*options.get("keep", []), *ignored} - set(new)
        settled = {"label": label} if label else {"task": CLUSTERS} if reading else {}
        upload.change(ignore=sorted(asked & set(new)), keep=sorted(kept), **settled)

    multiselect(
        OPTIONS["ignore"].title,
        [name for name in names if name != label],
        placeholder="Every column is used",
        help="Columns that play no part in learning. They are still in the table you download.",
        **bound("upload-ignored", ignored, choose),
    )


def _more(upload: Upload) -> None:
    columns = st.columns(2)
    for i, name in enumerate(name for name in OPTIONS if name not in IN_FRONT):
        with columns[i % 2]:
            _control(upload, name)
    if upload.options:
        st.button("Undo my choices", on_click=upload.change, kwargs=dict.fromkeys(upload.options))


def _control(upload: Upload, name: str) -> None:
    option, value = OPTIONS[name], upload.options.get(name)

    def tied(shown: Any, parse: Any) -> dict[str, Any]:
        binding = bound(f"upload-{name}", shown, lambda new: upload.change(**{name: parse(new)}))
        return binding | {"help": option.help}

    names = upload.table.names if upload.table else ()
    if option.takes == "count":
        typed_count = "" if value is None else str(value)
        binding = tied(typed_count, lambda new: min(_whole([new]), default=None))
        st.text_input(option.title, placeholder=AUTOMATIC, **binding)
    elif option.takes == "column" and option.many:
        multiselect(option.title, names, placeholder="None", **tied(value or [], list))
    elif option.many:
        typed = [*map(str, value or [])]
        binding = tied(typed, _whole if option.takes == "row" else list)
        offered = [*map(str, upload.as_read.aside)] if name == "keep_row" and upload.as_read else []
        menu = [*dict.fromkeys(typed + offered)]
        multiselect(option.title, menu, accept_new_options=True, placeholder="Type one", **binding)
    else:
        menu_of = option.menu or dict(zip(names, names, strict=True))
        shown = next((words for words in menu_of if menu_of[words] == value), AUTOMATIC)
        select(option.title, [AUTOMATIC, *menu_of], **tied(shown, menu_of.get))


def _whole(texts: list[str]) -> list[int]:
    return [int(text) for text in texts if text.strip().isdecimal()]
