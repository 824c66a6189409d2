"""Is one bot better than another?"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from ohio_lab.analysis.duplicate import (
    GAMES,
    SCORE,
    WIN,
    Entry,
    FieldSource,
    checked_duplicate_games,
    measure_columns,
    paired,
    play_duplicate,
    played_games,
    read_table,
)
from ohio_lab.analysis.study import Layout, Study, chart_by
from ohio_lab.base.errors import InputError, finite_number, seed_or_fresh
from ohio_lab.bots.naming import BotSource
from ohio_lab.core.presets import RulesSource, game_rules, rules_title
from ohio_lab.engine.workers import Scheduler, workers_for
from ohio_lab.render.chart import Chart
from ohio_lab.render.result import (
    BOT,
    BOT_RESULTS,
    WINS,
    Result,
    table_of,
    told_apart,
    with_interval,
)
from ohio_lab.render.showing import ChartedByMeasure
from ohio_lab.stats.intervals import FEWEST_GAMES, Estimate, game_mean
from ohio_lab.stats.tables import frame

if TYPE_CHECKING:
    import pandas as pd

FIRST_STAGE, USUAL_CAP = 100, 200_000
# Bots that seldom differ look exactly equal at first, so a narrow interval needs some differences.
FEWEST_DIFFERENCES, GAMES_TO_CALL_EQUAL = 30, 2_000


def _side(ends: tuple[float, float]) -> int:
    """Return 1 for an interval wholly above zero, -1 for one wholly below, and otherwise 0."""
    return int(ends[0] > 0) - int(ends[1] < 0)


@dataclass(frozen=True, repr=False, eq=False)
class Comparison(ChartedByMeasure):
    """The first bot less the second: in points a game, and in the share of games won.

    `ci` is the interval of `difference`, and `win_ci` that of `win_difference`.
    """

    bots: tuple[str, str]
    field: str
    seed: int
    games: int
    difference: float
    ci: tuple[float, float]
    precision_reached: bool | None  # None if no precision was asked for
    win_difference: float
    win_ci: tuple[float, float]
    partial: bool
    _entries: tuple[Entry, Entry]
    _measured: np.ndarray

    @property
    def verdict(self) -> str:
        """Which bot is better. That is the one that wins more games, whatever their points."""
        (first, second), wins, points = self.bots, _side(self.win_ci), _side(self.ci)
        if self.ci == (0, 0) or (self.games >= FEWEST_GAMES and _never_differ(self._measured)):
            return f"{first} and {second} scored the same in every game."
        gaps = (
            f"{with_interval(self.win_difference, *self.win_ci, '+.1%')} of games won, and "
            f"{with_interval(self.difference, *self.ci, '+.2f')} points a game"
        )
        if self.games < FEWEST_GAMES:
            return f"So few games cannot say which is better. {first} against {second}: {gaps}."
        scores = f"{first} scores {'more' if points > 0 else 'fewer'} points"
        if not wins:
            aside = f" {scores}, but that has not shown in wins." if points else ""
            return f"No clear difference in wins. {first} against {second}: {gaps}.{aside}"
        aside = f" Wins and points disagree: {scores}." if points == -wins else ""
        return f"{first} is {'better' if wins > 0 else 'worse'} than {second}: {gaps}.{aside}"

    @property
    def note(self) -> str:
        """The rules, games, field and seed that the result comes from."""
        return self._note(f"against {self.field}")

    def _note(self, whom: str) -> str:
        return (
            f"{rules_title(self._entries[0].rules)}: {played_games(self.games, self.partial)}, "
            f"each played from every seat {whom}, seed {self.seed}"
        )

    def _columns(self) -> dict[str, Sequence[str] | np.ndarray]:
        names = told_apart(self.bots, ["first", "second"])
        return {"bot": names, **measure_columns(self._measured, self._entries)}

    @property
    def table(self) -> "pd.DataFrame":
        """Each bot's points a game, its share of the wins, and of any bids that it made."""
        return frame(self._columns())

    def _frame(self) -> "pd.DataFrame":
        return self.table

    def _chart(self, measure: str | None = None) -> Chart:
        layout = Layout("Two bots on the same cards", BOT_RESULTS, WINS, chart_by(BOT))
        return Study(self.table, self.note, self.seed, layout)._chart(measure)

    def _result(self) -> Result:
        is_capped = self.precision_reached is False and not self.partial
        capped = " The cap on games came before the precision asked for." * is_capped
        table = table_of(self._columns(), BOT_RESULTS)
        return Result(self.verdict, table=table, notes=[f"{self.note}.{capped}"])


def compare(
    first: BotSource,
    second: BotSource,
    *,
    field: FieldSource = "expert",
    rules: RulesSource = "ohio",
    games: int | None = None,
    precision: float | None = None,
    cards: int | None = None,
    seed: int | None = None,
    threads: int | None = None,
    scheduler: Scheduler = None,
    device: str = "cpu",
    progress: bool = True,
) -> Comparison:
    """Give two bots the same cards, in every seat, and say which wins more games.

    `field` fills the other seats: one bot, one for each seat from the left, or `"mixed"`.

    It plays `games` games (2,000 by default). With `precision`, it plays until the interval of the
    points reaches no further than that either way, and `games` is the cap (200,000).
    """
    if precision is not None and finite_number("precision", precision) <= 0:
        raise InputError(f"precision must be above zero, not {precision}.")
    usual = GAMES if precision is None else USUAL_CAP
    cap, seed = checked_duplicate_games(usual if games is None else games), seed_or_fresh(seed)
    house_rules = game_rules(rules, cards)
    (one, other), rivals = read_table([first, second], field)
    entries = Entry(house_rules, one, rivals, own_luck=True), Entry(house_rules, other, rivals)

    stages, done, is_partial = [], 0, False
    wanted = cap if precision is None else min(cap, FIRST_STAGE)
    with workers_for(threads, scheduler, device) as workers:
        while done < wanted and not is_partial:
            stages.append(play_duplicate(entries, range(done, wanted), seed, workers, progress))
            measured = np.concatenate([stage for stage in stages if len(stage)])
            done, is_partial = len(measured), len(measured) < wanted
            if precision is not None:
                wanted = min(cap, _games_wanted(measured, precision))
    points, wins = (paired(measured[:, 0], measured[:, 1], one == other, m) for m in (SCORE, WIN))
    are_equal = done >= FEWEST_GAMES and _never_differ(measured)
    return Comparison(
        (one.name, other.name), rivals.name(house_rules.players), seed, done,
        float(points.value), (float(points.low), float(points.high)),
        None if precision is None else are_equal or _reach(points) <= precision,
        float(wins.value), (float(wins.low), float(wins.high)), is_partial, entries, measured,
    )  # fmt: skip


def _never_differ(measured: np.ndarray) -> bool:
    return np.array_equal(measured[:, 0, : WIN + 1], measured[:, 1, : WIN + 1])


def _reach(estimate: Estimate) -> float:
    """Return the distance to the further end of an interval."""
    return float(max(estimate.high - estimate.value, estimate.value - estimate.low))


def _games_wanted(measured: np.ndarray, precision: float) -> int:
    """Size the next stage from the spread alone, so that stopping does not favour any result."""
    games, differences = len(measured), measured[:, 0, SCORE] - measured[:, 1, SCORE]
    if np.count_nonzero(differences) < FEWEST_DIFFERENCES and games < GAMES_TO_CALL_EQUAL:
        return 2 * games
    excess = _reach(game_mean(differences)) / precision
    return math.ceil(games * (min(excess, 4.0) ** 2 + 0.05)) if excess > 1 else games
