"""Is one bot better than another?"""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np

from ohio_lab.ai.naming import BotSource, find_bots
from ohio_lab.analysis import duplicate
from ohio_lab.analysis.duplicate import (
    SCORE,
    Entry,
    checked_duplicate_games,
    measure_columns,
    play_duplicate,
)
from ohio_lab.base.errors import InputError, finite_number, seed_or_fresh
from ohio_lab.engine.workers import workers_for
from ohio_lab.model.presets import RulesSource, game_rules
from ohio_lab.stats.display import (
    BOT_RESULTS,
    Summarised,
    Summary,
    counted,
    table_summary,
    with_interval,
)
from ohio_lab.stats.intervals import sample_mean

FIRST_LOOK, USUAL_CAP = 100, 200_000
# Bots that seldom differ look exactly equal at first, so a narrow interval needs some differences.
FEWEST_DIFFERENCES, GAMES_TO_CALL_EQUAL = 30, 2_000


@dataclass(frozen=True, repr=False, eq=False)
class Comparison(Summarised):
    """`difference` is the first bot's points a game less the second's, and `ci` its interval."""

    bots: tuple[str, str]
    field: str
    seed: int
    games: int
    difference: float
    ci: tuple[float, float]
    precision_reached: bool | None  # None if no precision was asked for
    _rules_name: str
    _measured: np.ndarray

    def _verdict(self) -> str:
        (first, second), (low, high) = self.bots, self.ci
        gap = with_interval(self.difference, low, high, "+.2f")
        if math.isnan(low):
            return f"{first} less {second}: {gap} points. One game cannot say which is better."
        if low == high == 0:
            return f"{first} and {second} scored the same in every game."
        if low <= 0 <= high:
            return f"No clear difference: {first} less {second} is {gap} points a game."
        return f"{first} is {'better' if low > 0 else 'worse'} than {second}: {gap} points a game."

    def _summary(self) -> Summary:
        capped = " The cap came before the precision." * (self.precision_reached is False)
        return table_summary(
            self._verdict(),
            {"bot": self.bots} | measure_columns(self._measured),
            BOT_RESULTS,
            f"{self._rules_name}: {counted(self.games, 'duplicate game')} in every seat against "
            f"{self.field}, seed {self.seed}. In brackets, 95% intervals.{capped}",
        )


def compare(
    first: BotSource,
    second: BotSource,
    *,
    field: BotSource = "expert",
    rules: RulesSource = "ohio",
    games: int | None = None,
    precision: float | None = None,
    cards: int | None = None,
    seed: int | None = None,
    threads: int | None = None,
    scheduler: Any = None,
    device: str = "cpu",
    progress: bool = True,
) -> Comparison:
    """Give two bots the same cards, in every seat, with `field` in the other seats.

    It plays `games` games (2,000 by default). With `precision`, it plays until the interval
    reaches no further than that many points either way, and `games` is the cap (200,000).
    """
    if precision is not None and finite_number("precision", precision) <= 0:
        raise InputError(f"precision must be above zero, not {precision}.")
    usual = duplicate.GAMES if precision is None else USUAL_CAP
    cap, seed = checked_duplicate_games(usual if games is None else games), seed_or_fresh(seed)
    house_rules, (one, other, others) = game_rules(rules, cards), find_bots([first, second, field])
    entries = [Entry(house_rules, one, others, own_luck=True), Entry(house_rules, other, others)]

    stages, done, wanted = [], 0, cap if precision is None else min(cap, FIRST_LOOK)
    with workers_for(threads, scheduler, device) as workers:
        while done < min(wanted, cap):
            stages.append(
                play_duplicate(entries, range(done, min(wanted, cap)), seed, workers, progress)
            )
            measured = np.concatenate(stages)
            differences, done = measured[:, 0, SCORE] - measured[:, 1, SCORE], len(measured)
            wanted = done if precision is None else _games_wanted(differences, precision)
    mean, low, high = map(float, sample_mean(differences))
    reached = None if precision is None else (high - low) / 2 <= precision
    names = (one.name, other.name)
    return Comparison(
        names, others.name, seed, done, mean, (low, high), reached, house_rules.name, measured
    )


def _games_wanted(differences: np.ndarray, precision: float) -> int:
    """Size the next stage from the spread alone, so that stopping does not favour any result."""
    games = len(differences)
    if np.count_nonzero(differences) < FEWEST_DIFFERENCES and games < GAMES_TO_CALL_EQUAL:
        return 2 * games
    _, low, high = sample_mean(differences)
    excess = min(float(high - low) / 2 / precision, 4.0)
    return games if excess <= 1 else math.ceil(games * (excess**2 + 0.05))
