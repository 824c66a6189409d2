"""Counts that take the same memory however many games are played.

Everything is a whole number, so no result depends on the order of adding. Scores are counted in
`unit`s, the largest step that divides them all, which keeps their squares small.
"""

import math
from typing import NamedTuple

import numpy as np

from ohio_lab.core.errors import InputError
from ohio_lab.core.jit import inline, kernel
from ohio_lab.games.ohio.rules import Rules
from ohio_lab.games.ohio.state import MAX_PLAYERS
from ohio_lab.games.rulebook import rounds_of

MADE, OVERBID, UNDERBID = 0, 1, 2  # an overbid takes fewer tricks than it named
SCORE, SCORE_SQUARED, WINS = 3, 4, 5  # with the outcomes, what a cell counts
PAIR_SCORES, PAIR_PRODUCT = 9, 10  # after the nine pairs of outcomes, what a pair counts
WHOLE_WIN = math.lcm(*range(1, MAX_PLAYERS + 1))  # any number of tied winners can share it
MAX_BINS = 4096


class Scale(NamedTuple):
    """How scores are counted. The last two place a game's total in the histogram."""

    unit: int  # in hundredths of a point
    lowest_total: int
    bin_width: int


class Tallies(NamedTuple):
    """`size` indexes the different hand sizes of the schedule, smallest first."""

    cells: np.ndarray  # by seat, size, position, total bid and bid
    # Pairs of seats in one deal, by size, total bid, and the bot and the bid if the two share
    # them (otherwise the last index). They measure how far a deal's seats move together.
    pairs: np.ndarray
    tricks: np.ndarray  # by seat, size, bid and tricks
    totals: np.ndarray  # by seat: the sums of games' scores, and of shares of the win
    products: np.ndarray  # by two seats: the sums of the products of those
    finals: np.ndarray  # by seat, a histogram of games' scores


def sizes_of(rules: Rules) -> list[int]:
    return sorted(set(rules.hand_sizes))


def _extremes(rules: Rules) -> tuple[int, int, int]:
    points = rounds_of(rules)["points"]
    unit = int(np.gcd.reduce(points, axis=None)) or 1
    lowest, highest = (int(pick(points, axis=(1, 2)).sum()) // unit for pick in (np.min, np.max))
    return unit, lowest, highest


def scale_of(rules: Rules) -> Scale:
    unit, lowest, highest = _extremes(rules)
    return Scale(unit, lowest, (highest - lowest) // MAX_BINS + 1)


def check_capacity(rules: Rules, games: int) -> None:
    _, lowest, highest = _extremes(rules)
    most = 2**63 // (max(-lowest, highest, 1) * rules.players) ** 2
    if games > most:
        raise InputError(f"Scores this large and fine can be summed over {most:,} games at most.")


def empty_tallies(rules: Rules) -> Tallies:
    players, sizes, bids = rules.players, len(sizes_of(rules)), max(rules.hand_sizes) + 1
    totals = players * (bids - 1) + 1
    shapes = (
        (players, sizes, players, totals, bids, WINS + 1),
        (sizes, totals, players + 1, bids + 1, PAIR_PRODUCT + 1),
        (players, sizes, bids, bids),
        (players, 2),
        (players, players, 2),
        (players, MAX_BINS),
    )
    return Tallies(*(np.zeros(shape, np.int64) for shape in shapes))


def add_games(tallies: Tallies, rules: Rules, names: list[str], results: np.ndarray) -> None:
    """Count a chunk's results. Seats with one name are one bot, known by its first seat."""
    sizes = np.searchsorted(sizes_of(rules), rules.hand_sizes)
    bots = np.array([names.index(name) for name in names])
    _add_games(tallies, scale_of(rules), sizes, bots, results, np.zeros((4, len(names)), np.int64))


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
def _count_game(tallies: Tallies, scale: Scale, totals: np.ndarray, wins: np.ndarray) -> None:
    for seat in range(len(totals)):
        tallies.totals[seat, 0] += totals[seat]
        tallies.totals[seat, 1] += wins[seat]
        tallies.finals[seat, (totals[seat] - scale.lowest_total) // scale.bin_width] += 1
        for other in range(len(totals)):
            tallies.products[seat, other, 0] += totals[seat] * totals[other]
            tallies.products[seat, other, 1] += wins[seat] * wins[other]


@kernel
def _add_games(
    tallies: Tallies,
    scale: Scale,
    sizes: np.ndarray,
    bots: np.ndarray,
    results: np.ndarray,
    scratch: np.ndarray,
) -> None:
    totals, wins, scores, outcomes = scratch[0], scratch[1], scratch[2], scratch[3]
    players, different_bids = len(bots), tallies.tricks.shape[2]
    for game in range(len(results)):
        for seat in range(players):
            totals[seat] = 0
            for round in range(len(sizes)):
                totals[seat] += results[game, round, seat].score
            totals[seat] = totals[seat] / scale.unit
        share_wins(totals, wins)
        _count_game(tallies, scale, totals, wins)

        for round, size in enumerate(sizes):
            deal, total_bid = results[game, round], 0
            for seat in range(players):
                total_bid += deal[seat].bid
            for seat in range(players):
                bid, tricks = deal[seat].bid, deal[seat].tricks
                score = scores[seat] = int(deal[seat].score / scale.unit)
                outcome = outcomes[seat] = OVERBID * (bid > tricks) + UNDERBID * (bid < tricks)
                cell = tallies.cells[seat, size, deal[seat].position, total_bid, bid]
                cell[outcome] += 1
                cell[SCORE] += score
                cell[SCORE_SQUARED] += score * score
                cell[WINS] += wins[seat]
                tallies.tricks[seat, size, bid, tricks] += 1
                for other in range(seat):
                    bot = bots[seat] if bots[seat] == bots[other] else players
                    shared_bid = bid if bid == deal[other].bid else different_bids
                    pair = tallies.pairs[size, total_bid, bot, shared_bid]
                    pair[3 * outcome + outcomes[other]] += 1
                    pair[PAIR_SCORES] += score + scores[other]
                    pair[PAIR_PRODUCT] += score * scores[other]
