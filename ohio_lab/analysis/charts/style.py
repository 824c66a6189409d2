"""The one look of every chart. No global matplotlib setting is changed."""

from collections.abc import Callable, Sequence
from itertools import cycle
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator, PercentFormatter

from ohio_lab.analysis.intervals import end_names
from ohio_lab.core.errors import InputError
from ohio_lab.core.files import writing

# The Okabe-Ito colours, which stay apart under colour blindness. Markers differ too.
COLOURS = ("#0072B2", "#E69F00", "#009E73", "#CC79A7", "#D55E00", "#56B4E9", "#000000")
MARKERS = "os^Dv<>"
INK, FAINT, MUTED = "#222222", "#E4E4E4", "#A9B8C4"
FIGURE: dict[str, Any] = {"figsize": (7.4, 4.2), "layout": "constrained", "facecolor": "white"}
FEWEST = 30  # a figure from fewer cases than this is not drawn


def literal(text: object) -> str:
    """Keep matplotlib from reading a user's text as mathematics."""
    return str(text).replace("$", r"\$")


def framed(ax: Axes | None, title: str, x_label: str, y_label: str, note: str = "") -> Axes:
    """Label and style `ax`, or a new Axes. The note goes under the title."""
    if ax is None:
        from matplotlib import pyplot

        ax = pyplot.subplots(**FIGURE)[1]
    ax.set_title(literal(title), loc="left", fontsize=12, weight="bold", pad=20 if note else 8)
    ax.annotate(
        literal(note), (0, 1), (0, 6), "axes fraction", "offset points", size=8.5, color="#555555"
    )
    ax.set(xlabel=literal(x_label), ylabel=literal(y_label), axisbelow=True)
    ax.spines[["top", "right"]].set_visible(False)
    ax.spines[["left", "bottom"]].set_color("#999999")
    ax.tick_params(length=0, pad=5)
    ax.grid(axis="y", color=FAINT)
    return ax


def as_percent(ax: Axes) -> Axes:
    ax.yaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    ax.set_ylim(0, 1.02)
    return ax


def say_if_empty(ax: Axes, table: pd.DataFrame) -> bool:
    if table.empty:
        ax.text(0.5, 0.5, "Too few cases to draw", transform=ax.transAxes, ha="center")
        ax.set(xticks=[], yticks=[])
    return bool(table.empty)


def legend(ax: Axes, handles: Sequence[Any], names: Sequence[object]) -> None:
    labels = [literal(name) for name in names]
    ax.legend(handles, labels, frameon=False, loc="upper left", bbox_to_anchor=(1, 1))


def focused(table: pd.DataFrame, column: str) -> pd.DataFrame:
    """Copy one measure's interval to `low` and `high`, where the charts look for it."""
    low, high = end_names(column)
    return table.assign(low=table[low], high=table[high])


def errors(table: pd.DataFrame, value: str, low: str = "low", high: str = "high") -> np.ndarray:
    return np.abs([table[value] - table[low], table[high] - table[value]])


def lines(ax: Axes, table: pd.DataFrame, x: str, y: str, group: str | None = None) -> Axes:
    """Draw `y` against `x`, with `low` to `high` as a band and bars, for each `group`."""
    if say_if_empty(ax, table):
        return ax
    groups = dict(list(table.groupby(group, sort=False))) if group else {"": table}
    handles = []
    for rows, colour, marker in zip(groups.values(), cycle(COLOURS), cycle(MARKERS), strict=False):
        ax.fill_between(rows[x], rows.low, rows.high, color=colour, alpha=0.15, linewidth=0)
        ax.errorbar(rows[x], rows[y], errors(rows, y), fmt="none", color=colour, linewidth=1)
        handles += ax.plot(rows[x], rows[y], color=colour, marker=marker, markersize=5)
    if pd.api.types.is_integer_dtype(table[x]):
        if table[x].nunique() <= 18:
            ax.set_xticks(sorted(table[x].unique()))
        else:
            ax.xaxis.set_major_locator(MaxNLocator(integer=True))
    if group:
        legend(ax, handles, list(groups))
    return ax


def save_chart(draw: Callable[[Axes], Any], path: Path) -> None:
    """Draw to a file, without opening a window."""
    if path.suffix.lower() not in (".png", ".svg", ".pdf"):
        raise InputError(f"A chart's file must end in .png, .svg or .pdf, unlike {path}.")
    figure = Figure(**FIGURE)
    draw(figure.add_subplot())
    with writing(path):
        figure.savefig(path, dpi=130)
