"""A simulation's results, as users hold them."""

from __future__ import annotations

from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from ohio_lab.analysis.display import BOT_RESULTS, Summarised, Summary, counted, rows_of
from ohio_lab.analysis.intervals import with_ends
from ohio_lab.analysis.scoreboard import seat_results
from ohio_lab.core.errors import InputError, whole_number
from ohio_lab.core.files import PathSource
from ohio_lab.engine import tallies as tally
from ohio_lab.engine.chunks import play_all
from ohio_lab.engine.outcome import Outcome, Plan
from ohio_lab.engine.seating import Seating
from ohio_lab.games.ohio.rules import Rules
from ohio_lab.games.rulebook import POINT

if TYPE_CHECKING:
    import pandas as pd

    from ohio_lab.analysis.charts.run_charts import RunCharts
    from ohio_lab.analysis.tables import Keys, Tables

MAX_ROWS = 50_000_000


class Run(Summarised):
    """What `simulate` and `load` return.

    Each table is tidy, with `n` and a 95% interval from `low` to `high`. It groups `by` any of
    `bot`, `seat`, `cards`, `bid`, `position` and `total_bid`; the same words, as keywords, keep
    only some deals: `run.bid_success("bid", bot="expert", cards=13)`. Empty groups are left out.
    """

    def __init__(
        self, plan: Plan, outcome: Outcome, folder: Path | None, seating: Seating | None = None
    ) -> None:
        self._plan, self._outcome, self._seating = plan, outcome, seating
        self.folder: Path | None = folder
        self.rules: Rules = plan.rules
        self.bots: list[str] = plan.names
        self.seed: int = plan.seed
        self.version: str = plan.version
        self.games: int = outcome.games
        self.deals: int = outcome.games * len(plan.rules.hand_sizes)
        self.seconds: float = outcome.seconds
        self.partial: bool = outcome.games < plan.games

    @cached_property
    def _tables(self) -> Tables:
        from ohio_lab.analysis.tables import Tables

        return Tables(self._plan, self._outcome)

    @property
    def plot(self) -> RunCharts:
        """The charts. Each takes an optional `ax`, and returns the Axes that it drew on."""
        from ohio_lab.analysis.charts.run_charts import RunCharts

        return RunCharts(self)

    def scoreboard(self) -> pd.DataFrame:
        """Each seat's points a game, share of wins and share of bids made."""
        import pandas as pd

        return pd.DataFrame(self._seat_rows())

    def _seat_rows(self) -> list[dict[str, Any]]:
        rows = []
        for seat, result in enumerate(seat_results(self._plan, self._outcome)):
            row = {"seat": seat, "bot": result["bot"], "n": self.games}
            for name in ("mean_score", "win_rate", "exact_rate"):
                row |= with_ends(name, result[name], *result[f"{name}_ci"])
            rows.append(row)
        return rows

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

    def final_scores(self) -> pd.DataFrame:
        """How many games each seat ended on each score."""
        import pandas as pd

        scale, finals = tally.scale_of(self.rules), self._outcome.tallies.finals
        seats, bins = np.nonzero(finals)
        middles = scale.lowest_total + bins * scale.bin_width + (scale.bin_width - 1) / 2
        return pd.DataFrame(
            {
                "seat": seats,
                "bot": np.array(self.bots)[seats],
                "score": middles * scale.unit / POINT,
                "n": finals[seats, bins],
            }
        )

    def rows(self, games: int | None = None) -> pd.DataFrame:
        """A row for each seat of each deal, for all games or the first `games`.

        Rows that were not stored are found by playing the same games again.
        """
        from ohio_lab.engine import rows
        from ohio_lab.engine.folder import part_path

        games = self.games if games is None else whole_number("games", games, 1, self.games)
        most = MAX_ROWS // (self.rules.players * len(self.rules.hand_sizes))
        if games > most:
            raise InputError(f"That is over {MAX_ROWS:,} rows. Ask for rows(games={most}) at most.")
        if self.folder and self._plan.rows:
            parts = [part_path(self.folder, number) for number in range(self._outcome.parts)]
            return rows.as_frame(rows.read_rows(parts, games))
        return rows.as_frame(rows.rows_table(self.rules, self.bots, 0, self._replay(games)))

    def _replay(self, games: int) -> np.ndarray:
        if self._seating is None:
            raise InputError(f"The run in {self.folder} was stored without its rows.")
        results = play_all(self._seating, games).results
        totals = self._outcome.tallies.totals[:, 0] * tally.scale_of(self.rules).unit
        if games == self.games and (results["score"].sum(axis=(0, 1)) != totals).any():
            raise InputError(
                "The games went differently the second time, so a bot has a memory or its own "
                "randomness. Use view.random(), or store the rows with simulate(out=...)."
            )
        return results

    def report(self, folder: PathSource | None = None) -> Path:
        """Write `report.html` and `charts/`, in the run's own folder unless another is given."""
        from ohio_lab.analysis.report import write_report

        if (target := folder or self.folder) is None:
            raise InputError("This run has no folder of its own: name one for the report.")
        return write_report(self, Path(target).expanduser())

    def _summary(self) -> Summary:
        seats = self._seat_rows()
        rows = rows_of({name: [seat[name] for seat in seats] for name in seats[0]}, BOT_RESULTS)
        partial = f" (partial: {self._plan.games:,} were planned)" if self.partial else ""
        return Summary(
            f"{self.rules.name}: {counted(self.games, 'game')}{partial}, "
            f"{counted(self.deals, 'deal')}, seed {self.seed}",
            [column.label for column in BOT_RESULTS],
            rows,
            "In brackets, 95% intervals.",
        )
