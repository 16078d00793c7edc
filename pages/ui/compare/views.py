"""The ways of looking at a comparison."""

from collections.abc import Callable
from functools import partial

import pandas as pd
import streamlit as st

from msgl_core.data import catalogue
from msgl_core.experiments.compare import differences
from msgl_core.experiments.compare.comparison import Comparison
from msgl_core.experiments.compare.presets import not_at_hand
from msgl_core.experiments.compare.tables import Tables, by_labelling, failures, split_notes
from msgl_core.experiments.markup import Bold
from msgl_core.experiments.study import FIXED, error_title
from msgl_core.messages import counted
from msgl_core.plots import comparison as plots
from pages.ui import player, session, state, studies, text
from pages.ui.binding import segmented
from pages.ui.compare import choosing, running, side_by_side
from pages.ui.compare.form import VIEWS, CompareForm

CHOICES = ("baseline", "on", "first", "second", "seed")
"""The names in the page's state that only views read."""
HEIGHT = 340
MOST_FAILURES = 8
FEW_MARKS = 30
"""Up to this many datasets × methods, two plots fit in a row."""

Draw = Callable[[list[Tables]], None]


def show(comparison: Comparison, form: CompareForm) -> None:
    """One job runs at a time, so one Stop stops everything."""
    top = st.container(horizontal=True, vertical_alignment="center")
    binding = state.current().bound("view", form.view)
    segmented("View", VIEWS, label_visibility="collapsed", wrap=True, **binding)
    with top:
        _heading(comparison)
    if form.view == "side-by-side":
        running.retire()
        side_by_side.show(comparison, form)
    else:
        session.withdraw(side_by_side.SLOT)
        ticket = running.start(comparison, public=session.UPLOAD not in form.datasets)
        with top:
            studies.download(ticket.job.result, running.SLOT)
        draw = _drawing(comparison, form.view)
        with st.container(key="study"):
            studies.watch(ticket, partial(_draw, draw, form))
    if form.preset.about:
        citation = f" Published figures: {form.preset.citation}." if form.preset.citation else ""
        st.caption(text.markdown(form.preset.about + citation))


def left_out(form: CompareForm) -> None:
    at_hand, chosen = form.preset.at_hand(), session.choices()
    missing = [name for name in form.preset.datasets if name not in at_hand + form.datasets]
    warn = partial(st.warning, icon=":material/cloud_off:")
    if missing:
        with st.container(horizontal=True, vertical_alignment="center"):
            warn(text.markdown(not_at_hand(missing, "press Fetch")))
            if catalogue.entries().keys() >= set(missing):
                names = list(map(chosen.spell_dataset, form.datasets + missing))
                st.button("Fetch from OpenML", on_click=partial(chosen.page.update, dataset=names))
    for sentence in form.refusals.values():
        warn(text.markdown(sentence))


def _heading(comparison: Comparison) -> None:
    datasets, tables = comparison.datasets, comparison.tables()
    where = datasets[0].name if len(datasets) == 1 else f"{len(datasets)} datasets"
    details = [tables[0].protocol]
    if len(tables) > 1 and tables[0].labelling != FIXED:
        details = [f"{counted(comparison.splits, 'split')} at each point"]
    title = f"{counted(len(comparison.entrants), 'method')} on {where}"
    studies.heading(title, details, comparison.common_settings)


def _drawing(comparison: Comparison, view: str) -> Draw:
    """Shows the view's own controls, and returns what draws its results."""
    if view == "differences":
        baseline = choosing.entrant("Compared with", "baseline", comparison)
        return partial(_differences, baseline.label)
    if view in ("share", "per-class"):
        dataset = choosing.dataset(comparison, or_all=True)
        return partial(_labels, dataset.name if dataset else None)
    return _times if view == "time" else _errors


def _draw(draw: Draw, form: CompareForm, comparison: Comparison) -> None:
    frame = comparison.frame()
    if frame.empty or frame["error"].notna().any():  # else there are only failures to show
        draw([Tables(comparison, frame, each, form.preset) for each in comparison.splitters])
    for note in split_notes(frame):
        st.caption(text.markdown(note))
    if sentences := failures(frame):
        if (more := len(sentences) - MOST_FAILURES) > 0:
            sentences[MOST_FAILURES:] = [f"{more} more are in the CSV."]
        st.warning("\n".join(f"- {text.markdown(sentence)}" for sentence in sentences))


def _errors(tables: list[Tables]) -> None:
    (table,) = tables
    errors, trade = plots.errors(table), plots.error_against_time(table)
    n_entrants, datasets = len(table.comparison.entrants), table.comparison.datasets
    crowded = len(datasets) * n_entrants > FEW_MARKS or n_entrants > plots.SHORT_LEGEND
    if crowded:
        player.plots([errors], "compare-errors", HEIGHT + 80)
    else:
        player.plots([errors, trade], "compare-errors", HEIGHT)
    caption = f"Mean test {error_title(datasets[0])}, lowest in bold. {table.footnote}"
    _table(table.errors(), caption)
    if crowded:
        player.plots([trade], "compare-trade", HEIGHT)


def _times(tables: list[Tables]) -> None:
    (table,) = tables
    names = {dataset.name for dataset in table.comparison.datasets}
    present = (each for each in table.preset.growth if names & set(map(each.name, each.sizes)))
    growing = [plots.growth(table, growth) for growth in present]
    player.plots(growing or [plots.times(table)], "compare-times", HEIGHT)
    caption = "Median time of one split on one core, from scaling to prediction."
    _table(table.times(), f"{caption} {table.footnote}")


def _differences(baseline: str, tables: list[Tables]) -> None:
    (table,) = tables
    comparison = table.comparison
    if len(comparison.entrants) < 2 or comparison.splits < 2 or table.labelling == FIXED:
        st.info("Differences need at least two methods and two random splits.")
        return
    found = differences.against(table, baseline)
    player.plots([plots.differences(table, baseline)], "compare-pairs", HEIGHT)
    st.markdown("\n".join(f"- {text.markdown(v)}" for v in differences.verdicts(found, baseline)))
    if table.footnote:
        st.caption("Not every split is in yet. Each interval is over those that both methods have.")
    number = st.column_config.NumberColumn(format="%.3f")
    numbers = dict.fromkeys(("mean", "low", "high", "p"), number)
    with st.expander("Intervals and p values"):
        shown = found.drop(columns=["share", "per_class"])
        st.dataframe(shown, hide_index=True, column_config=numbers)


def _labels(dataset: str | None, tables: list[Tables]) -> None:
    shown = [each for each in tables[0].comparison.datasets if dataset in (None, each.name)]
    if fixed := [each.name for each in shown if each.fixed_split is not None]:
        st.info(text.markdown(f"The split of {fixed[0]} is fixed, so its labels cannot be varied."))
        return
    player.plots([plots.error_against_labels(tables, dataset)], "compare-labels", HEIGHT + 40)
    footnote = max(table.footnote for table in tables)
    caption = f"Mean test {tables[0].score_title}, lowest in bold. {footnote}"
    _table(by_labelling(tables, dataset), caption, "Labels")


def _table(cells: pd.DataFrame, caption: str, corner: str = "Dataset") -> None:
    """`st.table` renders Markdown, so names are escaped."""
    st.caption(text.markdown(caption))
    marked = cells.map(lambda cell: f"**{cell}**" if isinstance(cell, Bold) else cell)
    named = marked.rename(index=text.markdown, columns=text.markdown)
    st.table(named.rename_axis(corner), border="horizontal", alt=caption)
