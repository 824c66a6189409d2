"""A study's answer: one tidy table that can describe, draw and save itself."""

from collections.abc import Callable
from dataclasses import KW_ONLY, dataclass, replace
from html import escape
from pathlib import Path
from typing import Any, Self

import pandas as pd
from matplotlib.axes import Axes

from ohio_lab.base.errors import InputError
from ohio_lab.base.files import PathSource, replacing, user_path, writing
from ohio_lab.base.text import choose
from ohio_lab.stats import charts
from ohio_lab.stats.display import Column, Summarised, Summary, table_summary
from ohio_lab.stats.tables import kept_rows

MOST_ROWS_SHOWN = 30
CHART_SUFFIXES = (".png", ".svg", ".pdf")


@dataclass(frozen=True)
class Layout:
    """How a study shows itself. `measure` is the column that its chart draws unless asked."""

    title: str
    columns: tuple[Column, ...]
    measure: Column
    chart: Callable[..., Axes]  # from a `Study`, an optional Axes and an optional measure
    explanation: str = ""


@dataclass(frozen=True, repr=False, eq=False)
class Study(Summarised):
    """`table` has `n` and 95% intervals. `note` says which rules, bots and seed it comes from.

    `field` names the bots in the other seats, and `partial` says whether play was cut short.
    """

    table: pd.DataFrame
    note: str
    seed: int
    _layout: Layout
    _: KW_ONLY
    field: str = "expert"
    partial: bool = False

    def where(self, **values: Any) -> Self:
        """Keep the rows with these values, or lists of values: `study.where(cards=8)`."""
        return replace(self, table=kept_rows(self.table, values).reset_index(drop=True))

    def plot(self, ax: Axes | None = None, *, measure: str | None = None) -> Axes:
        """Draw the study's chart. `measure` picks another of the table's measures."""
        measures = {c.name: c for c in self._layout.columns if c.style and c.name in self.table}
        chosen = measures[choose("measure", measure, measures)] if measure else None
        return self._layout.chart(self, ax, chosen)

    def save(self, path: PathSource) -> Path:
        """Write the table (`.csv`), a page (`.html`) or the chart (`.png`, `.svg` or `.pdf`)."""
        target = checked_target(path)
        if target.suffix.lower() in CHART_SUFFIXES:
            charts.save_chart(self.plot, target)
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
        more = f"{unshown:,} more rows are in the whole table. " if unshown > 0 else ""
        return table_summary(
            layout.title,
            self.table.head(most),
            layout.columns,
            f"{more}{self.note}. In brackets, 95% intervals. {layout.explanation}".strip(),
        )


def checked_target(path: PathSource) -> Path:
    """Return the file that a study is to be saved in, or refuse one that it cannot be."""
    target = user_path(path)
    if target.suffix.lower() not in (".csv", ".html", *CHART_SUFFIXES):
        raise InputError(f"The file must end in .csv, .html, .png, .svg or .pdf, unlike {path}.")
    if not target.parent.is_dir():
        raise InputError(f"Cannot write to {path}: there is no folder {target.parent}.")
    return target


def as_csv(table: pd.DataFrame) -> str:
    """Write a table as CSV, in which a user's text stays text."""

    def as_text(cell: Any) -> Any:
        is_formula = isinstance(cell, str) and cell.startswith(tuple("=+-@\t\r"))
        return f"'{cell}" if is_formula else cell  # or a spreadsheet would run it

    safe = table.map(as_text).rename(columns=as_text)
    return str(safe.to_csv(index=False, float_format="%.6g", lineterminator="\n"))


Chart = Callable[[Study, Axes | None, Column | None], Axes]


def _percent(share: float, _: float) -> str:
    return f"{100 * share:.4g}%"


def heat_chart(up: Column, across: Column) -> Chart:
    """Return the chart that colours a cell for each row."""

    def draw(study: Study, ax: Axes | None, measure: Column | None) -> Axes:
        measure, note = measure or study._layout.measure, f"{study.note}. {charts.CELLS}."
        ax = charts.framed(
            ax, study._layout.title, across.label, up.label, f"{note} {charts.RARE}."
        )
        table = charts.drawable(charts.focused(study.table, measure.name))
        keys, digits = [up.name, across.name], int(measure.style == ".2f")
        return charts.heat_map(ax, table, keys, measure.name, measure.label, digits)

    return draw


def draw_bars(
    study: Study, ax: Axes | None, measure: Column | None, names: Column, group: str | None = None
) -> Axes:
    """Draw a bar for each row."""
    measure, note = measure or study._layout.measure, f"{study.note}. {charts.BARS}."
    ax = charts.framed(
        ax, study._layout.title, measure.label, names.label, note, study.table[names.name]
    )
    if charts.say_if_empty(ax, study.table):
        return ax
    if measure.style.endswith("%"):
        ax.xaxis.set_major_formatter(_percent)
    table = charts.focused(study.table, measure.name)
    return charts.bars_across(ax, table, names.name, measure.name, group)


def draw_lines(
    study: Study, ax: Axes | None, measure: Column | None, across: Column, group: str | None = None
) -> Axes:
    """Draw a measure against a column of numbers, with a line for each `group`."""
    measure, note = measure or study._layout.measure, f"{study.note}. {charts.BARS}."
    ax = charts.framed(ax, study._layout.title, across.label, measure.label, note)
    if measure.style.endswith("%"):
        ax.yaxis.set_major_formatter(_percent)
    table = charts.focused(study.table, measure.name)
    return charts.lines(ax, table, across.name, measure.name, group)


def chart_by(key: Column, group: str | None = None) -> Chart:
    """Return the chart that draws lines if a column holds numbers, and otherwise bars."""

    def draw(study: Study, ax: Axes | None, measure: Column | None) -> Axes:
        is_number = pd.api.types.is_numeric_dtype(study.table[key.name])
        return (draw_lines if is_number else draw_bars)(study, ax, measure, key, group)

    return draw
