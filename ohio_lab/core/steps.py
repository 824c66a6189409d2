"""The compiled half of the contract: a game's three records, and the steps that play a round.

`ROUND` holds the house rules of one round, `TABLE` what every player knows, and `DEAL` the whole
truth. A game makes their dtypes with the functions here, and registers its own version of each
step, as in `@apply_move.register(ROUND)`. A step with a body has a default.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import DTypeLike

from ohio_lab.cards.sets import DECK, DECK_SIZE, NO_CARD
from ohio_lab.compiler.bits import count, members
from ohio_lab.compiler.generics import generic
from ohio_lab.compiler.jit import Record, inline, records
from ohio_lab.compiler.memory import copy_record
from ohio_lab.core.match import MATCH, POINT

DtypeField = tuple[str, DTypeLike] | tuple[str, DTypeLike, tuple[int, ...]]
CARD_SLOTS = DECK_SIZE + 4  # a whole number of words

# What one seat did in one deal. A game may note more.
RESULT = np.dtype([("score", "i4"), ("position", "i1"), ("tricks", "i1")], align=True)


def whole_numbers(*names: str, each: int | None = None) -> list[DtypeField]:
    """Return a record's fields for whole numbers, or for rows of `each` of them."""
    return [(name, "i8") if each is None else (name, "i8", (each,)) for name in names]


def round_dtype(*own: DtypeField) -> np.dtype:
    """Return a game's `ROUND`. `deck` is the set of cards in use, and `new_deck` lists them.

    `usual_score` and `spread` estimate the mean and standard deviation of a player's score.
    """
    shared = whole_numbers("players", "cards", "deck", "usual_score", "spread")
    return np.dtype([*shared, ("new_deck", "i1", (CARD_SLOTS,)), *own], align=True)


def table_dtype(players: int, moves: int, *own: DtypeField) -> np.dtype:
    """Return a game's `TABLE`, for at most so many players and moves. No hidden card is in it."""
    return np.dtype(
        [
            ("match", MATCH),
            ("turn", "i8"),  # the position that chooses next
            ("played", "i8"),  # the set of cards
            ("tricks_left", "i8"),
            ("trick", "i8"),
            ("led", "i8"),  # the set of the suit led; empty before the lead
            ("winning", "i8"),  # the card
            ("winner", "i8"),  # its player
            ("bots_stream", "i8"),
            ("draws", "i8"),  # from that stream, for this move
            ("tricks", "i8", (players,)),
            ("voids", "i8", (players,)),  # the suits that each has shown out of
            *own,
            ("moves", "i1", (moves,)),
        ],
        align=True,
    )


def deal_dtype(table: np.dtype, *own: DtypeField) -> np.dtype:
    """Return a game's `DEAL`. `hands` are as they stand, and `dealt` as they began."""
    return np.dtype(
        [
            ("table", table),
            *whole_numbers("hands", "dealt", each=table["tricks"].shape[0]),
            *whole_numbers("trumps", "turned"),
            *own,
            ("deck", "i1", (CARD_SLOTS,)),
        ],
        align=True,
    )


def new_rounds(
    dtype: np.dtype, players: int, sizes: Sequence[int], deck: int = DECK
) -> np.recarray:
    """Return a `ROUND` for each hand size, with the fields that every game has filled in."""
    rounds = records(dtype, len(sizes))
    rounds.players, rounds.cards, rounds.deck, rounds.spread = players, sizes, deck, POINT
    rounds.new_deck[:, : count(deck)] = members(deck)
    return rounds


@generic
def pick_trump(round: Record, deal: Record, stream: int) -> tuple[int, int]:
    """Return the set of trumps and the card turned up, once the hands have been dealt."""
    return 0, NO_CARD


@generic
def begin_round(round: Record, deal: Record) -> None:
    """Set the table for the first move, from the deal's `hands`, `trumps` and `turned`."""
    raise NotImplementedError


@generic
def view_of(round: Record, deal: Record) -> Any:
    """Return what the player to move sees, with the legal moves."""
    raise NotImplementedError


@generic
def apply_move(round: Record, deal: Record, move: int) -> None:
    """Make a legal move. Moves are numbers from 0 to 63."""
    raise NotImplementedError


@generic
def is_over(table: Record) -> bool:
    return table.tricks_left == 0


@generic
def receiver_of(table: Record) -> int:
    """Return the position to which the next card is passed, or -1 if it goes on the table."""
    return -1


@generic
def score(round: Record, table: Record, position: int) -> int:
    """Return what a player scored in a finished round, in hundredths of a point."""
    raise NotImplementedError


@generic
def move_at(round: Record, deal: Record, number: int) -> int:
    """Return a move that has been made, counting from 0, even if it was made in secret."""
    return int(deal.table.moves[number])


@generic
def note_result(round: Record, deal: Record, position: int, result: Record) -> None:
    """Fill in all of a seat's `RESULT` but its score."""
    result.position, result.tricks = position, deal.table.tricks[position]


@generic
def note_habits(round: Record, table: Record, match: Record) -> None:
    """Add to `match.habits` what a finished round has shown everyone of how each player plays."""


@inline
def rewind(round: Record, deal: Record, finished: Record) -> None:
    """Make `deal` a finished deal as it was before the first move. `move_at` then replays it."""
    copy_record(deal, finished)
    for position in range(round.players):
        deal.hands[position] = deal.dealt[position]
    begin_round(round, deal)


class Position(NamedTuple):
    """One `ROUND`, and one `DEAL` in which only what the player to move knows need be true."""

    rounds: np.ndarray
    deals: np.ndarray

    @property
    def view(self) -> Any:
        return view_of(self.rounds.view(np.recarray)[0], self.deals.view(np.recarray)[0])
