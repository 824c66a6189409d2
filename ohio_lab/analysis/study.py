"""A study's answer: one tidy table that can describe, draw and save itself."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from html import escape
from pathlib import Path
from typing import Any, Self

import pandas as pd
from matplotlib.axes import Axes

from ohio_lab.base.errors import InputError
from ohio_lab.base.files import PathSource, replacing, writing
from ohio_lab.base.text import choose
from ohio_lab.stats.charts import (
    FEWEST,
    bars_across,
    focused,
    framed,
    heat_map,
    lines,
    save_chart,
    say_if_empty,
)
from ohio_lab.stats.display import Column, Summarised, Summary, table_summary

MOST_ROWS_SHOWN = 30
CHART_SUFFIXES = (".png", ".svg", ".pdf")


@dataclass(frozen=True)
class Layout:
    title: str
    columns: tuple[Column, ...]
    chart: Callable[..., Axes]  # from a `Study`, an optional Axes and any options
    explanation: str = ""


@dataclass(frozen=True, repr=False, eq=False)
class Study(Summarised):
    """`table` has `n` and 95% intervals. `note` says which rules, bots and seed it comes from."""

    table: pd.DataFrame
    note: str
    seed: int
    _layout: Layout

    def where(self, **values: Any) -> Self:
        """Keep the rows with these values, or lists of values: `study.where(cards=8)`."""
        table = self.table
        for word, value in values.items():
            wanted = list(value) if pd.api.types.is_list_like(value) else [value]
            table = table[table[choose("column", word, table.columns)].isin(wanted)]
        return replace(self, table=table.reset_index(drop=True))

    def plot(self, ax: Axes | None = None, *, measure: str | None = None) -> Axes:
        """Draw the study's chart. `measure` picks another of the table's measures."""
        measures = {c.name: c for c in self._layout.columns if c.style and c.name in self.table}
        chosen = measures[choose("measure", measure, measures)] if measure else None
        return self._layout.chart(self, ax, chosen)

    def save(self, path: PathSource) -> Path:
        """Write the table (`.csv`), a page (`.html`) or the chart (`.png`, `.svg` or `.pdf`)."""
        target = checked_target(path)
        if target.suffix.lower() in CHART_SUFFIXES:
            save_chart(self.plot, target)
            return target
        text = as_csv(self.table) if target.suffix.lower() == ".csv" else self._page()
        with writing(target), replacing(target) as unfinished:
            unfinished.write_text(text, encoding="utf-8")
        return target

    def _page(self) -> str:
        head = f'<!doctype html><meta charset="utf-8"><title>{escape(self._layout.title)}</title>'
        style = "<style>body { font-family: sans-serif } td, th { padding: .2em 1em }</style>"
        return head + style + self._summary(len(self.table)).as_html()

    def _summary(self, most: int = MOST_ROWS_SHOWN) -> Summary:
        layout, unshown = self._layout, len(self.table) - most
        more = f"{unshown:,} more rows are in the whole table. " * (unshown > 0)
        return table_summary(
            layout.title,
            self.table.head(most),
            layout.columns,
            f"{more}{self.note}. In brackets, 95% intervals. {layout.explanation}".strip(),
        )


def checked_target(path: PathSource) -> Path:
    target = Path(path).expanduser()
    if target.suffix.lower() not in (".csv", ".html", *CHART_SUFFIXES):
        raise InputError(f"The file must end in .csv, .html, .png, .svg or .pdf, unlike {path}.")
    if not target.parent.is_dir():
        raise InputError(f"Cannot write to {path}: there is no folder {target.parent}.")
    return target


def as_csv(table: pd.DataFrame) -> str:
    def as_text(cell: Any) -> Any:
        is_formula = isinstance(cell, str) and cell.startswith(tuple("=+-@\t\r"))
        return f"'{cell}" if is_formula else cell  # or a spreadsheet would run it

    safe = table.map(as_text).rename(columns=as_text)
    return str(safe.to_csv(index=False, float_format="%.6g", lineterminator="\n"))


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
