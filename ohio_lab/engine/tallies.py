"""The counts behind a run's tables, which take the same memory however many are played.

Everything is a whole number, so no result depends on the order of adding. Scores are counted in
`unit`s, the largest step that divides them all, which keeps their squares small.
"""

import math
from collections import namedtuple
from collections.abc import Iterable
from functools import cache
from typing import Any, NamedTuple

import numpy as np

from ohio_lab.base.errors import InputError
from ohio_lab.compiler.bits import add_to, select, unsigned
from ohio_lab.compiler.generics import generic
from ohio_lab.compiler.jit import Record, inline, kernel
from ohio_lab.core.game import game_of
from ohio_lab.core.match import MAX_PLAYERS
from ohio_lab.core.rules import GameRules

Counts = tuple[np.ndarray, ...]
SCRATCH, WINS, TOTALS = (5, MAX_PLAYERS), 0, 1  # room to work in, and two of its rows
POINTS = 0  # the first of a seat's sums over a game; the rest are its game's `rates`
MAX_BINS = 4096


class Scale(NamedTuple):
    """How scores are counted. The middle two place a game's total in the histogram."""

    unit: int  # in hundredths of a point
    lowest_total: int
    bin_width: int
    whole_win: int


def whole_win(players: int) -> int:
    """Return the count for one win, which any number of tied winners can share."""
    return math.lcm(*range(1, max(players, 7) + 1))  # stored runs of up to seven count in 420ths


def scale_of(rules: GameRules) -> Scale:
    unit, lowest, highest = rules.score_range()
    return Scale(unit, lowest, (highest - lowest) // MAX_BINS + 1, whole_win(rules.players))


def check_capacity(rules: GameRules, games: int) -> None:
    _, lowest, highest = rules.score_range()
    most = 2**63 // (max(-lowest, highest, 1) * rules.players) ** 2
    if games > most:
        raise InputError(f"Scores this large and fine can be summed over {most:,} games at most.")


@cache
def _tallies_class(names: tuple[str, ...]) -> Any:
    def pickled(tallies: Counts) -> tuple[object, ...]:
        return _tallies_from, (names, tuple(tallies))

    tallies = namedtuple("Tallies", names)  # type: ignore[misc]
    setattr(tallies, "__reduce__", pickled)  # noqa: B010
    return tallies


def _tallies_from(names: tuple[str, ...], arrays: Iterable[np.ndarray]) -> Any:
    return _tallies_class(names)(*arrays)


def empty_tallies(rules: GameRules) -> Any:
    """Return a named tuple of the three tallies that every game has, and then the game's own.

    `totals` sums each seat's scores and shares of the win, `products` sums the products of those
    for two seats, and `finals` is each seat's histogram of scores.
    """
    seats = rules.players
    shapes = {"totals": (seats, 2), "products": (seats, seats, 2), "finals": (seats, MAX_BINS)}
    shapes |= game_of(rules).results.tally_shapes(rules)
    return _tallies_from(tuple(shapes), (np.zeros(shape, np.int64) for shape in shapes.values()))


@inline
def share_wins(totals: np.ndarray, wins: np.ndarray, whole: int) -> None:
    best, winners, players = totals[0], 0, min(len(totals), MAX_PLAYERS)
    for seat in range(players):
        total = totals[seat]
        best, winners = max(best, total), select(total > best, 1, winners + (total == best))
    share = int(unsigned(whole) // unsigned(winners))
    for seat in range(players):
        wins[seat] = select(totals[seat] == best, share, 0)


@generic
def add_round_tallies(
    game: np.ndarray, tallies: Counts, scale: Scale, groups: np.ndarray, bots: np.ndarray,
    number: int, scratch: np.ndarray,
) -> None:  # fmt: skip
    """Count one game's results, by round and seat, in a tuple of the game's own tallies.

    The first row of `scratch` has each seat's share of the win, and the others are free.
    """


@inline
def add_game(
    game: np.ndarray, tallies: Counts, scale: Scale, groups: np.ndarray, bots: np.ndarray,
    number: int, scratch: np.ndarray,
) -> None:  # fmt: skip
    """Count the game with this `number`. `groups` and `bots` are from `keys_of`."""
    sums, products, finals = tallies[:3]
    players = min(len(bots), MAX_PLAYERS)  # told that a loop is short, LLVM keeps it plain
    for seat in range(players):
        points = 0
        for round in range(len(groups)):
            points += game[round, seat].score
        scratch[TOTALS, seat] = int(points / scale.unit)
    share_wins(scratch[TOTALS, :players], scratch[WINS], scale.whole_win)
    for seat in range(players):
        total, win = scratch[TOTALS, seat], scratch[WINS, seat]
        add_to(sums[seat], 0, total)
        add_to(sums[seat], 1, win)
        place = unsigned(total - scale.lowest_total)
        add_to(
            finals[seat], place // unsigned(scale.bin_width) if scale.bin_width > 1 else place, 1
        )
        for other in range(players):
            add_to(products[seat, other], 0, total * scratch[TOTALS, other])
            add_to(products[seat, other], 1, win * scratch[WINS, other])
    add_round_tallies(game, tallies[3:], scale, groups, bots, number, scratch)


def keys_of(rules: GameRules, names: list[str]) -> tuple[Scale, np.ndarray, np.ndarray]:
    """Return the scale, each round's group and each seat's bot: the first seat of that name."""
    groups, bots = game_of(rules).results.round_groups(rules), [names.index(name) for name in names]
    return scale_of(rules), np.array(groups, np.int64), np.array(bots, np.int64)


def add_games(
    tallies: Counts, rules: GameRules, names: list[str], first_game: int, results: np.ndarray
) -> None:
    """Count consecutive games."""
    scratch = np.zeros(SCRATCH, np.int64)
    _add_games(tuple(tallies), *keys_of(rules, names), first_game, results, scratch)


@kernel
def _add_games(
    tallies: Counts, scale: Scale, groups: np.ndarray, bots: np.ndarray, first_game: int,
    results: np.ndarray, scratch: np.ndarray,
) -> None:  # fmt: skip
    for index in range(len(results)):
        add_game(results[index], tallies, scale, groups, bots, first_game + index, scratch)


@generic
def add_to_sums(result: Record, sums: np.ndarray) -> None:
    """Add a seat's result to its sums over a game, other than its points."""


@inline
def sum_game(game: np.ndarray, sums: np.ndarray) -> None:
    for seat in range(len(sums)):
        for measure in range(sums.shape[1]):
            sums[seat, measure] = 0
        for round in range(len(game)):
            sums[seat, POINTS] += game[round, seat].score
            add_to_sums(game[round, seat], sums[seat])


def sums_shape(rules: GameRules, games: int) -> tuple[int, int, int]:
    return games, rules.players, 1 + len(game_of(rules).results.rates)


@kernel
def sum_games(results: np.ndarray, sums: np.ndarray) -> None:
    """Fill in each seat's sums over each game."""
    for index in range(len(results)):
        sum_game(results[index], sums[index])
