"""Scoring systems. Whatever its source, a round's scoring ends as a table of bid against tricks."""

import math
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import asdict, dataclass
from functools import cache, partial

import numpy as np

from ohio_lab.base.errors import InputError, brief, finite_number
from ohio_lab.base.text import choose, printable
from ohio_lab.games.ohio.rules.formulas import NegativeRootError, calculator, names_in, read_formula

MAX_POINTS, MODERATE_NIL, OHIO_NIL = 10_000, 100, 50
# The coefficients that a formula for `made` or `missed` takes the place of.
TERMS = {
    "made": ("per_bid", "per_bid_squared"),
    "missed": ("per_trick", "per_miss", "per_miss_squared"),
}

PointsTable = tuple[tuple[float, ...], ...]  # one round's, by bid and then tricks


@dataclass(frozen=True)
class System:
    """A named system's coefficients, changed or not. `made` and `missed` may be whole formulas."""

    system: str
    made: float | str = 0
    per_bid: float = 0
    per_bid_squared: float = 0
    missed: float | str = 0
    per_trick: float = 0
    per_miss: float = 0
    per_miss_squared: float = 0

    def in_round(self, cards: int, round: int, rounds: int) -> Callable[[int, int], float]:
        """Return the points of one round, as a function of the bid and the tricks."""
        known = {"cards": cards, "round": round, "rounds": rounds}
        made, missed = (
            calculator(side, known) if isinstance(side, str) else partial(self._plus_terms, side)
            for side in (self.made, self.missed)
        )
        return lambda bid, tricks: (made if bid == tricks else missed)(bid, tricks)

    def _plus_terms(self, points: float, bid: int, tricks: int) -> float:
        if not (miss := abs(bid - tricks)):
            return points + self.per_bid * bid + self.per_bid_squared * bid**2
        points += self.per_trick * tricks
        return points + self.per_miss * miss + self.per_miss_squared * miss**2

    @property
    def own_nil_bonus(self) -> float | None:
        """The nil bonus that is part of this system, and comes and goes with it."""
        return OHIO_NIL if self.system == "ohio" and not isinstance(self.made, str) else None

    @property
    def counts_rounds(self) -> bool:
        """Whether a round's points depend on its place in the game."""
        formulas = [side for side in (self.made, self.missed) if isinstance(side, str)]
        return any(names_in(formula) & {"round", "rounds"} for formula in formulas)

    def __str__(self) -> str:
        usual = asdict(SYSTEMS[self.system])
        changes = ", ".join(
            f"{key} = {value if isinstance(value, str) else format(value, 'g')}"
            for key, value in asdict(self).items()
            if value != usual[key]
        )
        if isinstance(self.made, str) and isinstance(self.missed, str):
            return changes
        return f"{self.system} with {changes}" if changes else self.system


@dataclass(frozen=True)
class Tabulated:
    """What a function or a formula gave for each round, bid and tricks. It outlives them."""

    function: str
    points: tuple[PointsTable, ...]

    def __call__(self, bid: int, tricks: int, round: int) -> float:
        try:
            return self.points[round - 1][bid][tricks]
        except IndexError:
            raise InputError(
                f"The stored scoring {self.function} does not cover this schedule. "
                "Give the scoring again."
            ) from None


Scoring = System | Callable[[int, int, int], float]

SYSTEMS = {
    system.system: system
    for system in (
        System("ohio", made=10, per_bid_squared=1),
        System("exact", made=10, per_bid=1),
        System("basic", made=10, per_bid=1, per_trick=1),
        System("romanian", made=5, per_bid=1, per_miss=-1),
        System("wizard", made=20, per_bid=10, per_miss=-10),
        System("squares", made=10, per_bid_squared=1, per_miss_squared=-1),
    )
}


def scoring_name(scoring: Scoring) -> str:
    if isinstance(scoring, System):
        return str(scoring)
    if isinstance(scoring, Tabulated):
        return scoring.function
    return printable(getattr(scoring, "__name__", type(scoring).__name__))


def read_scoring(value: object, inherited: Scoring) -> Scoring:
    """Read a system's name, a table of changed coefficients or formulas, or a function."""
    if isinstance(value, System) or callable(value):
        return value
    if isinstance(value, str):
        if any(map(str.isdigit, value)):
            raise InputError(
                f"scoring names a system: {', '.join(SYSTEMS)}. To say what a bid is worth, set "
                f"scoring.made or scoring.missed to {brief(value)}."
            )
        return SYSTEMS[choose("scoring system", value, SYSTEMS)]
    if not isinstance(value, Mapping):
        raise InputError(f"scoring must be a system's name or coefficients, not {brief(value)}.")
    if value.keys() == {"function", "points"}:
        try:
            tables = tuple(tuple(map(tuple, table)) for table in value["points"])
        except TypeError:
            raise InputError("scoring.points must list each round's table of points.") from None
        return Tabulated(printable(str(value["function"])), tables)

    changes = {choose("scoring key", k, asdict(SYSTEMS["ohio"])): v for k, v in value.items()}
    if "system" in changes:
        inherited = SYSTEMS[choose("scoring system", changes.pop("system"), SYSTEMS)]
    if not isinstance(inherited, System):
        raise InputError("scoring coefficients need a `system` to change.")
    return _changed(inherited, changes)


def _changed(system: System, changes: Mapping[str, object]) -> System:
    parts, usual = asdict(system), asdict(SYSTEMS[system.system])
    for key, value in changes.items():
        if key in TERMS and isinstance(formula := _as_number(value), str):
            parts[key] = read_formula(f"scoring.{key}", formula)
        else:
            parts[key] = read_points(f"scoring.{key}", value)
    for side, terms in TERMS.items():
        for term in terms if isinstance(parts[side], str) else ():
            if term in changes and parts[term] != usual[term]:
                raise InputError(f"scoring.{side} is a formula, so put scoring.{term} into it.")
            parts[term] = usual[term]
    return System(**parts)


def _as_number(value: object) -> object:
    if isinstance(value, str):
        with suppress(ValueError):
            return float(value.replace("−", "-"))
    return value


def read_points(name: str, value: object) -> float:
    """Return a number of points that is within the limits. It may have been typed in quotes."""
    return finite_number(name, _as_number(value), MAX_POINTS)


def tabulate(scoring: Scoring, cards: int, round: int, rounds: int = 1) -> PointsTable:
    """Return the points of round number `round` of a game of `rounds`."""
    score = (
        scoring.in_round(cards, round, rounds)
        if isinstance(scoring, System)
        else lambda bid, tricks: scoring(bid, tricks, round)
    )

    def points(bid: int, tricks: int) -> float:
        where = f"The score for bid {bid} and {tricks} tricks in round {round}"
        try:
            value = score(bid, tricks)
        except InputError:
            raise
        except ZeroDivisionError as error:
            raise InputError(f"{where} divides by zero.") from error
        except NegativeRootError as error:
            raise InputError(f"{where} takes the root of a negative number.") from error
        except OverflowError as error:
            raise InputError(f"{where} is too large: the limit is {MAX_POINTS:,}.") from error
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
