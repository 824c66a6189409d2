"""Each seat's results over whole games. This needs no pandas, which keeps a short run quick."""

from typing import Any

import numpy as np

from ohio_lab.engine.tallies import scale_of, whole_win
from ohio_lab.games.ohio.game import OHIO
from ohio_lab.games.ohio.tallies import MADE, SCORE
from ohio_lab.model.game import game_of
from ohio_lab.model.match import POINT
from ohio_lab.stats.intervals import mean_interval, rate_interval, wilson
from ohio_lab.store.plan import Outcome, Plan


def game_moments(outcome: Outcome, seats: list[int], measure: int) -> tuple[float, float]:
    """Return the mean over games of the seats' average, and the variance of that mean."""
    games, tallies = outcome.games, outcome.tallies
    total = sum(tallies.totals[seats, measure].tolist())
    squares = sum(tallies.products[np.ix_(seats, seats)][..., measure].ravel().tolist())
    return total / (games * len(seats)), (games * squares - total**2) / (games**3 * len(seats) ** 2)


def game_score(plan: Plan, outcome: Outcome, seats: list[int]) -> tuple[float, float, float]:
    mean, variance = game_moments(outcome, seats, 0)
    low, high = mean_interval(mean, variance, outcome.games)
    unit = scale_of(plan.rules).unit / POINT
    return mean * unit, float(low) * unit, float(high) * unit


def win_rate(outcome: Outcome, seats: list[int]) -> tuple[float, float, float]:
    mean, variance = game_moments(outcome, seats, 1)
    rate = mean / whole_win(len(outcome.tallies.totals))
    if len(seats) == len(outcome.tallies.totals):  # someone always wins
        return rate, rate, rate
    low, high = rate_interval(
        rate, variance / whole_win(len(outcome.tallies.totals)) ** 2, outcome.games
    )
    return rate, float(low), float(high)


def seat_results(plan: Plan, outcome: Outcome) -> list[dict[str, Any]]:
    """Return the `players` of `simulate --json`."""
    results = []
    for seat, name in enumerate(plan.names):
        score, *score_ci = game_score(plan, outcome, [seat])
        wins, *wins_ci = win_rate(outcome, [seat])
        result = {"bot": name, "mean_score": score, "mean_score_ci": score_ci}
        result |= {"win_rate": wins, "win_rate_ci": wins_ci}
        if game_of(plan.rules) is OHIO:
            outcomes = outcome.tallies.cells[seat].sum(axis=(0, 1, 2, 3))[:SCORE]
            exact = float(outcomes[MADE] / outcomes.sum())
            ends = [float(end) for end in wilson(exact, float(outcomes.sum()))]
            result |= {"exact_rate": exact, "exact_rate_ci": ends}
        results.append(result)
    return results
