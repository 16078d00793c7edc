"""The plots of a comparison. An entrant has one colour and one symbol in all of them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from msgl_core.arrays import Array
from msgl_core.errors import InputError
from msgl_core.experiments.compare.comparison import Comparison
from msgl_core.experiments.compare.differences import against
from msgl_core.experiments.compare.presets import MEAN, Growth
from msgl_core.experiments.compare.tables import Tables, scores_of
from msgl_core.messages import duration, listed
from msgl_core.methods.registry import METHODS
from msgl_core.plots import colours
from msgl_core.plots.figure import LARGE_TYPE, Figure, Trace, axis, dots, line
from msgl_core.plots.text import literal

if TYPE_CHECKING:
    import plotly.graph_objects as go

SYMBOLS = ("circle", "square", "diamond", "triangle-up", "triangle-down", "star", "hexagon")
MOST_POINTS = 2000
SHORT_LEGEND = 8
"""A longer one goes beside the plot, where it takes none of its height."""
PARTIAL = "hollow: not every split yet"


@dataclass(frozen=True)
class Style:
    label: str
    spelling: str
    colour: str
    symbol: str
    offset: float
    """From the middle of a dataset's column, which is 1 wide."""
    size: int

    def marks(
        self, x: ArrayLike, y: ArrayLike, hover: str, hollow: Sequence[bool] = (), **more: Any
    ) -> Trace:
        name = literal(self.label, 60)
        more = {"hovertemplate": f"{hover}<extra>{name}</extra>", "legendgroup": name, **more}
        x, y = np.asarray(x, float), np.asarray(y, float)
        trace = dots(name, x, y, self.colour, self.symbol, self.size, cliponaxis=False, **more)
        if any(hollow):
            symbols = [f"{self.symbol}-open" if each else self.symbol for each in hollow]
            trace["marker"] |= {"symbol": symbols, "line": {"color": self.colour, "width": 2}}
        return trace

    def curve(self, x: ArrayLike, y: ArrayLike, hover: str, hollow: Sequence[bool]) -> Trace:
        return self.marks(x, y, hover, hollow, mode="lines+markers", line={"color": self.colour})

    def at(self, rows: pd.DataFrame, comparison: Comparison) -> Array:
        columns = {dataset.name: index for index, dataset in enumerate(comparison.datasets)}
        return np.array([columns[name] for name in rows.dataset]) + self.offset


def plot(comparison: Comparison, view: str, labels: float | None) -> go.Figure:
    from msgl_core.plots.static import to_plotly

    tables = comparison.tables()
    amounts = [table.splitter.per_class or table.splitter.share for table in tables]
    if labels not in (None, *amounts):
        raise InputError(f"This comparison has no labels={labels}. It has {listed(amounts)}.")
    table = tables[amounts.index(labels) if labels else 0]
    by_class = [each for each in tables if each.splitter.per_class]
    views = {
        "error": lambda: errors(table),
        "time": lambda: times(table),
        "trade-off": lambda: error_against_time(table),
        "differences": lambda: differences(table, comparison.entrants[0].label),
        "labels": lambda: error_against_labels(by_class or tables),
    }
    if view not in views:
        raise InputError(f"There is no plot {view!r}. Choose from {', '.join(views)}.")
    hollow = "hollow: may be chance" if view == "differences" else ""
    return to_plotly(views[view](), hollow, "" if view == "labels" else table.protocol)


def styles(comparison: Comparison) -> list[Style]:
    """A method keeps its own colour, unless one before it in the list has that already."""
    count = len(comparison.entrants)
    names = [entrant.method.name for entrant in comparison.entrants]
    own = [colours.of_method(name) if name in METHODS else None for name in names]
    taken: list[str] = []
    for index, colour in enumerate(own):
        if colour is None or colour in taken:
            spare = (other for other in colours.CYCLE if other not in [*own, *taken])
            colour = next(spare, colour or colours.nth(index))
        taken.append(colour)
    size = 11 if count * len(comparison.datasets) <= 60 else 8
    return [
        Style(
            entrant.label,
            entrant.spelling,
            taken[index],
            SYMBOLS[index % len(SYMBOLS)],
            0.8 * ((index + 0.5) / count - 0.5),
            size,
        )
        for index, entrant in enumerate(comparison.entrants)
    ]


def errors(table: Tables) -> Figure:
    names = [dataset.name for dataset in table.comparison.datasets]
    traces, published = _by_dataset(table, "score", _score(table)), table.preset.published_errors
    if MEAN in published and len(names) == len(table.preset.datasets):
        for style, own in _by_entrant(table, table.means):
            x, hover = [len(names) + style.offset] * len(own), f"mean: {_score(table)}"
            traces.append(style.marks(x, own.score, hover, own.partial, showlegend=False))
        names.append(MEAN)
    known = [
        (column + style.offset, published[name][style.spelling])
        for column, name in enumerate(names)
        for style in styles(table.comparison)
        if style.spelling in published.get(name, ())
    ]
    if known:
        x, y = np.transpose(known)
        hover = "published: %{y:.2f} %<extra></extra>"
        traces.append(dots("published", x, y, colours.GREY, "x-thin", 9, hovertemplate=hover))
    if table.comparison.datasets[0].target.continuous:
        traces.append(_baselines(table, names))
    return Figure(
        "Error",
        traces,
        _layout(table, _columns(names), _error_axis(table, rangemode="tozero")),
        _key("large: the mean · small: one split", [table]),
        "Where the small points of two methods overlap, their order may be the luck of the splits.",
    )


def times(table: Tables) -> Figure:
    names = [dataset.name for dataset in table.comparison.datasets]
    return Figure(
        "Time",
        _by_dataset(table, "seconds", "%{y:.3g} s"),
        _layout(table, _columns(names), _time_axis(table.frame.seconds)),
        _key("large: the median · small: one split", [table]),
        "Every run starts from nothing: no method is handed a graph that another has built.",
    )


def error_against_time(table: Tables) -> Figure:
    traces = []
    for style, own in _by_entrant(table, table.means):
        mark = style.marks(own.seconds, own.score, _score(table) + " in %{x:.3g} s", own.partial)
        traces.append(mark | {"marker": mark["marker"] | {"size": 15}})
    return Figure(
        "Error against time",
        traces,
        _layout(table, _time_axis(table.means.seconds), _error_axis(table)),
        _key("means over the datasets", [table]),
        "Lower and further left is better.",
    )


def growth(table: Tables, growth: Growth) -> Figure:
    sizes, traces = {growth.name(size): size for size in growth.sizes}, []
    for style, own in _by_entrant(table, table.summary[table.summary.dataset.isin(sizes)]):
        x = [sizes[name] for name in own.dataset]
        traces.append(style.curve(x, own.seconds, "%{y:.3g} s at %{x}", own.partial))
    across = _counts_axis(f"{growth.along} {growth.symbol}", growth.sizes)
    return Figure(
        f"Time against {growth.symbol}, on {growth.dataset}",
        traces,
        _layout(table, across, _time_axis(table.summary.seconds)),
        _key("median over the splits", [table]),
        f"Both axes are logarithmic, so a line's slope is the power of {growth.symbol}.",
    )


def differences(table: Tables, baseline: str) -> Figure:
    comparison = table.comparison
    traces = [
        style.marks(
            style.at(own, comparison),
            own["mean"],
            "%{y:+.3g}, p = %{customdata[0]:.2g}, %{customdata[1]} splits",
            (own.low <= 0) & (own.high >= 0),
            customdata=own[["p", "splits"]].to_numpy(float).tolist(),
            error_y={"array": (own.high - own["mean"]).to_numpy(float), "color": style.colour},
        )
        for style, own in _by_entrant(table, against(table, baseline))
        if style.label != baseline
    ]
    zero = {"zerolinecolor": colours.GREY, "zerolinewidth": 2, "rangemode": "tozero"}
    unit = table.score_title if comparison.datasets[0].target.continuous else "points"
    columns = _columns([dataset.name for dataset in comparison.datasets])
    return Figure(
        f"Error minus that of {baseline}",
        traces,
        _layout(table, columns, axis(f"difference ({unit})", **zero)),
        "mean ± t · s · √(1/n + test rows/labelled rows), 95 %",
        f"Below zero is better than {baseline}. A hollow mark's interval includes zero, so that "
        "difference may be chance.",
    )


def error_against_labels(tables: Sequence[Tables], dataset: str | None = None) -> Figure:
    """A point for each table. Either all have labels per class, or all have a share."""
    first = tables[0]
    amounts = [table.splitter.per_class or 100 * table.splitter.share for table in tables]
    points = pd.concat(
        scores_of(table, dataset).assign(amount=amount)
        for table, amount in zip(tables, amounts, strict=True)
    ).sort_values("amount")
    if first.splitter.per_class:
        subject, hover = "labels per class", " with %{x} a class"
        across = _counts_axis(subject, sorted(amounts))
    else:
        subject, hover = "labelled share", " with %{x} % labelled"
        across = axis("labelled rows (%)", range=[0, 100])
    traces = []
    for style, own in _by_entrant(first, points):
        traces.append(style.curve(own.amount, own.score, _score(first) + hover, own.partial))
    return Figure(
        f"Error against {subject}",
        traces,
        _layout(first, across, _error_axis(first, rangemode="tozero")),
        _key("mean over the splits", tables),
        "Graph methods use the unlabelled rows too, which matters most when labels are few.",
    )


def _by_entrant(table: Tables, rows: pd.DataFrame) -> Iterator[tuple[Style, pd.DataFrame]]:
    """Each entrant's style, and its rows. Their `method` is a column or the index."""
    methods = rows.get("method", rows.index)
    for style in styles(table.comparison):
        yield style, rows[methods == style.label]


def _by_dataset(table: Tables, column: str, number: str) -> list[Trace]:
    """Each split as a small point, and the typical value as a large one."""
    comparison, small, large = table.comparison, [], []
    seeds = max(1, MOST_POINTS // (len(comparison.datasets) * len(comparison.entrants)))
    shown = table.frame[table.frame.seed < seeds].dropna(subset=column)
    for style, own in _by_entrant(table, shown):
        jitter = (own.seed.to_numpy() * 0.618 % 1 - 0.5) * 0.4 / len(comparison.entrants)
        points = style.marks(
            style.at(own, comparison) + jitter,
            own[column],
            f"seed %{{customdata}}: {number}",
            customdata=own.seed.to_numpy(),
            showlegend=False,
        )
        faint = {"color": style.colour, "size": style.size // 2, "opacity": 0.45}
        small.append(points | {"marker": faint})
    for style, own in _by_entrant(table, table.summary):
        large.append(style.marks(style.at(own, comparison), own[column], number, own.partial))
    return small + large


def _baselines(table: Tables, names: list[str]) -> Trace:
    """A level in each dataset's column. An RMSE says little without it."""
    levels = table.frame.groupby("dataset").baseline_error.mean().dropna()
    x = [names.index(name) + side for name in levels.index for side in (-0.45, 0.45, np.nan)]
    y = np.repeat(np.ones(len(levels)) if table.relative else levels.to_numpy(), 3)
    return line("predicting the mean", x, y, colours.GREY, "dash")


def _key(words: str, tables: Sequence[Tables]) -> str:
    return f"{words} · {PARTIAL}" if any(table.footnote for table in tables) else words


def _score(table: Tables) -> str:
    """A hover template."""
    target = table.comparison.datasets[0].target
    return f"%{{y:{target.digits}}}{target.unit}"


def _layout(table: Tables, across: dict[str, Any], up: dict[str, Any]) -> dict[str, Any]:
    legend = LARGE_TYPE["legend"] | {"tracegroupgap": 0}
    if len(table.comparison.entrants) > SHORT_LEGEND:
        legend |= {"orientation": "v", "x": 1, "xanchor": "left", "y": 1, "yanchor": "top"}
    return LARGE_TYPE | {"xaxis": across, "yaxis": up, "legend": legend}


def _error_axis(table: Tables, **more: Any) -> dict[str, Any]:
    return axis(f"test {table.score_title}", **more)


def _counts_axis(title: str, counts: Sequence[float]) -> dict[str, Any]:
    ends = np.log10([0.85 * counts[0], 1.2 * counts[-1]])
    return axis(title, type="log", tickvals=counts, range=ends)


def _time_axis(seconds: pd.Series) -> dict[str, Any]:
    digits = (1,) if seconds.max() > 300 * seconds.min() else (1, 2, 5)
    ticks = [digit * 10.0**power for power in range(-4, 5) for digit in digits]
    labels = [duration(tick) for tick in ticks]
    return axis("time of one split", type="log", tickvals=ticks, ticktext=labels)


def _columns(names: list[str]) -> dict[str, Any]:
    """An x axis with a column for each name, and a rule between columns."""
    places = np.arange(len(names))
    rules = {
        "tickvals": places[1:] - 0.5,
        "showgrid": True,
        "gridcolor": colours.faint(colours.GREY, 0.4),
    }
    return {
        "tickvals": places,
        "ticktext": [literal(name, 24) for name in names],
        "range": [-0.5, len(names) - 0.5],
        "showgrid": False,
        "zeroline": False,
        "minor": rules,
    }
