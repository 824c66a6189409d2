"""Charts that set options side by side: moves, bots, settings and checkpoints."""

from collections.abc import Sequence

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.ticker import EngFormatter

from ohio_lab.analysis.charts.style import (
    COLOURS,
    FAINT,
    INK,
    MUTED,
    errors,
    focused,
    framed,
    lines,
    literal,
)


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
