"""A finished deal of Peskac: as the loop notes it, as rows, and in a run's tallies."""

import numpy as np

from ohio_lab.cards.notation import CODES
from ohio_lab.cards.sets import DECK_SIZE, TWOS
from ohio_lab.compiler.bits import add_to, count, first_bit, unsigned
from ohio_lab.compiler.jit import Record, inline
from ohio_lab.core import steps
from ohio_lab.core.game import Results, RowColumn
from ohio_lab.core.match import POINT
from ohio_lab.core.rules import GameRules, rounds_of
from ohio_lab.engine.tallies import Counts, Scale, add_round_tallies, share_wins
from ohio_lab.games.peskac.rules.dtypes import CARDS, GIFT, KINDS, MINUSES, PLAYERS, ROUND
from ohio_lab.games.peskac.rules.minuses import HEARTS, KING_OF_SPADES, SPADES
from ohio_lab.games.peskac.rules.sevens import ACE, KING, SEVENS

# What one seat did in one deal. Its position counts from the holder of the opening card.
RESULT = np.dtype(
    [("hand", "i8"), ("score", "i4"), ("gifts_given", "i2"), ("gifts_received", "i2")]
    + [(name, "i1") for name in ("position", "tricks", "took_king", "place")],
    align=True,
)


@steps.note_result.register(ROUND)
def note_result(round: Record, deal: Record, position: int, result: Record) -> None:
    table = deal.table
    result.hand = deal.dealt[position]
    result.position, result.tricks = (position - table.opener) % PLAYERS, table.tricks[position]
    result.took_king, result.place = table.king_taker == position, table.places[position]
    result.gifts_given = table.gifts_given[position]
    result.gifts_received = table.gifts_received[position]


def move_code(move: int) -> str:
    """Write an entry of a deal's `cards`: a gift is `>KS`."""
    return f">{CODES[move - GIFT]}" if move >= GIFT else CODES[move]


BLOCKS = 100  # as stored runs have them. A position does not follow the turn of the seats.
# Every group counts its cases, their points, and those that took K♠ or finished first.
CASES, POINTS, FATE = range(3)
FEATURES = (
    "spades, with K♠", "spades, without K♠", "hearts",
    "sevens", "aces", "kings", "gifts given", "gifts received",
)  # fmt: skip
MINUSES_FEATURES = 3


@inline
def _add(cell: np.ndarray, points: int, fate: int) -> None:
    add_to(cell, CASES, 1)
    add_to(cell, POINTS, points)
    add_to(cell, FATE, fate)


@inline
def _count_seat(tallies: Counts, block: int, seat: int, kind: int, result: Record) -> None:
    hand, points = result.hand, result.score // POINT
    deals, cards, features = (
        tallies[0][block, seat],
        tallies[1][block, seat],
        tallies[2][block, seat],
    )
    fate = result.took_king + (result.place == 1)
    _add(deals[kind, result.position, result.place], points, fate)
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
    for _ in range(CARDS):
        card = first_bit(hand)
        hand &= hand - 1
        _add(cards[kind, unsigned(CARDS * (card >> 4) + (card & 15))], points, fate)


@add_round_tallies.register(RESULT)
def _add_rounds(
    game: np.ndarray, tallies: Counts, scale: Scale, kinds: np.ndarray, bots: np.ndarray,
    number: int, scratch: np.ndarray,
) -> None:  # fmt: skip
    wins, halves, leads, block = scratch[0], scratch[1:3], scratch[3], number % BLOCKS
    for seat in range(PLAYERS):
        halves[0, seat] = halves[1, seat] = 0
        for round, kind in enumerate(kinds):
            halves[kind, seat] += game[round, seat].score // POINT
            _count_seat(tallies, block, seat, kind, game[round, seat])
    for kind in range(len(KINDS) if len(kinds) > 1 else 0):
        share_wins(halves[kind, :PLAYERS], leads, scale.whole_win)
        for seat in range(PLAYERS):
            half, points = tallies[3][block, kind], halves[kind, seat]
            add_to(half, 0, 1)
            add_to(half, 1, points)
            add_to(half, 2, points * points)
            add_to(half, 3, leads[seat] * wins[seat])


class PeskacResults(Results):
    dtype = RESULT

    def tally_shapes(self, rules: GameRules) -> dict[str, tuple[int, ...]]:
        """Each is by block of games, and all but the last then by seat."""
        seats, kinds, counts = (BLOCKS, PLAYERS), len(KINDS), FATE + 1
        return {
            "deals": (*seats, kinds, PLAYERS, PLAYERS + 1, counts),  # by kind, position and place
            "cards": (*seats, kinds, DECK_SIZE, counts),  # by kind and a card dealt
            "features": (*seats, len(FEATURES), CARDS + 1, counts),  # by feature and how many of it
            # By kind: cases, a seat's total in that half, its square, and its product of shares in
            # the lead of that half and in the win.
            "halves": (BLOCKS, kinds, 4),
        }

    def round_groups(self, rules: GameRules) -> list[int]:
        return [int(kind) for kind in rounds_of(rules)["kind"]]

    def row_columns(self, rules: GameRules, results: np.ndarray) -> dict[str, RowColumn]:
        """Return the columns, masked where a half has no such thing."""
        kinds = np.broadcast_to(rounds_of(rules)["kind"][:, None], results.shape)
        columns: dict[str, RowColumn] = {"bid": np.ma.masked_all(results.shape, np.int8)}
        for kind, names in enumerate(
            [("tricks", "took_king"), ("place", "gifts_given", "gifts_received")]
        ):
            columns |= {name: np.ma.masked_where(kinds != kind, results[name]) for name in names}
        return columns | {"kind": (kinds, KINDS)}
