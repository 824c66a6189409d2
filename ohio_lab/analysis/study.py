"""A study's answer: one tidy table that can describe, draw and save itself."""

from collections.abc import Callable, Mapping
from dataclasses import KW_ONLY, dataclass, replace
from typing import Any, Self

import pandas as pd
from matplotlib.axes import Axes

from ohio_lab.base.errors import InputError, finite_number
from ohio_lab.base.text import choose
from ohio_lab.render import charts
from ohio_lab.render.page import page_html, summary_html
from ohio_lab.render.result import Column, Summarised, Summary, table_summary, with_interval
from ohio_lab.stats.intervals import Estimate, end_names
from ohio_lab.stats.tables import kept_rows

MOST_ROWS_SHOWN = 30
OLDER_NAMES = {"made_rate": "exact_rate"}

Side = Mapping[str, Any] | float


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

    @property
    def opponents(self) -> str:
        """Whom the answer assumes in the other seats: the same as `field`."""
        return self.field

    def where(self, **values: Any) -> Self:
        """Keep the rows with these values, or lists of values: `study.where(cards=8)`."""
        return replace(self, table=kept_rows(self.table, values).reset_index(drop=True))

    def plot(self, ax: Axes | None = None, *, measure: str | None = None) -> Axes:
        """Draw the study's chart. `measure` picks another of the table's measures."""
        return self._layout.chart(self, ax, self._measure(measure) if measure else None)

    def _measure(self, name: str) -> Column:
        measures = {c.name: c for c in self._layout.columns if c.style and c.name in self.table}
        return measures[choose("measure", OLDER_NAMES.get(name, name), measures)]

    def check(self, claim: str, measure: str, higher: Side, lower: Side = 0) -> str:
        """Say at which tables a `claim` holds: that `measure` is greater in `higher` than `lower`.

        Each is a number, or picks one row for each table as `where` does. A claim holds or fails
        only where the two 95% intervals do not overlap.

        >>> print(ol.reference("trumps").check("Trumps take tricks", "mean_tricks",
        ...     {"cards": 8, "trumps": 4}, {"cards": 8, "trumps": 0}))
        Trumps take tricks. Tricks taken:
          against expert it holds: ...
        """
        column, lines = self._measure(measure), []
        table = self.table if "field" in self.table else self.table.assign(field=self.field)
        for field, rows in table.groupby("field", sort=False):
            high, low = (_estimate(rows, column.name, side) for side in (higher, lower))
            verdict = (
                "holds" if high.low > low.high else "FAILS" if high.high < low.low else "is unclear"
            )
            figures = [
                with_interval(*estimate, column.style)
                for estimate, side in ((high, higher), (low, lower))
                if isinstance(side, Mapping)
            ]
            lines.append(f"  against {field} it {verdict}: {' and '.join(figures)}")
        return "\n".join([f"{claim}. {column.label}:", *lines])

    def _page(self) -> str:
        return page_html(
            self._layout.title, summary_html(self._summary(len(self.table)), self.plot)
        )

    def _summary(self, most: int = MOST_ROWS_SHOWN) -> Summary:
        layout, unshown = self._layout, len(self.table) - most
        more = f"{unshown:,} more rows are in the whole table. " if unshown > 0 else ""
        return table_summary(
            layout.title,
            self.table.head(most),
            layout.columns,
            f"{more}{self.note}. In brackets, 95% intervals. {layout.explanation}".strip(),
        )


def _estimate(table: pd.DataFrame, measure: str, side: Side) -> Estimate:
    if not isinstance(side, Mapping):
        return Estimate(*[finite_number("Each side that is not a dict", side)] * 3)
    rows = kept_rows(table, side)[[measure, *end_names(measure)]]
    if len(rows) > 1:
        raise InputError(f"{dict(side)} picks {len(rows)} rows at a table, and must pick one.")
    return Estimate(*rows.max())  # NaN, if there is no such row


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
