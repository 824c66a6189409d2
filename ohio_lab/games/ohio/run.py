"""A run of Ohio, as users hold it."""

from __future__ import annotations

from functools import cached_property
from typing import TYPE_CHECKING, Any

from ohio_lab.analysis.run import Run
from ohio_lab.games.ohio import tallies as tally
from ohio_lab.stats.display import Summary, with_interval

if TYPE_CHECKING:
    import pandas as pd

    from ohio_lab.games.ohio.charts import OhioCharts
    from ohio_lab.games.ohio.tables import Tables
    from ohio_lab.stats.grouping import Keys


class OhioRun(Run):
    """A run of Ohio or one of its relatives.

    Each table is tidy, with `n` and a 95% interval from `low` to `high`. It groups `by` any of
    `bot`, `seat`, `cards`, `bid`, `position` and `total_bid`; the same words, as keywords, keep
    only some deals: `run.bid_success("bid", bot="expert", cards=13)`. Empty groups are left out.
    """

    @cached_property
    def _tables(self) -> Tables:
        from ohio_lab.games.ohio.tables import Tables

        return Tables(self._plan, self._outcome)

    @property
    def plot(self) -> OhioCharts:
        """The charts. Each takes an optional `ax`, and returns the Axes that it drew on."""
        from ohio_lab.games.ohio.charts import OhioCharts

        return OhioCharts(self)

    def mean_score(self, by: Keys = "bot", **where: Any) -> pd.DataFrame:
        """Points a deal."""
        return self._tables.mean_score(by, where)

    def win_rate(self, by: Keys = "bot", **where: Any) -> pd.DataFrame:
        """How often the player goes on to win the game. Tied winners share the win."""
        return self._tables.win_rate(by, where)

    def bid_success(self, by: Keys = "bot", **where: Any) -> pd.DataFrame:
        """How often the bid is made exactly, and the points a deal."""
        return self._tables.rate(tally.MADE, by, where)

    def overbidding(self, by: Keys = "bot", **where: Any) -> pd.DataFrame:
        """How often the bid is more than the tricks taken."""
        return self._tables.rate(tally.OVERBID, by, where)

    def underbidding(self, by: Keys = "bot", **where: Any) -> pd.DataFrame:
        """How often the bid is less than the tricks taken."""
        return self._tables.rate(tally.UNDERBID, by, where)

    def nil_success(self, by: Keys = "bot", **where: Any) -> pd.DataFrame:
        """How often a bid of zero is made."""
        return self.bid_success(by, **where | {"bid": 0})

    def tricks_taken(self, *, bot: Any = None, cards: Any = None) -> pd.DataFrame:
        """How many times each bid was followed by each number of tricks."""
        return self._tables.tricks_taken(bot, cards)

    def _details(self) -> Summary:
        tables = [self.bid_success(), self.overbidding(), self.underbidding(), self.nil_success()]
        cells = [
            {
                row.bot: with_interval(row.rate, row.low, row.high, ".1%")
                for row in table.itertuples()
            }
            for table in tables
        ]
        rows = [[bot, *(column.get(bot, "none bid") for column in cells)] for bot in cells[0]]
        return Summary(
            "How the bids ended", ["Bot", "Made", "Bid too high", "Bid too low", "Nils made"], rows
        )
