"""The counts of a run of Peskac, kept apart for blocks of games so that intervals can follow."""

from typing import NamedTuple

import numpy as np

from ohio_lab.core.bits import count, first_bit, natural
from ohio_lab.core.cards import DECK_SIZE, TWOS
from ohio_lab.core.counting import add_to
from ohio_lab.core.jit import Record, inline
from ohio_lab.engine.totals import BLOCKS, Scale, count_game, share_wins, total_shapes
from ohio_lab.games.peskac.minuses import HEARTS, KING_OF_SPADES, SPADES
from ohio_lab.games.peskac.rules import PeskacRules
from ohio_lab.games.peskac.sevens import ACE, KING, SEVENS
from ohio_lab.games.peskac.state import CARDS, KINDS, MINUSES, PLAYERS
from ohio_lab.games.rulebook import POINT

# Every group counts its cases, their points, and those that took K♠ or finished first.
CASES, POINTS, FATE = range(3)
FEATURES = (
    "spades, with K♠", "spades, without K♠", "hearts",
    "sevens", "aces", "kings", "gifts given", "gifts received",
)  # fmt: skip
MINUSES_FEATURES = 3


class Tallies(NamedTuple):
    totals: np.ndarray
    products: np.ndarray
    finals: np.ndarray
    deals: np.ndarray  # by block, seat, kind, position and place
    cards: np.ndarray  # by block, seat, kind and a card dealt
    features: np.ndarray  # by block, seat, feature and how many of it, up to `CARDS`
    # By block and kind: cases, a seat's total in that half, its square, and its product of
    # shares in the lead of that half and in the win.
    halves: np.ndarray


def empty_tallies(rules: PeskacRules) -> Tallies:
    groups = [
        (len(KINDS), PLAYERS, PLAYERS + 1),
        (len(KINDS), DECK_SIZE),
        (len(FEATURES), CARDS + 1),
    ]
    shapes = [(BLOCKS, PLAYERS, *group, FATE + 1) for group in groups] + [(BLOCKS, len(KINDS), 4)]
    return Tallies(*(np.zeros(shape, np.int64) for shape in [*total_shapes(rules), *shapes]))


def round_groups(rules: PeskacRules) -> list[int]:
    return [KINDS.index(kind) for kind in rules.schedule]


@inline
def _add(cell: np.ndarray, points: int, fate: int) -> None:
    add_to(cell, CASES, 1)
    add_to(cell, POINTS, points)
    add_to(cell, FATE, fate)


@inline
def _count_seat(tallies: Tallies, block: int, seat: int, kind: int, result: Record) -> None:
    hand, points, features = result.hand, result.score // POINT, tallies.features[block, seat]
    fate = result.took_king + (result.place == 1)
    _add(tallies.deals[block, seat, kind, result.position, result.place], points, fate)
    if kind == MINUSES:
        _add(features[int(hand & KING_OF_SPADES == 0), count(hand & SPADES)], points, fate)
        _add(features[2, count(hand & HEARTS)], points, fate)
    else:
        numbers = (
            count(hand & SEVENS), count(hand & TWOS << ACE), count(hand & TWOS << KING),
            min(result.gifts_given, CARDS), min(result.gifts_received, CARDS),
        )  # fmt: skip
        for feature, number in enumerate(numbers):
            _add(features[MINUSES_FEATURES + feature, number], points, fate)
    cards = tallies.cards[block, seat, kind]
    for _ in range(CARDS):
        card = first_bit(hand)
        hand &= hand - 1
        _add(cards[natural(CARDS * (card >> 4) + (card & 15))], points, fate)


@inline
def add_game(
    game: np.ndarray, tallies: Tallies, scale: Scale, kinds: np.ndarray, bots: np.ndarray,
    number: int, scratch: np.ndarray,
) -> None:  # fmt: skip
    totals, wins, leads, block = scratch[2, :PLAYERS], scratch[3], scratch[4], number % BLOCKS
    for seat in range(PLAYERS):
        scratch[0, seat] = scratch[1, seat] = 0
        for round, kind in enumerate(kinds):
            scratch[kind, seat] += game[round, seat].score // POINT
            _count_seat(tallies, block, seat, kind, game[round, seat])
        totals[seat] = (scratch[0, seat] + scratch[1, seat]) * POINT / scale.unit
    count_game(tallies, scale, totals, wins)
    for kind in range(len(KINDS) if len(kinds) > 1 else 0):
        share_wins(scratch[kind, :PLAYERS], leads)
        for seat in range(PLAYERS):
            half, points = tallies.halves[block, kind], scratch[kind, seat]
            add_to(half, 0, 1)
            add_to(half, 1, points)
            add_to(half, 2, points * points)
            add_to(half, 3, leads[seat] * wins[seat])
