"""A simulation's results, as users hold them."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from ohio_lab.analysis.charts import RunCharts
from ohio_lab.analysis.hand_features import Hands, hand_features_of, hands_of, written
from ohio_lab.base.errors import InputError, whole_number
from ohio_lab.base.files import PathSource, user_path
from ohio_lab.bots.naming import BotSource
from ohio_lab.cards.notation import code, trump_code
from ohio_lab.cards.sets import NO_CARD
from ohio_lab.compiler.bits import members
from ohio_lab.core.game import Part, game_of
from ohio_lab.core.match import POINT
from ohio_lab.core.presets import rules_title
from ohio_lab.engine.seating import Seating, line_up
from ohio_lab.engine.tallies import scale_of
from ohio_lab.engine.workers import fitted, play_all, play_whole
from ohio_lab.render.chart import Chart
from ohio_lab.render.html import write_report
from ohio_lab.render.result import (
    BOT_RESULTS,
    Measurement,
    Result,
    ResultTable,
    counted,
    table_of,
    told_apart,
)
from ohio_lab.render.showing import Showable
from ohio_lab.stats.intervals import Estimate, Numbers, Spread, interval, spread_of, with_ends
from ohio_lab.stats.tables import frame
from ohio_lab.store.plan import Outcome, Plan

if TYPE_CHECKING:
    import pandas as pd

MAX_ROWS, MAX_ROWS_WITH_HANDS = 50_000_000, 5_000_000


class Run(Showable, Part):
    """What `simulate` and `load` return: an `OhioRun`, a `PeskacRun`, or for any game this."""

    home = "analysis.run"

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
        """The charts. Each takes an optional `ax`, and returns the Axes that it drew on."""
        return RunCharts.class_for(game_of(self.rules))(self)

    def _details(self) -> Result:
        """Return the report's second table, if the game has one."""
        return Result("")

    def scoreboard(self) -> pd.DataFrame:
        """Each seat's points a game, its share of the wins, and of any bids that it made."""
        return frame(self._seat_columns())

    def _seat_measures(self) -> dict[str, Estimate]:
        """Return the scoreboard's measures, each by seat. A game may add its own."""
        scale, tallies, games = scale_of(self.rules), self._outcome.tallies, self.games
        # In Python's own integers, which neither overflow nor round.
        totals, squares = (
            tallies.totals.astype(object),
            tallies.products.diagonal().T.astype(object),
        )
        units = np.array([scale.unit / POINT, 1 / scale.whole_win])
        scores, wins = ((totals / games).astype(float) * units).T
        # Leaving out one game moves a mean by its distance from it, so running sums will do.
        spreads = (((games * squares - totals**2) / games**3).astype(float) * units**2).T
        binned = spread_of((self._bin_scores()[:, None] - scores) / games, tallies.finals.T)
        return {
            "mean_score": interval(scores, binned._replace(squares=spreads[0])),
            "win_rate": interval(wins, Spread(spreads[1], 0, 0, games), is_rate=True),
        }

    def _seat_columns(self) -> dict[str, Numbers]:
        columns = {"seat": range(len(self.bots)), "bot": self.bots, "n": self.games}
        for name, estimate in self._seat_measures().items():
            columns |= with_ends(name, estimate)
        return columns

    def _players(self) -> list[dict[str, object]]:
        """Return the `players` of `simulate --json`, without the time it takes to import pandas."""
        players: list[dict[str, object]] = [{"bot": name} for name in self.bots]
        for name, estimate in self._seat_measures().items():
            for player, (value, *ends) in zip(
                players, np.transpose(estimate).tolist(), strict=True
            ):
                player |= {name: value, f"{name}_ci": ends}
        return players

    def _bin_scores(self) -> np.ndarray:
        """Return the points in the middle of each bin of the final scores."""
        scale, bins = scale_of(self.rules), np.arange(self._outcome.tallies.finals.shape[1])
        middles = scale.lowest_total + bins * scale.bin_width + (scale.bin_width - 1) / 2
        return middles * scale.unit / POINT

    def final_scores(self) -> pd.DataFrame:
        """How many games each seat ended on each score."""
        finals = self._outcome.tallies.finals
        seats, bins = np.nonzero(finals)
        return frame(
            {
                "seat": seats,
                "bot": np.array(self.bots)[seats],
                "score": self._bin_scores()[bins],
                "n": finals[seats, bins],
            }
        )

    def rows(
        self, games: int | None = None, *, hands: bool | str | Iterable[str] = False
    ) -> pd.DataFrame:
        """A row for each seat of each deal, for all games or the first `games`.

        `hands=True` adds each `hand`, its `trump` and every feature that `ohio_lab.hands` knows, or
        `hands` names the features. Rows that were not stored are found by playing the games again.
        """
        from ohio_lab.store import rows  # pyarrow is slow to import

        games = self.games if games is None else whole_number("games", games, 1, self.games)
        limit = MAX_ROWS_WITH_HANDS if hands else MAX_ROWS
        most = limit // (self.rules.players * len(self.rules.hand_sizes))
        if games > most:
            raise InputError(f"That is over {limit:,} rows. Ask for rows(games={most}) at most.")
        if self.folder and self._plan.rows:
            table = rows.read_rows(self.folder, self._plan, self._outcome, games)
        else:
            table = rows.rows_table(self.rules, self.bots, 0, self._replay(games))
        return (
            self._with_hands(rows.as_frame(table), games, hands) if hands else rows.as_frame(table)
        )

    def _with_hands(
        self, rows: pd.DataFrame, games: int, names: bool | str | Iterable[str]
    ) -> pd.DataFrame:
        """Deal the cards again. They follow from the seed alone, so the quickest bot will do."""
        vocabulary = hand_features_of(self.rules)
        features = vocabulary.features if isinstance(names, bool) else vocabulary.find_all(names)
        seating = Seating(self.rules, line_up(self.rules, "random"), self.seed)

        def deal(games: range, stop: np.ndarray) -> Sequence[np.ndarray]:
            return np.broadcast_arrays(*hands_of(seating.play(games, stop, logged=True))[:2])

        held, trumps = map(np.concatenate, zip(*play_whole(deal, games, fitted(None)), strict=True))
        dealt = Hands(
            held, trumps, {name: rows[name].to_numpy().reshape(held.shape) for name in rows}
        )
        suits = {mask: trump_code(mask, NO_CARD) for mask in np.unique(trumps)}
        return rows.assign(
            hand=[" ".join(map(code, reversed(members(hand)))) for hand in held.ravel().tolist()],
            trump=[suits[mask] for mask in trumps.ravel().tolist()],
            **{k: written(v, v(dealt).ravel()) for k, v in features.items() if k not in rows},
        )

    def _replay(self, games: int) -> np.ndarray:
        if self._seating is None:
            raise InputError(f"The run in {self.folder} was stored without its rows.")
        results = play_all(self._seating, games).results
        self._check_replay(games, results["score"].sum(axis=(0, 1)))
        return results

    def _check_replay(self, games: int, totals: np.ndarray) -> None:
        stored = self._outcome.tallies.totals[:, 0] * scale_of(self.rules).unit
        if games == self.games and (totals != stored).any():
            raise InputError(
                "The games went differently the second time, so a bot has a memory or its own "
                "randomness. Use view.random(), or store the rows with simulate(out=...)."
            )

    def decisions(
        self,
        games: int | None = None,
        *,
        chunk_games: int | None = None,
        out: PathSource | None = None,
        overwrite: bool = False,
        bots: BotSource | Iterable[BotSource] | None = None,
    ) -> pd.DataFrame | Iterator[pd.DataFrame] | Path:
        """A row for each decision, with its observation, legal actions, action and outcome.

        The games are played again: all, or the first `games`. `chunk_games` gives a table for each
        so many, and `out` writes a Parquet file. A loaded run needs any `bots` that are your own.
        """
        from ohio_lab.analysis.decisions import decisions_of, seating_of  # pyarrow is slow

        games = self.games if games is None else whole_number("games", games, 1, self.games)
        seating = self._seating if self._seating and bots is None else seating_of(self._plan, bots)
        check = partial(self._check_replay, games)
        return decisions_of(seating, games, chunk_games, out, overwrite, check)

    def report(self, folder: PathSource | None = None, overwrite: bool = False) -> Path:
        """Write `report.html` and `charts/`, in the run's own folder unless another is given.

        In another, a file that is not as Ohio Lab left it is replaced only with `overwrite`.
        """
        if (target := folder or self.folder) is None:
            raise InputError("This run has no folder of its own: name one for the report.")
        path = user_path(target)
        is_own = self.folder is not None and path.resolve() == self.folder.resolve()
        return write_report(self._page(), path, overwrite or is_own)

    def _frame(self) -> pd.DataFrame:
        return self.scoreboard()

    def _chart(self) -> Chart:
        return self.plot.final_scores.chart()

    def _page(self) -> Result:
        settings = self.rules.describe()
        for seat, bot in enumerate(self._plan.bots):
            settings[f"Seat {seat}"] = bot.name + f": {bot.origin}" * (bot.name != bot.origin)
        settings |= {"Seed": str(self.seed), "Made by": f"Ohio Lab {self.version}"}
        sections = [
            self._details(),
            Result("Charts", charts=self.plot._for_report()),
            Result("Settings", table=ResultTable((), list(settings.items()))),
        ]
        board = self._result()
        notes = [*board.notes, "The figures describe these bots, and would differ with others."]
        return replace(board, notes=notes, sections=sections)

    def _result(self) -> Result:
        names = told_apart(self.bots, [f"seat {seat}" for seat in range(len(self.bots))])
        partial = f" (partial: {self._plan.games:,} were planned)" if self.partial else ""
        columns = self._seat_columns()
        return Result(
            f"{rules_title(self.rules)}: {counted(self.games, 'game')}{partial}, "
            f"{counted(self.deals, 'deal')}, seed {self.seed}",
            _who_wins(self.bots, Estimate(*(columns[f"win_{x}"] for x in ("rate", "low", "high")))),
            table=table_of(columns | {"bot": names}, BOT_RESULTS),
            notes=_why_copies_differ(self.bots),
        )


def _who_wins(bots: list[str], wins: Estimate) -> str:
    best = int(wins.value.argmax())
    rivals = np.array(bots) != bots[best]
    if not rivals.any():
        return f"Every seat holds {bots[best]}, so they differ only by luck."
    if wins.low[best] <= wins.high[rivals].max():
        return "These games do not settle which bot wins most often."
    share = Measurement(wins.value[best], style=".0%").figure
    where = f", in seat {best}" * (bots.count(bots[best]) > 1)
    return f"{bots[best]} wins most often: {share} of the games{where}."


def _why_copies_differ(bots: list[str]) -> list[str]:
    """The deal goes round but the seats do not, so a copy of a bot has its own neighbours."""
    notes = []
    for name in dict.fromkeys(bots):
        places = {
            seat: f"after {bots[seat - 1]} and before {bots[(seat + 1) % len(bots)]}"
            for seat, bot in enumerate(bots)
            if bot == name
        }
        if len(set(places.values())) > 1:
            where = "; ".join(f"seat {seat} plays {place}" for seat, place in places.items())
            notes.append(f"Copies of {name} can differ because their neighbours do: {where}.")
    return notes
