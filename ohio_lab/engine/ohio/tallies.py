"""The counts of a run of Ohio."""

from typing import NamedTuple

import numpy as np

from ohio_lab.core.bits import either, natural
from ohio_lab.core.counting import add_to
from ohio_lab.core.jit import inline
from ohio_lab.engine.totals import Scale, count_game, total_shapes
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


def round_groups(rules: Rules) -> list[int]:
    return [sizes_of(rules).index(cards) for cards in rules.hand_sizes]


@inline
def add_game(
    game: np.ndarray, tallies: Tallies, scale: Scale, sizes: np.ndarray, bots: np.ndarray,
    number: int, scratch: np.ndarray,
) -> None:  # fmt: skip
    players, different_bids = len(bots), tallies.tricks.shape[2]
    totals, wins, scores, outcomes = scratch[0, :players], scratch[1], scratch[2], scratch[3]
    for seat in range(players):
        totals[seat] = 0
        for round in range(len(sizes)):
            totals[seat] += game[round, seat].score
        totals[seat] = totals[seat] / scale.unit
    count_game(tallies, scale, totals, wins)

    for round in range(len(sizes)):
        deal, size, total_bid = game[round], natural(sizes[round]), 0
        for seat in range(players):
            total_bid += deal[seat].bid
        total = natural(total_bid)
        for seat in range(players):
            bid, tricks = deal[seat].bid, deal[seat].tricks
            score = scores[seat] = int(deal[seat].score / scale.unit)
            outcome = outcomes[seat] = OVERBID * (bid > tricks) + UNDERBID * (bid < tricks)
            cell = tallies.cells[seat, size, natural(deal[seat].position), total, natural(bid)]
            add_to(cell, outcome, 1)
            add_to(cell, SCORE, score)
            add_to(cell, SCORE_SQUARED, score * score)
            add_to(cell, WINS, wins[seat])
            add_to(tallies.tricks[seat, size, natural(bid)], tricks, 1)
            for other in range(seat):
                bot = bots[seat] if bots[seat] == bots[other] else players
                shared_bid = either(bid == deal[other].bid, bid, different_bids)
                pair = tallies.pairs[size, total, natural(bot), natural(shared_bid)]
                add_to(pair, 3 * outcome + outcomes[other], 1)
                add_to(pair, PAIR_SCORES, score + scores[other])
                add_to(pair, PAIR_PRODUCT, score * scores[other])
