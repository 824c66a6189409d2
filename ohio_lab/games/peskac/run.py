"""A run of Peskac, as users hold it."""

from __future__ import annotations

from functools import cached_property
from typing import TYPE_CHECKING, Any

from ohio_lab.analysis.run import Run
from ohio_lab.base.text import choose
from ohio_lab.games.peskac.state import KINDS
from ohio_lab.stats.display import Column, Summary, table_summary

if TYPE_CHECKING:
    import pandas as pd

    from ohio_lab.games.peskac.charts import PeskacCharts
    from ohio_lab.games.peskac.tables import PeskacTables
    from ohio_lab.stats.grouping import Keys


class PeskacRun(Run):
    """A run of Minuses, Sevens or both.

    Each table is tidy, with `n` and 95% intervals. It groups `by` `bot` or `seat`, and some also by
    `position`, which counts from the holder of the opening card. A table's keys, as keywords, keep
    only some deals: `run.mean_score("position", kind="sevens")`. Empty groups are left out.
    """

    @cached_property
    def _tables(self) -> PeskacTables:
        from ohio_lab.games.peskac.tables import PeskacTables

        return PeskacTables(self.bots, self._outcome.tallies)

    @property
    def plot(self) -> PeskacCharts:
        """The charts. Each takes an optional `ax`, and returns the Axes that it drew on."""
        from ohio_lab.games.peskac.charts import PeskacCharts

        return PeskacCharts(self)

    def mean_score(self, by: Keys = ("bot", "kind"), **where: Any) -> pd.DataFrame:
        """Points a deal. `kind` is `"minuses"` or `"sevens"`."""
        return self._tables.scores(by, where)

    def king_takers(self, by: Keys = "bot", **where: Any) -> pd.DataFrame:
        """How often the player ends up with K♠ in Minuses."""
        return self._tables.kings(by, where)

    def places(self, by: Keys = "bot", **where: Any) -> pd.DataFrame:
        """How often the player finishes Sevens in each place."""
        return self._tables.places(by, where)

    def card_values(self, kind: str, by: Keys = None, **where: Any) -> pd.DataFrame:
        """What being dealt each card is `worth`, against an average hand.

        Also how often its holder takes K♠ in Minuses, or finishes first in Sevens.
        """
        return self._tables.cards(choose("game", kind, KINDS), by, where)

    def hand_values(self, kind: str, by: Keys = None, **where: Any) -> pd.DataFrame:
        """As `card_values`, for each `number` of each `feature`.

        Minuses has the spades and hearts dealt. Sevens has the sevens, aces and kings dealt, and
        the gifts given and received, of which 13 stands for any more.
        """
        return self._tables.features(choose("game", kind, KINDS), by, where)

    def halves(self) -> pd.DataFrame:
        """Which half decides a match: its spread of points, and how often its leader wins."""
        table = self._tables.halves()
        return table if len(set(self.rules.schedule)) == len(KINDS) else table[:0]

    def _details(self) -> Summary:
        columns = (
            Column("bot", "Bot"),
            Column("kind", "Game"),
            Column("mean_score", "Points a deal", ".2f"),
        )
        return table_summary("Each game", self.mean_score(), columns)
