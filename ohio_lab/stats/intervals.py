"""From sums to 95% intervals, by one route, which docs/methods.md derives.

Games are independent, and the hands within one are not. So sums are kept by part, which is a game
or a block of games. `leave_one_out` finds how far each part moves the estimate, and `interval`
turns that `Spread` into two ends.
"""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np
from scipy.special import betaincinv, ndtri, stdtrit

TAIL = 0.025
Z = float(ndtri(1 - TAIL))
FEWEST_GAMES = 30  # fewer cannot show how skewed a score is
WHOLE_WIN = 2520  # up to ten tied winners can share it
BLOCKS = 101  # a prime, so that every block has each turn of the seats

Numbers = Any  # a number, an array or a pandas column
Statistic = Callable[[np.ndarray], np.ndarray]  # from sums, with the cases first on the last axis


class Estimate(NamedTuple):
    """Where the data cannot support an interval, its ends are NaN. A certainty's are its value."""

    value: Numbers
    low: Numbers
    high: Numbers


class Spread(NamedTuple):
    """The errors that independent `parts` put into an estimate, as the sums of their powers."""

    squares: Numbers
    cubes: Numbers
    fourths: Numbers
    parts: Numbers

    def times(self, factor: Numbers) -> "Spread":
        """Return the spread of a mean of `factor` times as many parts of the same kind."""
        squares, cubes, fourths, parts = self
        return Spread(squares / factor, cubes / factor**2, fourths / factor**3, parts * factor)


def spread_of(errors: np.ndarray, counts: np.ndarray) -> Spread:
    """Return the spread of parts that are counted by their error, along the first axis."""
    return Spread(*((counts * errors**power).sum(axis=0) for power in (2, 3, 4, 0)))


def mean_of(value: int, unit: float = 1) -> Statistic:
    """Return the statistic that averages the value numbered `value`, counting from 1."""
    return lambda sums: sums[..., value] / sums[..., 0] / unit


def variance_of(sums: np.ndarray) -> np.ndarray:
    """Return the variance of the first value, where the second is its square."""
    return np.asarray(mean_of(2)(sums) - mean_of(1)(sums) ** 2)


@np.errstate(all="ignore")
def leave_one_out(
    sums: np.ndarray, statistic: Statistic, groups: np.ndarray | None = None, size: int = 0
) -> tuple[np.ndarray, np.ndarray, Spread]:
    """Return a statistic, its number of cases and its spread, from sums with a row for each part.

    Groups lie along the middle axes; or else `groups` gives each row's, of at least `size`.
    """

    def added(values: np.ndarray) -> np.ndarray:
        if groups is None:
            return np.asarray(values.sum(axis=0))
        totals = np.zeros((max(size, groups.max(initial=-1) + 1), *values.shape[1:]))
        np.add.at(totals, groups, values)
        return totals

    total, parts, own = added(sums), added(sums[..., 0] > 0), ... if groups is None else groups
    value = np.asarray(statistic(total))
    errors = (value[own] - statistic(total[own] - sums)) * (1 - 1 / parts[own])
    squares = errors * errors
    spread = Spread(added(squares), added(squares * errors), added(squares * squares), parts)
    return value[()], total[..., 0], spread


def binomial_interval(rate: Numbers, trials: Numbers) -> tuple[Numbers, Numbers]:
    """Return Clopper and Pearson's interval. Neither count need be whole."""
    hits, misses = rate * trials, (1 - rate) * trials
    low = np.where(hits > 0, betaincinv(hits, misses + 1, TAIL), 0.0)
    return low, np.where(misses > 0, betaincinv(hits + 1, misses, 1 - TAIL), 1.0)


@np.errstate(all="ignore")
def interval(
    value: Numbers, spread: Spread, *, is_rate: bool = False, span: Numbers = None,
    fewest: int = FEWEST_GAMES,
) -> Estimate:  # fmt: skip
    """Give an estimate its interval.

    Games that all agree have not shown that every game would. `span` is how far another game could
    then differ: 0 for a certainty, and by default 1 for a rate and unknown for a mean.
    """
    squares, cubes, fourths, games = (np.asarray(each, float) for each in spread)
    variance = squares * games / (games - 1)
    if is_rate:
        trials = value * (1 - value) / variance * (Z / stdtrit(games - 1, 1 - TAIL)) ** 2
        low, high = binomial_interval(value, np.where(games >= fewest, trials, games))
    else:
        # Satterthwaite's degrees of freedom are few when a few games make most of the variance.
        freedom = np.minimum(games - 1, 2 / np.abs(fourths / squares**2 - 1 / games))
        t = np.where(games >= fewest, stdtrit(freedom, 1 - TAIL), np.nan)
        # The end on the long tail's side moves out, as it does in Wilson's interval for a rate.
        half, shift = t * np.sqrt(variance), Z**2 * cubes / squares / 2
        low = value - np.maximum(half, np.hypot(half, shift) - shift)
        high = value + np.maximum(half, np.hypot(half, shift) + shift)
    span = (1 if is_rate else np.nan) if span is None else span
    has_limits = is_rate | (span == 0) | (games >= fewest)
    unseen = np.where(has_limits, span * (1 - TAIL ** (1 / games)), np.nan)
    has_spread = squares > 1e-20 * (1 + value**2)
    low, high = np.where(has_spread, [low, high], [value - unseen, value + unseen])
    return Estimate(value, *(np.clip([low, high], 0, 1) if is_rate else (low, high)))


def jackknife(
    sums: np.ndarray, statistic: Statistic, per_game: float, groups: np.ndarray | None = None, *,
    is_rate: bool = False, span: Numbers = None, fewest: int = FEWEST_GAMES,
) -> Estimate:  # fmt: skip
    """Estimate a statistic of sums by part. One game gives a group `per_game` cases at most."""
    value, cases, spread = leave_one_out(sums, statistic, groups)
    # Blocks limit how well a spread is known, but agreement counts for every game in them.
    games = np.where(spread.squares < 1e-24, np.fmax(spread.parts, cases / per_game), spread.parts)
    return interval(value, spread._replace(parts=games), is_rate=is_rate, span=span, fewest=fewest)


def game_mean(
    values: np.ndarray, groups: np.ndarray | None = None, *, is_rate: bool = False,
    span: Numbers = None, fewest: int = FEWEST_GAMES,
) -> Estimate:  # fmt: skip
    """Estimate a mean from a value for each game, along the first axis. NaN is no value."""
    known = ~np.isnan(values)
    sums = np.stack([known, np.where(known, values, 0)], axis=-1, dtype=float)
    return jackknife(sums, mean_of(1), 1, groups, is_rate=is_rate, span=span, fewest=fewest)


def sample_mean(values: np.ndarray) -> Estimate:
    """Estimate a mean from values that are near normal, such as timings, of which two will do."""
    return game_mean(values, span=0, fewest=2)


def block_sums(
    first_game: int, groups: np.ndarray, size: int, values: Sequence[np.ndarray]
) -> np.ndarray:
    """Return, by block of games and group, the number of cases and the sum of each of `values`.

    The arrays broadcast together, with games first. A case whose group is negative is left out.
    Whole values keep the sums the same however the games are cut into chunks.
    """
    groups, *values = np.broadcast_arrays(groups, *values)
    blocks = (first_game + np.arange(len(groups))) % BLOCKS
    kept = groups >= 0
    places = (blocks.reshape(-1, *[1] * (groups.ndim - 1)) * size + groups)[kept]
    weights = [None, *(value[kept] for value in values)]
    sums = [np.bincount(places, weight, BLOCKS * size) for weight in weights]
    return np.stack(sums, axis=-1, dtype=float).reshape(BLOCKS, size, -1)


def win_shares(totals: np.ndarray) -> np.ndarray:
    """Return each seat's share of the win, from totals whose last axis is the seat."""
    is_top = totals == totals.max(axis=-1, keepdims=True)
    return np.asarray(is_top / is_top.sum(axis=-1, keepdims=True))


def end_names(column: str) -> tuple[str, str]:
    """Name the columns of an interval: `mean_score` has `score_low`, `win_rate` has `win_low`."""
    stem = column.removeprefix("mean_").removeprefix("expected_").removesuffix("_rate")
    return f"{stem}_low", f"{stem}_high"


def with_ends(column: str, estimate: Estimate) -> dict[str, Numbers]:
    """Return an estimate as three columns of a table."""
    return dict(zip((column, *end_names(column)), estimate, strict=True))
