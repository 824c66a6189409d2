"""The counts of a run of Ohio."""

from typing import Any

import numpy as np

from ohio_lab.compiler.bits import add_to, select, unsigned
from ohio_lab.compiler.jit import Record
from ohio_lab.engine.tallies import BIDS_MADE, NILS, Scale, add_round_tallies, add_to_sums
from ohio_lab.games.ohio.results import RESULT
from ohio_lab.games.ohio.rules import Rules
from ohio_lab.model.rules import GameRules

MADE, OVERBID, UNDERBID = 0, 1, 2  # an overbid takes fewer tricks than it named
SCORE, SCORE_SQUARED, WINS = 3, 4, 5  # with the outcomes, what a cell counts
PAIR_SCORES, PAIR_PRODUCT = 9, 10  # after the nine pairs of outcomes, what a pair counts


def sizes_of(rules: GameRules) -> list[int]:
    return sorted(set(rules.hand_sizes))


def tally_shapes(rules: Rules) -> dict[str, tuple[int, ...]]:
    """A `size` is a place among the schedule's different hand sizes, smallest first."""
    players, sizes, bids = rules.players, len(sizes_of(rules)), max(rules.hand_sizes) + 1
    totals = players * (bids - 1) + 1
    return {
        # By seat, size, position, total bid and bid.
        "cells": (players, sizes, players, totals, bids, WINS + 1),
        # Pairs of seats in one deal, by size, total bid, and the bot and the bid if the two share
        # them (otherwise the last index). They measure how far a deal's seats move together.
        "pairs": (sizes, totals, players + 1, bids + 1, PAIR_PRODUCT + 1),
        "tricks": (players, sizes, bids, bids),  # by seat, size, bid and tricks
    }


def round_groups(rules: Rules) -> list[int]:
    return [sizes_of(rules).index(cards) for cards in rules.hand_sizes]


@add_round_tallies.register(RESULT)
def _add_rounds(
    game: np.ndarray, tallies: Any, scale: Scale, sizes: np.ndarray, bots: np.ndarray,
    number: int, scratch: np.ndarray,
) -> None:  # fmt: skip
    cells, pairs, tricks_taken = tallies
    players, different_bids = len(bots), tricks_taken.shape[2]
    wins, scores, outcomes = scratch[0], scratch[1], scratch[2]
    for round in range(len(sizes)):
        deal, size, total_bid = game[round], unsigned(sizes[round]), 0
        for seat in range(players):
            total_bid += deal[seat].bid
        total = unsigned(total_bid)
        for seat in range(players):
            bid, tricks = deal[seat].bid, deal[seat].tricks
            score = scores[seat] = int(deal[seat].score / scale.unit)
            outcome = outcomes[seat] = OVERBID * (bid > tricks) + UNDERBID * (bid < tricks)
            cell = cells[seat, size, unsigned(deal[seat].position), total, unsigned(bid)]
            add_to(cell, outcome, 1)
            add_to(cell, SCORE, score)
            add_to(cell, SCORE_SQUARED, score * score)
            add_to(cell, WINS, wins[seat])
            add_to(tricks_taken[seat, size, unsigned(bid)], tricks, 1)
            for other in range(seat):
                bot = bots[seat] if bots[seat] == bots[other] else players
                shared_bid = select(bid == deal[other].bid, bid, different_bids)
                pair = pairs[size, total, unsigned(bot), unsigned(shared_bid)]
                add_to(pair, 3 * outcome + outcomes[other], 1)
                add_to(pair, PAIR_SCORES, score + scores[other])
                add_to(pair, PAIR_PRODUCT, score * scores[other])


@add_to_sums.register(RESULT)
def _add_bid(result: Record, sums: np.ndarray) -> None:
    sums[BIDS_MADE] += result.bid == result.tricks
    sums[NILS] += result.bid == 0
