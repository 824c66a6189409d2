"""A finished deal of Ohio: as the loop notes it, as rows, and in a run's tallies."""

import numpy as np

from ohio_lab.compiler.bits import add_to, unsigned
from ohio_lab.compiler.jit import Record, inline
from ohio_lab.core import steps
from ohio_lab.core.game import Results, RowColumn
from ohio_lab.core.match import MAX_PLAYERS
from ohio_lab.core.rules import GameRules
from ohio_lab.engine.tallies import Counts, Scale, add_round_tallies, add_to_sums
from ohio_lab.games.ohio.rules.dtypes import ROUND

# What one seat did in one deal.
RESULT = np.dtype([("score", "i4"), ("position", "i1"), ("bid", "i1"), ("tricks", "i1")], True)


@steps.note_result.register(ROUND)
def note_result(round: Record, deal: Record, position: int, result: Record) -> None:
    result.position = position
    result.bid, result.tricks = deal.table.bids[position], deal.table.tricks[position]


BIDS_MADE, NILS = 1, 2  # a seat's sums over a game, after its points
MADE, OVERBID, UNDERBID = 0, 1, 2  # an overbid takes fewer tricks than it named
SCORE, SCORE_SQUARED, WINS = 3, 4, 5  # with the outcomes, what a cell counts
SAMPLE_HANDS = 2**16  # in the first games, which are kept whole
SAMPLE_BID = 32  # a hand is kept as 1 + tricks + this times the bid, and 0 is a hand not played


def sizes_of(rules: GameRules) -> list[int]:
    """Return the schedule's different hand sizes, smallest first."""
    return sorted(set(rules.hand_sizes))


@inline
def _add_hand(cell: np.ndarray, outcome: int, score: int, win: int) -> None:
    add_to(cell, outcome, 1)
    add_to(cell, SCORE, score)
    add_to(cell, SCORE_SQUARED, score * score)
    add_to(cell, WINS, win)


@add_round_tallies.register(RESULT)
def _add_rounds(
    game: np.ndarray, tallies: Counts, scale: Scale, sizes: np.ndarray, bots: np.ndarray,
    number: int, scratch: np.ndarray,
) -> None:  # fmt: skip
    cells, sample, tricks_taken, rounds = tallies
    players, wins = min(len(bots), MAX_PLAYERS), scratch[0]
    for round in range(len(sizes)):
        deal, size, total_bid = game[round], unsigned(sizes[round]), 0
        for seat in range(players):
            total_bid += deal[seat].bid
        total = unsigned(total_bid)
        for seat in range(players):
            bid, tricks = deal[seat].bid, deal[seat].tricks
            score = int(deal[seat].score / scale.unit)
            position = unsigned(deal[seat].position)
            outcome = OVERBID * (bid > tricks) + UNDERBID * (bid < tricks)
            _add_hand(cells[seat, size, position, total, unsigned(bid)], outcome, score, wins[seat])
            _add_hand(rounds[seat, round, position, unsigned(bid)], outcome, score, wins[seat])
            add_to(tricks_taken[seat, size, unsigned(bid)], tricks, 1)
            if number < len(sample):
                add_to(sample[number, round], seat, 1 + int(tricks) + SAMPLE_BID * int(bid))


@add_to_sums.register(RESULT)
def _add_bid(result: Record, sums: np.ndarray) -> None:
    sums[BIDS_MADE] += result.bid == result.tricks
    sums[NILS] += result.bid == 0


class OhioResults(Results):
    dtype, rates = RESULT, ("exact_rate", "nil_rate")

    def tally_shapes(self, rules: GameRules) -> dict[str, tuple[int, ...]]:
        """Return the shapes of a run's tallies. A `size` is a place among `sizes_of`."""
        players, sizes, bids = rules.players, len(sizes_of(rules)), max(rules.hand_sizes) + 1
        totals, rounds = players * (bids - 1) + 1, len(rules.hand_sizes)
        return {
            # By seat, size, position, total bid and bid.
            "cells": (players, sizes, players, totals, bids, WINS + 1),
            # By game, round and seat. It shows how far the hands of one game move together.
            "sample": (SAMPLE_HANDS // (rounds * players), rounds, players),
            "tricks": (players, sizes, bids, bids),  # by seat, size, bid and tricks
            "rounds": (
                players,
                rounds,
                players,
                bids,
                WINS + 1,
            ),  # by seat, round, position and bid
        }

    def round_groups(self, rules: GameRules) -> list[int]:
        return [sizes_of(rules).index(cards) for cards in rules.hand_sizes]

    def row_columns(self, rules: GameRules, results: np.ndarray) -> dict[str, RowColumn]:
        return {"bid": results["bid"], "tricks": results["tricks"]}
