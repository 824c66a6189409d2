"""Results as a heading, a table and a note: the same words for a terminal and a notebook."""

import math
from collections.abc import Sequence
from html import escape
from pathlib import Path
from typing import Any, NamedTuple

from ohio_lab.base.files import PathSource
from ohio_lab.stats.intervals import FEWEST_GAMES, end_names


class Column(NamedTuple):
    """A column of a table as people see it. One with a `style` is a measure, with an interval."""

    name: str
    label: str
    style: str = ""


POINTS = Column("mean_score", "Points a game", ".1f")
WINS = Column("win_rate", "Games won", ".1%")
MADE = Column("exact_rate", "Bids made", ".1%")
BOT, CASES = Column("bot", "Bot"), Column("n", "Cases")
BOT_RESULTS = (BOT, POINTS, WINS, MADE)


class Summary(NamedTuple):
    heading: str
    columns: list[str]
    rows: list[list[str]]
    note: str = ""
    marked_row: int | None = None

    def as_text(self) -> str:
        from rich.cells import cell_len

        lines = [self.columns, *self.rows]
        widths = [max(map(cell_len, column)) for column in zip(*lines, strict=True)]

        def laid_out(line: list[str]) -> str:
            gaps = [
                " " * (width - cell_len(cell)) for cell, width in zip(line, widths, strict=True)
            ]
            return "   ".join([line[0] + gaps[0], *map(str.__add__, gaps[1:], line[1:])])

        table = [
            laid_out(line) + ("  ← best" if number == self.marked_row else "")
            for number, line in enumerate(lines, -1)
        ]
        return "\n\n".join(filter(None, [self.heading, "\n".join(table), self.note]))

    def as_html(self) -> str:
        def row(tag: str, cells: list[str], style: str = "") -> str:
            first, *rest = map(escape, cells)
            others = "".join(f'<{tag} style="text-align:right">{cell}</{tag}>' for cell in rest)
            return f'<tr{style}><{tag} style="text-align:left">{first}</{tag}>{others}</tr>'

        body = "".join(
            row("td", cells, ' style="font-weight:bold"' if number == self.marked_row else "")
            for number, cells in enumerate(self.rows)
        )
        # The classes stop a notebook from reading `$x$` in a name as mathematics.
        return (
            f'<div class="tex2jax_ignore mathjax_ignore"><p><b>{escape(self.heading)}</b></p>'
            f'<table style="margin-left:0"><thead>{row("th", self.columns)}</thead>'
            f"<tbody>{body}</tbody></table><p><small>{escape(self.note)}</small></p></div>"
        )


class Summarised:
    """A result, which shows itself as its `Summary` and can be saved.

    One that has no `table` and `plot` says what stands in for them.
    """

    def _summary(self) -> Summary:
        raise NotImplementedError

    def _frame(self) -> Any:
        return self.table  # type: ignore[attr-defined]

    def _draw(self, ax: Any) -> Any:
        return self.plot(ax)  # type: ignore[attr-defined]

    def _page(self) -> str:
        from ohio_lab.render.page import page_html, summary_html

        summary = self._summary()
        return page_html(summary.heading, summary_html(summary, self._draw))

    def save(self, path: PathSource) -> Path:
        """Write a page (`.html`), the table (`.csv`) or the chart (`.png`, `.svg` or `.pdf`).

        The page is one file, which needs no Python or network and fits a phone.
        """
        from ohio_lab.render import charts, page

        target = page.checked_target(path)
        if target.suffix.lower() in charts.CHART_SUFFIXES:
            charts.save_chart(self._draw, target)
            return target
        is_table = target.suffix.lower() == ".csv"
        return page.write_text(target, page.as_csv(self._frame()) if is_table else self._page())

    def __repr__(self) -> str:
        return self._summary().as_text()

    def _repr_html_(self) -> str:
        return self._summary().as_html()


def with_interval(value: float, low: float, high: float, style: str = ".1f") -> str:
    """Write `12.3 (11.0 to 13.6)`, or the value alone if it is certain or has no interval."""
    style = style.replace(".", "z.")  # so that nothing is written as -0.0
    if math.isnan(low) or low == high:
        return "unknown" if math.isnan(value) else f"{value:{style}}"
    ends = (f"{end:{style}}".rstrip("%") for end in (low, high))
    return "{} ({} to {})".format(f"{value:{style}}", *ends)


def _rows_of(table: Any, columns: Sequence[Column]) -> list[list[str]]:
    """Put a DataFrame, or a dict of columns, into words."""

    def cells(column: Column) -> list[str]:
        if not column.style:
            return [f"{v:,}" if column.name == "n" else str(v) for v in table[column.name]]
        values = zip(*(table[name] for name in (column.name, *end_names(column.name))), strict=True)
        return [with_interval(value, low, high, column.style) for value, low, high in values]

    return [list(row) for row in zip(*map(cells, columns), strict=True)]


def table_summary(heading: str, table: Any, columns: Sequence[Column], note: str = "") -> Summary:
    """Show those of `columns` that the table has: not every game has bids."""
    shown = [column for column in columns if column.name in table]
    lows = (low for column in shown if column.style for low in table[end_names(column.name)[0]])
    if any(map(math.isnan, lows)):
        note += f" An average needs {FEWEST_GAMES} cases, not all alike, to have an interval."
    return Summary(heading, [column.label for column in shown], _rows_of(table, shown), note)


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def told_apart(names: Sequence[str], places: Sequence[str]) -> list[str]:
    """Add its place to each name that comes more than once: `expert, seat 1`."""
    pairs = zip(names, places, strict=True)
    return [f"{name}, {place}" if names.count(name) > 1 else name for name, place in pairs]
