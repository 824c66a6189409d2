"""A sheet's charts."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from ohio_lab.render.chart import COLOURS, Bars, Chart, Lines
from ohio_lab.render.result import Column, counted
from ohio_lab.render.showing import Plot
from ohio_lab.sheets.figures import events, rate_table
from ohio_lab.stats.tables import kept_rows

MOST_DRAWN = len(COLOURS)  # people in one chart: those with the most bids
MOST_PERIODS = 8
PLAYER, MADE = Column("player", ""), Column("rate", "Bids made exactly", ".0%")

Filters = Mapping[str, object]


class SheetCharts:
    """`club.plot`. Keywords such as `player="Ana"` or `cards=13` keep only some bids.

    A chart of lines has one for the whole group, or one for each player who is named.
    """

    def __init__(self, rows: pd.DataFrame) -> None:
        self._people, self._bots = rows[rows.deal >= 0], rows[rows.deal < 0]

    def _rows(self, where: Filters, pooled: bool = False) -> pd.DataFrame:
        """Return the bids to draw. Naming players does not take the bots away."""
        people = kept_rows(self._people, where)
        if pooled and "player" not in where:
            people = people.assign(player="the group")
        regulars = people.player.value_counts().index[:MOST_DRAWN]
        bots = kept_rows(self._bots, {key: v for key, v in where.items() if key != "player"})
        return pd.concat([people[people.player.isin(regulars)], bots])

    def _note(self, where: Filters) -> str:
        kept = "".join(f", {key} {value}" for key, value in where.items() if key != "player")
        return f"From {counted(self._people.deal.nunique(), 'round')}{kept}."

    def _lines(self, title: str, rows: pd.DataFrame, key: Column, where: Filters) -> Chart:
        table = rate_table(rows, rows.made, ["player", key.name])
        return Lines(title, table, key, MADE, group=PLAYER, note=self._note(where))

    @Plot
    def players(self, **where: object) -> Chart:
        """Each player's bids made, from the best down."""
        rows, bots = self._rows(where), {*self._bots.player}
        table = rate_table(rows, rows.made, ["player"]).sort_values("rate", ascending=False)
        return Bars("Who makes their bids", table, PLAYER, MADE, muted=bots, note=self._note(where))

    @Plot
    def misses(self, **where: object) -> Chart:
        """How often each player bids too high, and too low."""
        rows, ways = self._rows(where), ("Bid too high", "Bid too low")
        tables = [rate_table(rows, events(rows)[way], ["player"]).assign(way=way) for way in ways]
        table, share = pd.concat(tables, ignore_index=True), Column("rate", "Of all bids", ".0%")
        group, note = Column("way", ""), self._note(where)
        return Bars("How bids miss", table, PLAYER, share, group=group, note=note)

    @Plot
    def bid_success(self, **where: object) -> Chart:
        """Bids made, by hand size."""
        key = Column("cards", "Cards in hand")
        return self._lines("Bids made, by hand size", self._rows(where, True), key, where)

    @Plot
    def position_success(self, **where: object) -> Chart:
        """Bids made, by place in the bidding."""
        key = Column("position", "Bids heard before one's own")
        return self._lines("Bids made, by turn to bid", self._rows(where, True), key, where)

    @Plot
    def trend(self, **where: object) -> Chart:
        """Bids made over time, in equal stretches of games."""
        rows, games = self._rows(where, True).dropna(subset="game"), self._people.game.nunique()
        stretch = -(-games // MOST_PERIODS)
        rows = rows.assign(game=np.minimum((rows.game // stretch + 1) * stretch, games))
        return self._lines("Bids made, over time", rows, Column("game", "Up to game"), where)
