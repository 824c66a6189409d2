"""The kinds of chart that studies share. Each draws whichever measure it is asked for."""

from collections.abc import Callable

import pandas as pd
from matplotlib.axes import Axes

from ohio_lab.analysis.charts.choices import bars_across
from ohio_lab.analysis.charts.heat import heat_map
from ohio_lab.analysis.charts.style import FEWEST, focused, framed, lines, say_if_empty
from ohio_lab.analysis.display import Column
from ohio_lab.studies.result import Study

Chart = Callable[[Study, Axes | None, Column | None], Axes]


def _percent(share: float, _: float) -> str:
    return f"{100 * share:.4g}%"


def _frame(study: Study, ax: Axes | None, x_label: str, y_label: str, more: str) -> Axes:
    return framed(ax, study._layout.title, x_label, y_label, f"{study.note}; {more}")


def heat_chart(up: Column, across: Column, usual: Column) -> Chart:
    def draw(study: Study, ax: Axes | None, measure: Column | None) -> Axes:
        measure = measure or usual
        ax = _frame(study, ax, across.label, up.label, f"± is 95%; blank under {FEWEST}")
        table = focused(study.table[study.table.n >= FEWEST], measure.name)
        digits = int(measure.style == ".2f")
        return heat_map(ax, table, [up.name, across.name], measure.name, measure.label, digits)

    return draw


def draw_bars(
    study: Study, ax: Axes | None, measure: Column, table: pd.DataFrame, names: Column
) -> Axes:
    ax = _frame(study, ax, measure.label, names.label, "95% intervals")
    if say_if_empty(ax, table):
        return ax
    if measure.style.endswith("%"):
        ax.xaxis.set_major_formatter(_percent)
    return bars_across(ax, table[names.name], focused(table, measure.name), measure.name)


def bar_chart(names: Column, usual: Column) -> Chart:
    return lambda study, ax, measure: draw_bars(study, ax, measure or usual, study.table, names)


def draw_lines(
    study: Study,
    ax: Axes | None,
    measure: Column,
    table: pd.DataFrame,
    across: Column,
    group: str | None = None,
) -> Axes:
    ax = _frame(study, ax, across.label, measure.label, "95% intervals")
    if measure.style.endswith("%"):
        ax.yaxis.set_major_formatter(_percent)
    return lines(ax, focused(table, measure.name), across.name, measure.name, group)
