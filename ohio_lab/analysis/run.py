"""A simulation's results, as users hold them."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from ohio_lab.analysis.scoreboard import seat_results
from ohio_lab.base.errors import InputError, whole_number
from ohio_lab.base.files import PathSource
from ohio_lab.engine.seating import Seating
from ohio_lab.engine.tallies import scale_of
from ohio_lab.engine.workers import play_all
from ohio_lab.model.match import POINT
from ohio_lab.stats.display import BOT_RESULTS, Summarised, Summary, counted, table_summary
from ohio_lab.stats.intervals import with_ends
from ohio_lab.store.plan import Outcome, Plan

if TYPE_CHECKING:
    import pandas as pd

    from ohio_lab.analysis.report import RunCharts

MAX_ROWS = 50_000_000


class Run(Summarised):
    """What `simulate` and `load` return: an `OhioRun` or a `PeskacRun`."""

    def __init__(
        self, plan: Plan, outcome: Outcome, folder: Path | None, seating: Seating | None = None
    ) -> None:
        self._plan, self._outcome, self._seating = plan, outcome, seating
        self.folder: Path | None = folder
        self.rules: Any = plan.rules
        self.bots: list[str] = plan.names
        self.seed: int = plan.seed
        self.version: str = plan.version
        self.games: int = outcome.games
        self.deals: int = outcome.games * len(plan.rules.hand_sizes)
        self.seconds: float = outcome.seconds
        self.partial: bool = outcome.games < plan.games

    @property
    def plot(self) -> RunCharts:
        raise NotImplementedError

    def _details(self) -> Summary:
        """Return the report's second table."""
        raise NotImplementedError

    def scoreboard(self) -> pd.DataFrame:
        """Each seat's points a game, its share of the wins, and of any bids that it made."""
        import pandas as pd

        return pd.DataFrame(self._seat_rows())

    def _seat_rows(self) -> list[dict[str, Any]]:
        rows = []
        for seat, result in enumerate(seat_results(self._plan, self._outcome)):
            row = {"seat": seat, "bot": result["bot"], "n": self.games}
            for name in (name for name in result if f"{name}_ci" in result):
                row |= with_ends(name, result[name], *result[f"{name}_ci"])
            rows.append(row)
        return rows

    def final_scores(self) -> pd.DataFrame:
        """How many games each seat ended on each score."""
        import pandas as pd

        scale, finals = scale_of(self.rules), self._outcome.tallies.finals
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
        from ohio_lab.store import rows
        from ohio_lab.store.folder import part_path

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
        totals = self._outcome.tallies.totals[:, 0] * scale_of(self.rules).unit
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
        partial = f" (partial: {self._plan.games:,} were planned)" if self.partial else ""
        return table_summary(
            f"{self.rules.name}: {counted(self.games, 'game')}{partial}, "
            f"{counted(self.deals, 'deal')}, seed {self.seed}",
            {name: [seat[name] for seat in seats] for name in seats[0]},
            BOT_RESULTS,
            "In brackets, 95% intervals.",
        )
