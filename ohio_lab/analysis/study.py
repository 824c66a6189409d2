"""A study's answer: one tidy table that can describe, draw and save itself."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import KW_ONLY, dataclass, replace
from typing import TYPE_CHECKING, Any, Self

from ohio_lab.base.errors import InputError, finite_number
from ohio_lab.base.text import choose
from ohio_lab.render.chart import FEWEST, Bars, Chart, HeatMap, Lines, TableChart
from ohio_lab.render.result import Column, Measurement, Result, in_words, table_of
from ohio_lab.render.showing import ChartedByMeasure
from ohio_lab.stats.intervals import Estimate, end_names
from ohio_lab.stats.tables import kept_rows, read_filters

if TYPE_CHECKING:
    import pandas as pd

MOST_ROWS_SHOWN = 30

Side = Mapping[str, object] | float
Describer = Callable[["Study", Column], Chart]  # of a study's chart of one measure


@dataclass(frozen=True)
class Layout:
    """How a study shows itself. `measure` is the column that its chart draws unless asked."""

    title: str
    columns: tuple[Column, ...]
    measure: Column
    chart: Describer
    explanation: str = ""


@dataclass(frozen=True, repr=False, eq=False)
class Study(ChartedByMeasure):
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
    lead: str = ""  # the answer in a sentence, which is of the whole table
    general_note: str = ""  # the note as it reads for several tables at once
    subject: str = ""  # who was playing, and for what, where the title must say so
    _filters: tuple[str, ...] = ()

    @property
    def opponents(self) -> str:
        """Whom the answer assumes in the other seats: the same as `field`."""
        return self.field

    @property
    def title(self) -> str:
        """What the study is of, and which of its rows have been kept."""
        title = f"{self._layout.title} {self.subject}".rstrip()
        return title + (f" ({'; '.join(self._filters)})" if self._filters else "")

    def where(self, **values: object) -> Self:
        """Keep the rows with these values, or lists of values: `study.where(cards=8)`."""
        labels = {column.name: column.label for column in self._layout.columns}
        filters = [
            f"{labels.get(key, key).lower()}: {' or '.join(map(in_words, wanted))}"
            for key, wanted in read_filters(values, self.table).items()
        ]
        table = kept_rows(self.table, values).reset_index(drop=True)
        if table.empty and not self.table.empty:
            raise InputError(f"{self.title} has no row with {'; '.join(filters)}.")
        return replace(self, table=table, lead="", _filters=(*self._filters, *filters))

    def _chart(self, measure: str | None = None) -> Chart:
        return self._layout.chart(self, self._measure(measure) if measure else self._layout.measure)

    def chart(
        self, kind: type[TableChart], key: Column, measure: Column,
        table: pd.DataFrame | None = None, **options: Any,
    ) -> Chart:  # fmt: skip
        """Describe a chart of the study, or of a `table` made from it, under its title and note."""
        table = self.table if table is None else table
        return kind(self.title, table, key, measure, note=f"{self.note}.", **options)

    def _measure(self, name: str) -> Column:
        measures = {c.name: c for c in self._layout.columns if c.style and c.name in self.table}
        return measures[choose("measure", name, measures)]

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
                str(Measurement(*estimate, column.style))
                for estimate, side in ((high, higher), (low, lower))
                if isinstance(side, Mapping)
            ]
            lines.append(f"  against {field} it {verdict}: {' and '.join(figures)}")
        return "\n".join([f"{claim}. {column.label}:", *lines])

    def _frame(self) -> pd.DataFrame:
        return self.table

    def _result(self, most: int = MOST_ROWS_SHOWN) -> Result:
        unshown = len(self.table) - most
        more = f"{unshown:,} more rows are in the whole table." if unshown > 0 else ""
        table = table_of(self.table.head(most), self._layout.columns)
        notes = [more, f"{self.note}. {self._layout.explanation}".strip()]
        return Result(self.title, self.lead, table=table, notes=notes)

    def _page(self) -> Result:
        return replace(self._result(len(self.table)), charts=[self._chart()])


def _estimate(table: pd.DataFrame, measure: str, side: Side) -> Estimate:
    if not isinstance(side, Mapping):
        return Estimate(*[finite_number("Each side that is not a dict", side)] * 3)
    rows = kept_rows(table, side)[[measure, *end_names(measure)]]
    if len(rows) > 1:
        raise InputError(f"{dict(side)} picks {len(rows)} rows at a table, and must pick one.")
    return Estimate(*rows.max())  # NaN, if there is no such row


def heat_chart(up: Column, across: Column) -> Describer:
    """Return the chart that colours a cell for each row."""
    return lambda study, measure: study.chart(HeatMap, across, measure, up=up, fewest=FEWEST)


def chart_by(key: Column, group: Column | None = None) -> Describer:
    """Return the chart that has lines if a column holds numbers, and otherwise bars."""

    def describe(study: Study, measure: Column) -> Chart:
        kind = Lines if study.table[key.name].dtype.kind in "iuf" else Bars
        return study.chart(kind, key, measure, group=group)

    return describe
