"""The counts of a run of Ohio."""

from typing import NamedTuple

import numpy as np

from ohio_lab.core.jit import kernel
from ohio_lab.engine.totals import Scale, count_game, scale_of, total_shapes
from ohio_lab.games.ohio.rules import Rules
from ohio_lab.games.rulebook import GameRules

MADE, OVERBID, UNDERBID = 0, 1, 2  # an overbid takes fewer tricks than it named
SCORE, SCORE_SQUARED, WINS = 3, 4, 5  # with the outcomes, what a cell counts
PAIR_SCORES, PAIR_PRODUCT = 9, 10  # after the nine pairs of outcomes, what a pair counts


class Tallies(NamedTuple):
    """`size` indexes the different hand sizes of the schedule, smallest first."""

    cells: np.ndarray  # by seat, size, position, total bid and bid
    # Pairs of seats in one deal, by size, total bid, and the bot and the bid if the two share
    # them (otherwise the last index). They measure how far a deal's seats move together.
    pairs: np.ndarray
    tricks: np.ndarray  # by seat, size, bid and tricks
    totals: np.ndarray
    products: np.ndarray
    finals: np.ndarray


def sizes_of(rules: GameRules) -> list[int]:
    return sorted(set(rules.hand_sizes))


def empty_tallies(rules: Rules) -> Tallies:
    players, sizes, bids = rules.players, len(sizes_of(rules)), max(rules.hand_sizes) + 1
    totals = players * (bids - 1) + 1
    shapes = (
        (players, sizes, players, totals, bids, WINS + 1),
        (sizes, totals, players + 1, bids + 1, PAIR_PRODUCT + 1),
        (players, sizes, bids, bids),
        *total_shapes(rules),
    )
    return Tallies(*(np.zeros(shape, np.int64) for shape in shapes))


def add_games(
    tallies: Tallies, rules: Rules, names: list[str], first_game: int, results: np.ndarray
) -> None:
    """Count a chunk's results. Seats with one name are one bot, known by its first seat."""
    sizes = np.searchsorted(sizes_of(rules), rules.hand_sizes)
    bots = np.array([names.index(name) for name in names])
    _add_games(tallies, scale_of(rules), sizes, bots, results, np.zeros((4, len(names)), np.int64))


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
        count_game(tallies, scale, totals, wins)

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
