"""The one look of every chart. No global matplotlib setting is changed."""

from collections.abc import Callable, Sequence
from itertools import cycle
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.colors import CenteredNorm, Normalize
from matplotlib.figure import Figure
from matplotlib.ticker import EngFormatter, MaxNLocator, PercentFormatter

from ohio_lab.base.errors import InputError
from ohio_lab.base.files import writing
from ohio_lab.stats.intervals import end_names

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


RATES: dict[str, Any] = {"cmap": "viridis", "vmin": 0, "vmax": 1}


def heat_map(
    ax: Axes, table: pd.DataFrame, keys: list[str], value: str, label: str, digits: int = 0
) -> Axes:
    """Colour a cell for each row, with `keys` up and across. `±` shows where it would not be 0.

    A rate is written as a percentage. A measure of both signs is red below zero and blue above.
    """
    if say_if_empty(ax, table):
        return ax
    cells, is_rate = table.set_index(keys), value.endswith("rate")
    grid, scale = cells[value].unstack().astype(float), 100 if is_rate else 1
    if is_rate:
        shades = RATES
    elif cells[value].min() < 0:
        shades = {"cmap": "RdBu", "norm": CenteredNorm()}
    else:
        shades = {"cmap": "viridis", "norm": Normalize(vmin=0)}
    image = ax.imshow(grid, origin="lower", aspect="auto", **shades)
    gap = "\n" if len(grid) <= 8 else ""  # where there is room for two lines
    for (row, column), cell in cells.iterrows():
        margin = scale * (cell.get("high", 0) - cell.get("low", 0)) / 2
        words = f"{scale * cell[value]:z.{digits}f}".replace("-", "−")
        words += f"{gap}±{margin:.{digits}f}" if margin > 0.5 / 10**digits else ""
        red, green, blue, _ = image.cmap(image.norm(cell[value]))
        ink = "white" if 0.3 * red + 0.59 * green + 0.11 * blue < 0.5 else "black"
        place = grid.columns.get_loc(column), grid.index.get_loc(row)
        ax.text(*place, words, ha="center", va="center", size=7.5, color=ink)
    ax.set_xticks(range(grid.shape[1]), map(literal, grid.columns))
    ax.set_yticks(range(grid.shape[0]), map(literal, grid.index))
    ax.grid(False)
    ax.spines[:].set_visible(False)
    if label:
        style = PercentFormatter(1) if is_rate else None
        bar = ax.figure.colorbar(image, ax=ax, label=label, format=style, pad=0.02)
        bar.ax.spines[:].set_visible(False)
    return ax


def advice_chart(
    table: pd.DataFrame,
    labels: Sequence[str],
    best: int | str,
    situation: str,
    aim: str,
    ax: Axes | None,
) -> Axes:
    kind = "Bid" if isinstance(best, int) else "Card"
    title = f"What each {kind.lower()} is worth"
    x_label = f"{kind}, and the chance of {aim} (bars are 95% intervals)"
    ax = framed(ax, title, x_label, "Expected points", situation)
    ax.bar(
        range(len(table)),
        table.expected_score,
        yerr=errors(table, "expected_score", "score_low", "score_high"),
        color=[COLOURS[0] if is_best else MUTED for is_best in table.best],
        ecolor=INK,
        width=0.7,
    )
    ticks = [f"{label}\n{chance:.0%}" for label, chance in zip(labels, table.chance, strict=True)]
    ax.set_xticks(range(len(table)), ticks)
    return ax


def bars_across(ax: Axes, names: Sequence[object], table: pd.DataFrame, value: str) -> Axes:
    """Draw one bar a row, from the top down, with `low` to `high` across its end."""
    places = range(len(table))
    ax.barh(
        places, table[value], xerr=errors(table, value), color=COLOURS[5], ecolor=INK, height=0.65
    )
    ax.set_yticks(places, map(literal, names))
    ax.invert_yaxis()
    ax.grid(False)
    ax.grid(axis="x", color=FAINT)
    return ax


def learning_chart(curve: pd.DataFrame, ax: Axes | None) -> Axes:
    note = f"Against {curve.field[0]}, on the same {curve.n[0]:,} games; bars are 95% intervals"
    ax = framed(ax, "Learning curve", "Deals learned from", "Points a game", note)
    table = focused(curve, "mean_score").assign(deals=curve.deals * 1.0)
    ax.xaxis.set_major_formatter(EngFormatter(sep=""))
    return lines(ax, table, "deals", "mean_score")
