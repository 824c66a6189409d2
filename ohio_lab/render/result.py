"""A result as data: its words, its table of figures and its charts. Nothing here is laid out."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, replace
from numbers import Integral
from typing import NamedTuple

from ohio_lab.render.chart import Chart
from ohio_lab.render.columns import Column as Column
from ohio_lab.render.columns import Columns, interval_names
from ohio_lab.stats.intervals import FEWEST_GAMES

POINTS = Column("mean_score", "Points a game", ".1f")
WINS = Column("win_rate", "Games won", ".1%")
MADE = Column("exact_rate", "Bids made", ".1%")
BOT, CASES = Column("bot", "Bot"), Column("n", "Cases")
BOT_RESULTS = (BOT, POINTS, WINS, MADE)

BRACKETS = "In brackets, where the true figure very likely lies (95%)."
NO_BRACKETS = (
    f"An average of under {FEWEST_GAMES} cases, or of cases all alike, is too unsure for brackets."
)


class Measurement(NamedTuple):
    """A figure and its interval. `style` is a format, such as `+.1%`, with the most decimals."""

    value: float
    low: float = math.nan
    high: float = math.nan
    style: str = ".1f"
    usual_width: float = 0  # of the intervals beside it, so that a column has the same decimals

    def _written(self, number: float) -> str:
        """Keep a decimal only if the interval reaches under 20 of its steps either way."""
        sign, _, rest = self.style.partition(".")
        decimals, scale = int(rest[:-1]), 100 if rest[-1] == "%" else 1
        # Rounding must not turn a few into none, most into all, or a clear gain into a doubtful.
        gaps = [self.value, *([1 - self.value] if scale > 1 else [])]
        gaps += [self.low, self.high] if "+" in sign else []
        nearest = scale * min((abs(gap) for gap in gaps if gap), default=math.inf)
        reach = scale * max(self.high - self.low, self.usual_width) / 2
        while decimals and reach >= 20 / 10**decimals and nearest > 5 / 10**decimals:
            decimals -= 1
        return f"{number:{sign}z.{decimals}{rest[-1]}}"

    @property
    def figure(self) -> str:
        return "unknown" if math.isnan(self.value) else self._written(self.value)

    @property
    def interval(self) -> str:
        """`(11.0 to 13.6)`, or nothing if there is none, or it is too narrow to show."""
        low, high = (self._written(end).rstrip("%") for end in (self.low, self.high))
        return f"({low} to {high})" if self.low < self.high and low != high else ""

    def __str__(self) -> str:
        return f"{self.figure} {self.interval}".rstrip()


TableEntry = str | float | Measurement  # of a table


class ResultTable(NamedTuple):
    """A table as people see it. Without `headings`, it is a list of names and their values."""

    headings: Sequence[str]
    rows: Sequence[Sequence[TableEntry]]
    best_row: int | None = None
    meanings: Sequence[str] = ()  # of those headings that need saying

    def is_numeric(self, column: int) -> bool:
        return column > 0 and not all(isinstance(row[column], str) for row in self.rows)

    def key(self) -> list[str]:
        """Say how to read the table."""
        figures = [cell for row in self.rows for cell in row if isinstance(cell, Measurement)]
        has_brackets = any(figure.interval for figure in figures)
        lacks_some = any(math.isnan(f.low) and not math.isnan(f.value) for f in figures)
        return [*self.meanings, *[BRACKETS] * has_brackets, *[NO_BRACKETS] * lacks_some]


class CardShares(NamedTuple):
    """A row of cards, each with a share: `label` is a word for it, and `caption` a sentence."""

    shares: Mapping[int, float]
    label: str
    caption: str


@dataclass(frozen=True)
class Result:
    """What any answer is made of, in the order shown. A page of several parts has `sections`."""

    heading: str
    lead: str = ""  # the answer, in a sentence
    _: KW_ONLY
    cards: CardShares | None = None
    paragraphs: Sequence[str] = ()
    bullets: Sequence[str] = ()
    charts: Sequence[Chart] = ()  # a terminal leaves them out
    table: ResultTable | None = None
    notes: Sequence[str] = ()
    sections: Sequence["Result"] = ()

    def parts(self) -> Iterator["Result"]:
        """Yield this, and then every section within it."""
        yield self
        for section in self.sections:
            yield from section.parts()

    def finished(self, said: set[str] | None = None) -> "Result":
        """Drop the sections that hold nothing, and explain each thing under its first table."""
        said = set() if said is None else said
        table = self.table if self.table and self.table.rows else None
        key = [line for line in table.key() if line not in said] if table else []
        said.update(key)
        sections = [section.finished(said) for section in self.sections]
        return replace(
            self,
            table=table,
            notes=[note for note in (*self.notes, " ".join(key)) if note],
            sections=[section for section in sections if section._has_content],
        )

    @property
    def _has_content(self) -> bool:
        words = self.lead, self.paragraphs, self.bullets
        return any([*words, self.cards, self.charts, self.table, self.sections])


def table_of(data: Columns, columns: Sequence[Column], best_row: int | None = None) -> ResultTable:
    """Show those of `columns` that the data has: not every game has bids."""

    def entries(column: Column) -> list[TableEntry]:
        if not column.style:
            return list(data[column.name])
        names = (column.name, *(interval_names(data, column) or [column.name] * 2))
        figures = list(zip(*(data[name] for name in names), strict=True))
        widths = sorted(high - low for _, low, high in figures if low < high) or [0]
        usual = widths[len(widths) // 2]
        return [Measurement(x, low, high, column.style, usual) for x, low, high in figures]

    shown = [column for column in columns if column.name in data]
    rows = [list(row) for row in zip(*map(entries, shown), strict=True)]
    meanings = [column.meaning for column in shown if column.meaning]
    return ResultTable([column.label for column in shown], rows, best_row, meanings)


def in_words(entry: TableEntry) -> str:
    if isinstance(entry, bool):
        return "yes" if entry else "no"
    return f"{entry:,}" if isinstance(entry, Integral) else str(entry)


def with_interval(value: float, low: float, high: float, style: str = ".1f") -> str:
    """Write `12.3 (11.0 to 13.6)` for a sentence. A table holds the `Measurement` itself."""
    return str(Measurement(value, low, high, style))


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def told_apart(names: Sequence[str], places: Sequence[str]) -> list[str]:
    """Add its place to each name that comes more than once: `expert, seat 1`."""
    pairs = zip(names, places, strict=True)
    return [f"{name}, {place}" if names.count(name) > 1 else name for name, place in pairs]
