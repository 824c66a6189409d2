"""The counts of whole games, which take the same memory however many are played.

Everything is a whole number, so no result depends on the order of adding. Scores are counted in
`unit`s, the largest step that divides them all, which keeps their squares small.
"""

import math
from typing import Any, NamedTuple

import numpy as np

from ohio_lab.core.bits import natural
from ohio_lab.core.counting import add_to
from ohio_lab.core.errors import InputError
from ohio_lab.core.jit import inline
from ohio_lab.games.ohio.state import MAX_PLAYERS
from ohio_lab.games.rulebook import GameRules, score_range

BLOCKS = 100  # games are dealt round into this many, where an interval needs independent parts
WHOLE_WIN = math.lcm(*range(1, MAX_PLAYERS + 1))  # any number of tied winners can share it
MAX_BINS = 4096


class Scale(NamedTuple):
    """How scores are counted. The last two place a game's total in the histogram."""

    unit: int  # in hundredths of a point
    lowest_total: int
    bin_width: int


def scale_of(rules: GameRules) -> Scale:
    unit, lowest, highest = score_range(rules)
    return Scale(unit, lowest, (highest - lowest) // MAX_BINS + 1)


def check_capacity(rules: GameRules, games: int) -> None:
    _, lowest, highest = score_range(rules)
    most = 2**63 // (max(-lowest, highest, 1) * rules.players) ** 2
    if games > most:
        raise InputError(f"Scores this large and fine can be summed over {most:,} games at most.")


def total_shapes(rules: GameRules) -> list[tuple[int, ...]]:
    """Return the shapes of the three tallies that every game has.

    `totals` sums each seat's scores and shares of the win, `products` sums the products of those
    for two seats, and `finals` is each seat's histogram of scores.
    """
    return [(rules.players, 2), (rules.players, rules.players, 2), (rules.players, MAX_BINS)]


@inline
def share_wins(totals: np.ndarray, wins: np.ndarray) -> None:
    best, winners = totals[0], 0
    for total in totals:
        best = max(best, total)
    for total in totals:
        winners += total == best
    for seat in range(len(totals)):
        wins[seat] = WHOLE_WIN // winners * (totals[seat] == best)


@inline
def count_game(tallies: Any, scale: Scale, totals: np.ndarray, wins: np.ndarray) -> None:
    """Count one game's totals, and fill in `wins`."""
    share_wins(totals, wins)
    for seat in range(len(totals)):
        add_to(tallies.totals[seat], 0, totals[seat])
        add_to(tallies.totals[seat], 1, wins[seat])
        above_lowest = natural(totals[seat] - scale.lowest_total)
        add_to(tallies.finals[seat], above_lowest // natural(scale.bin_width), 1)
        for other in range(len(totals)):
            add_to(tallies.products[seat, other], 0, totals[seat] * totals[other])
            add_to(tallies.products[seat, other], 1, wins[seat] * wins[other])
