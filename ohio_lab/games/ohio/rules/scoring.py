"""Scoring systems. Whatever its source, a round's scoring ends as a table of bid against tricks."""

import math
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import asdict, dataclass, replace
from functools import cache
from typing import Any

import numpy as np

from ohio_lab.base.errors import InputError, brief, finite_number
from ohio_lab.base.text import choose

MAX_POINTS, MODERATE_NIL = 10_000, 100

ScoringFunction = Callable[[int, int, int], float]


@dataclass(frozen=True)
class Formula:
    """A named system's coefficients, changed or not."""

    system: str
    made: float = 0
    per_bid: float = 0
    per_bid_squared: float = 0
    missed: float = 0
    per_trick: float = 0
    per_miss: float = 0
    per_miss_squared: float = 0

    def __call__(self, bid: int, tricks: int, round: int) -> float:
        miss = abs(bid - tricks)
        if miss == 0:
            return self.made + self.per_bid * bid + self.per_bid_squared * bid**2
        return (
            self.missed
            + self.per_trick * tricks
            + self.per_miss * miss
            + self.per_miss_squared * miss**2
        )

    def __str__(self) -> str:
        usual = asdict(SYSTEMS[self.system])
        changes = [f"{k} = {v:g}" for k, v in asdict(self).items() if v != usual[k]]
        return self.system + (f" with {', '.join(changes)}" if changes else "")


@dataclass(frozen=True)
class Tabulated:
    """What a user's function gave for each round, bid and tricks. It outlives the function."""

    function: str
    points: tuple[tuple[tuple[float, ...], ...], ...]

    def __call__(self, bid: int, tricks: int, round: int) -> float:
        try:
            return self.points[round - 1][bid][tricks]
        except IndexError:
            raise InputError(
                f"The stored scoring {self.function} does not cover this schedule. "
                "Give the function again."
            ) from None


SYSTEMS = {
    formula.system: formula
    for formula in (
        Formula("ohio", made=10, per_bid_squared=1),
        Formula("exact", made=10, per_bid=1),
        Formula("basic", made=10, per_bid=1, per_trick=1),
        Formula("romanian", made=5, per_bid=1, per_miss=-1),
        Formula("wizard", made=20, per_bid=10, per_miss=-10),
        Formula("squares", made=10, per_bid_squared=1, per_miss_squared=-1),
    )
}


def read_scoring(value: Any, inherited: ScoringFunction) -> ScoringFunction:
    """Read a system's name, a table of changed coefficients, or a function."""
    if callable(value):
        return value
    if isinstance(value, str):
        return SYSTEMS[choose("scoring system", value, SYSTEMS)]
    if not isinstance(value, Mapping):
        raise InputError(f"scoring must be a system's name or coefficients, not {brief(value)}.")
    if value.keys() == {"function", "points"}:
        return _read_stored(value["function"], value["points"])

    changes = {choose("scoring key", k, asdict(SYSTEMS["ohio"])): v for k, v in value.items()}
    if "system" in changes:
        inherited = SYSTEMS[choose("scoring system", changes.pop("system"), SYSTEMS)]
    if not isinstance(inherited, Formula):
        raise InputError("scoring coefficients need a `system` to change.")
    checked: dict[str, Any] = {k: read_points(f"scoring.{k}", v) for k, v in changes.items()}
    return replace(inherited, **checked)


def _read_stored(function: Any, points: Any) -> Tabulated:
    try:
        return Tabulated(str(function), tuple(tuple(map(tuple, table)) for table in points))
    except TypeError:
        raise InputError("scoring.points must list each round's table of points.") from None


def read_points(name: str, value: Any) -> float:
    """Return a number of points that is within the limits. It may have been typed in quotes."""
    if isinstance(value, str):
        with suppress(ValueError):
            value = float(value)
    return finite_number(name, value, MAX_POINTS)


def tabulate(scoring: ScoringFunction, cards: int, round: int) -> tuple[tuple[float, ...], ...]:
    """Return one round's points, by bid and then tricks."""

    def points(bid: int, tricks: int) -> float:
        where = f"The score for bid {bid} and {tricks} tricks in round {round}"
        try:
            value = scoring(bid, tricks, round)
        except InputError:
            raise
        except Exception as error:
            raise InputError(f"{where} raised {type(error).__name__}: {error}") from error
        return finite_number(where, value, MAX_POINTS)

    outcomes = range(cards + 1)
    return tuple(tuple(points(bid, tricks) for tricks in outcomes) for bid in outcomes)


@cache
def _named_tables(cards: int) -> np.ndarray:
    return np.array([tabulate(system, cards, 1) for system in SYSTEMS.values()])


def is_familiar(points: np.ndarray) -> bool:
    """Say whether a round's points are those of a named system, with any moderate nil bonus."""
    agrees = _named_tables(len(points) - 1) == points
    agrees[:, 0, 0] = 0 < points[0, 0] <= MODERATE_NIL
    return bool(agrees.all(axis=(1, 2)).any())


def usual_score(points: np.ndarray, players: int) -> tuple[int, int]:
    """Estimate the mean and standard deviation of a round's score, from its table of points.

    Bids are taken to be spread round a fair share of the tricks, with nils common where they pay
    more than that share. They miss by one.
    """
    cards = len(points) - 1
    bids = np.arange(cards + 1)
    ways = [math.comb(cards, bid) * (players - 1) ** (cards - bid) for bid in range(cards + 1)]
    shares = np.array(ways, float) / players**cards
    if points[0, 0] > points[(fair := -(-cards // players)), fair]:
        shares = (shares + (bids == 0)) / 2
    made = 0.6 + 0.25 / cards
    under, over = points[bids, abs(bids - 1)], points[bids, cards - abs(cards - bids - 1)]
    scores, weights = (
        [points[bids, bids], under, over],
        np.outer([2 * made, 1 - made, 1 - made], shares),
    )
    mean = np.average(scores, weights=weights)
    return round(mean), round(math.sqrt(np.average((scores - mean) ** 2, weights=weights)))
