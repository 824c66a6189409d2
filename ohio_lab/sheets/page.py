"""A sheet's charts, and the page that goes to the group."""

from collections.abc import Iterator
from html import escape
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.ticker import PercentFormatter

from ohio_lab.analysis.report import charts_section, list_section, settings_section, table_section
from ohio_lab.base.errors import InputError
from ohio_lab.render.charts import (
    BARS,
    COLOURS,
    MUTED,
    as_percent,
    bars_across,
    framed,
    lines,
    say_if_empty,
)
from ohio_lab.render.page import write_page
from ohio_lab.render.result import Summary, counted, with_interval
from ohio_lab.sheets.sheet import Sheet, rate_table, rates_summary
from ohio_lab.stats.tables import kept_rows
from ohio_lab.store.folder import has_run

MOST_DRAWN = len(COLOURS)  # people in one chart: those with the most bids
MOST_PERIODS = 8
MADE = "Bids made exactly"
CAPTIONS = {
    "players": "Bots are grey. Where two margins overlap, luck may be all the difference.",
    "misses": "A bid is too high if it takes fewer tricks than it named.",
    "bid_success": "The group's bids together, and the bots' in the same rounds.",
    "position_success": "Later bidders have heard more, but the first bidder usually leads.",
    "trend": "The group's bids together, from the first game to the last.",
}


class SheetCharts:
    """`club.plot`. Keywords such as `player="Ana"` or `cards=13` keep only some bids.

    A chart of lines has one for the whole group, or one for each player who is named.
    """

    def __init__(self, sheet: Sheet) -> None:
        self._sheet = sheet

    def _rows(self, where: dict[str, Any], pooled: bool) -> pd.DataFrame:
        """Return the bids to draw. Naming players does not take the bots away."""
        rows = self._sheet._rows
        others = {key: value for key, value in where.items() if key != "player"}
        people, bots = (
            kept_rows(rows[rows.deal >= 0], where),
            kept_rows(rows[rows.deal < 0], others),
        )
        if pooled and "player" not in where:
            people = people.assign(player="the group")
        regulars = people.player.value_counts().index[:MOST_DRAWN]
        return pd.concat([people[people.player.isin(regulars)], bots])

    def _frame(self, ax: Axes | None, where: dict[str, Any], *words: str) -> Axes:
        kept = "".join(f", {key} {value}" for key, value in where.items() if key != "player")
        note = f"From {counted(self._sheet.deals, 'round')}{kept}. {BARS}."
        title, x_label, y_label = words
        return framed(ax, title, x_label, y_label, note)

    def _bars(self, ax: Axes, table: pd.DataFrame, group: str | None = None) -> Axes:
        ax.xaxis.set_major_formatter(PercentFormatter(1, decimals=0))
        return ax if say_if_empty(ax, table) else bars_across(ax, table, "player", "rate", group)

    def _lines(self, ax: Axes, rows: pd.DataFrame, key: str) -> Axes:
        table = rate_table(rows, rows.made, ["player", key])
        return as_percent(lines(ax, table, key, "rate", "player"))

    def players(self, ax: Axes | None = None, **where: Any) -> Axes:
        """Each player's bids made, from the best down."""
        ax = self._frame(ax, where, "Who makes their bids", MADE, "")
        rows = self._rows(where, False)
        table = rate_table(rows, rows.made, ["player"]).sort_values("rate", ascending=False)
        for bar, name in zip(self._bars(ax, table).patches, table.player, strict=False):
            if name not in self._sheet.players:
                bar.set_facecolor(MUTED)
        return ax

    def misses(self, ax: Axes | None = None, **where: Any) -> Axes:
        """How often each player bids too high, and too low."""
        ax = self._frame(ax, where, "How bids miss", "Of all bids", "")
        rows = self._rows(where, False)
        ways = {"too high": rows.bid > rows.tricks, "too low": rows.bid < rows.tricks}
        tables = [rate_table(rows, miss, ["player"]).assign(way=way) for way, miss in ways.items()]
        return self._bars(ax, pd.concat(tables, ignore_index=True), "way")

    def bid_success(self, ax: Axes | None = None, **where: Any) -> Axes:
        """Bids made, by hand size."""
        ax = self._frame(ax, where, "Bid success by hand size", "Cards in hand", MADE)
        return self._lines(ax, self._rows(where, True), "cards")

    def position_success(self, ax: Axes | None = None, **where: Any) -> Axes:
        """Bids made, by place in the bidding."""
        ax = self._frame(ax, where, "Bid success by position", "Bids heard before one's own", MADE)
        return self._lines(ax, self._rows(where, True), "position")

    def trend(self, ax: Axes | None = None, **where: Any) -> Axes:
        """Bids made over time, in equal stretches of games."""
        rows = self._rows(where, True).dropna(subset="game")
        stretch = -(-self._sheet.games // MOST_PERIODS)
        last = np.minimum((rows.game // stretch + 1) * stretch, self._sheet.games)
        ax = self._frame(ax, where, "Bid success over time", "Up to game", MADE)
        return self._lines(ax, rows.assign(game=last), "game")


def _breakdowns(sheet: Sheet) -> Iterator[Summary]:
    """Give each player's bids made by hand size, bid and position, in a few bands of each."""
    rows = sheet._rows
    sizes = np.array_split(np.sort(rows.cards.dropna().unique().astype(int)), 3)
    dealer = rows.players - 1
    bands = {
        "hand size": {
            (f"{band[0]} to " if len(band) > 1 else "") + counted(band[-1], "card"):
                rows.cards.isin(band)
            for band in sizes
            if len(band)
        },
        "bid": {f"Bid {bid}": rows.bid == bid for bid in range(3)} | {"3 or more": rows.bid > 2},
        "position": {
            "Bidding first": rows.position == 0,
            "In between": (rows.position > 0) & (rows.position < dealer),
            "Dealing": rows.position == dealer,
        },
    }  # fmt: skip
    if sheet._people.position.isna().all():
        del bands["position"]
    for key, groups in bands.items():
        made = {
            label: rows.made.astype("boolean").where(kept.fillna(False))
            for label, kept in groups.items()
        }
        tables = {label: rate_table(rows, event, ["player"]) for label, event in made.items()}
        if tables:
            yield rates_summary(f"Bids made, by {key}", sheet._names, tables)


def _trend(sheet: Sheet) -> Summary:
    rows = [
        [r.player, f"{r.earlier:.0%}", f"{r.later:.0%}",
         with_interval(100 * r.difference, 100 * r.low, 100 * r.high, "+.0f")]
        for r in sheet.trend().itertuples()
    ]  # fmt: skip
    note = "Each player's games are cut into two halves. The change is in percentage points."
    return Summary("Bids made, over time", ["Player", "Earlier", "Later", "Change"], rows, note)


def write_sheet_report(sheet: Sheet, folder: Path) -> Path:
    """Write `report.html` and `charts/` in a folder, and return the page."""
    if has_run(folder):
        raise InputError(f"{folder} holds a run, whose report would be replaced. Name another.")
    both, people = sheet.with_bots(), sheet._people
    figures, fitted = both._figures(), sheet._fitted()
    is_drawn = {
        "misses": people.tricks.count(),
        "bid_success": people.cards.count(),
        "position_success": people.position.count(),
        "trend": sheet.games > 1,
    }
    charts = {
        name: (caption, getattr(both.plot, name))
        for name, caption in CAPTIONS.items()
        if is_drawn.get(name, True)
    }
    settings = sheet.rules.describe()
    del settings["Players"], settings["Hand sizes"]  # the sheet has its own
    if (people.players != sheet.rules.players).any():
        del settings["Deck"], settings["Trump"]  # which can depend on the size of the table
    body = [
        f"<h1>Your table</h1>\n<p>{escape(figures.heading)}. "
        "In brackets is the margin for luck (95%).</p>\n",
        list_section("What the sheet settles", sheet.findings()),
        table_section(figures._replace(heading="How the bids ended")),
        charts_section(folder, charts),
        *map(table_section, [*_breakdowns(both), _trend(sheet)]),
        list_section(fitted.heading, [*map(": ".join, fitted.rows)]),
        f'<p class="note">{fitted.note}</p>\n',
        list_section("What the sheet cannot say", sheet.notes),
        list_section("Mistakes in the sheet", sheet.problems),
        settings_section(settings),
    ]
    return write_page(folder / "report.html", f"Your table: {figures.heading}", "".join(body))
