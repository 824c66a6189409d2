"""From sums to 95% intervals. The independent unit is always the whole game.

Every estimate ends in `interval`, whether it comes from single games or from blocks of them.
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


def binomial_interval(rate: Numbers, trials: Numbers) -> tuple[Numbers, Numbers]:
    """Return Clopper and Pearson's interval. Neither count need be whole."""
    hits, misses = rate * trials, (1 - rate) * trials
    low = np.where(hits > 0, betaincinv(hits, misses + 1, TAIL), 0.0)
    return low, np.where(misses > 0, betaincinv(hits + 1, misses, 1 - TAIL), 1.0)


@np.errstate(all="ignore")
def interval(
    value: Numbers, powers: Sequence[Numbers], games: Numbers, *,
    is_rate: bool = False, span: Numbers = None, fewest: int = FEWEST_GAMES,
) -> Estimate:  # fmt: skip
    """Give an estimate its interval, from its `error_powers`.

    Games that all agree have not shown that every game would. `span` is how far another game could
    then differ: 0 for a certainty, and by default 1 for a rate and unknown for a mean.
    """
    (squares, cubes, fourths), games = map(np.asarray, powers), np.asarray(games, float)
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


def error_powers(errors: np.ndarray, counts: Numbers = 1) -> list[Numbers]:
    """Sum the squares, cubes and fourth powers of what independent parts add to an estimate."""
    squares = counts * errors * errors
    return [power.sum(axis=0) for power in (squares, squares * errors, squares * errors * errors)]


def game_mean(values: np.ndarray, **options: Any) -> Estimate:
    """Estimate a mean from a value for each game, along the first axis."""
    mean = values.mean(axis=0)
    return interval(mean, error_powers((values - mean) / len(values)), len(values), **options)


@np.errstate(all="ignore")
def group_means(groups: np.ndarray, values: np.ndarray, **options: Any) -> Estimate:
    """Estimate each group's mean from a value for each of its games. NaN is no value."""
    size, known = groups.max() + 1, ~np.isnan(values)
    groups, values = groups[known], values[known]
    games = np.bincount(groups, minlength=size)
    means = np.bincount(groups, values, size) / games
    errors = (values - means[groups]) / games[groups]
    powers = [np.bincount(groups, errors**power, size) for power in (2, 3, 4)]
    return interval(means, powers, games, **options)


def sample_mean(values: np.ndarray) -> Estimate:
    """Estimate a mean from values that are near normal, such as timings, of which two will do."""
    return game_mean(values, span=0, fewest=2)


@np.errstate(all="ignore")
def jackknife(sums: np.ndarray, statistic: Statistic, per_game: int, **options: Any) -> Estimate:
    """Estimate a statistic of sums by block and group, by leaving out one block at a time.

    One game gives a group `per_game` cases at most.
    """
    total, blocks = sums.sum(axis=0), np.count_nonzero(sums[..., 0], axis=0)
    value = statistic(total)
    errors = (value - statistic(total - sums)) * (1 - 1 / blocks)
    # The blocks limit how well a spread is known, but agreement counts for every game.
    agree = np.abs(errors).max(axis=0) < 1e-12
    games = np.where(agree, np.maximum(blocks, total[..., 0] / per_game), blocks)
    return interval(value, error_powers(errors), games, **options)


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


def mean_of(value: int, unit: float = 1) -> Statistic:
    """Return the statistic that averages the value numbered `value`, counting from 1."""
    return lambda sums: sums[..., value] / sums[..., 0] / unit


def variance_of(sums: np.ndarray) -> np.ndarray:
    """Return the variance of the first value, where the second is its square."""
    return np.asarray(mean_of(2)(sums) - mean_of(1)(sums) ** 2)


def end_names(column: str) -> tuple[str, str]:
    """Name the columns of an interval: `mean_score` has `score_low`, `win_rate` has `win_low`."""
    stem = column.removeprefix("mean_").removeprefix("expected_").removesuffix("_rate")
    return f"{stem}_low", f"{stem}_high"


def with_ends(column: str, estimate: Estimate) -> dict[str, Numbers]:
    """Return an estimate as three columns of a table."""
    return dict(zip((column, *end_names(column)), estimate, strict=True))
