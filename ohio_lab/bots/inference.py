"""What the play so far suggests about the next three players' hands, as inputs for a network.

A player who ducks with the 5 under a jack seldom holds the 9. A game says which cards a play
denies, and those count for less among the cards that the player may hold. Cards are then taken to
lie independently, which is rough, but the network learns how far to trust it.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from ohio_lab.cards.sets import above, below
from ohio_lab.compiler.bits import count, select, unsigned
from ohio_lab.compiler.jit import Record, inline, jit
from ohio_lab.compiler.memory import record_maker
from ohio_lab.core.match import MAX_PLAYERS
from ohio_lab.core.past_plays import PastPlay, play_reviewer
from ohio_lab.core.steps import whole_numbers
from ohio_lab.core.view import SeatView

DENIED_WEIGHT = 0.25

_new_notes = record_maker(np.dtype(whole_numbers("denied", each=MAX_PLAYERS)))


class LikelyHand(NamedTuple):
    position: int
    is_later: bool  # whether they have yet to play to this trick
    possible: int  # empty if the table has no such player
    likely: int
    rate: float  # the chance of holding each likely card, as a Poisson rate


@inline
def _weight(hand: LikelyHand, cards: int) -> float:
    likely = count(hand.likely & cards)
    return likely + DENIED_WEIGHT * (count(hand.possible & cards) - likely)


@inline
def expected_count(hand: LikelyHand, cards: int) -> float:
    """Return about how many of a set of cards a player holds."""
    return hand.rate * _weight(hand, cards)


@inline
def lacks(hand: LikelyHand, cards: int) -> float:
    """Return about the chance that a player holds none of a set of cards."""
    expected = expected_count(hand, cards)
    return 1 / (1 + expected * (1 + expected * (0.8 + 0.5 * expected)))


@inline
def answers(hand: LikelyHand, card: int) -> tuple[float, float, float]:
    """Return the chances that a player must beat a card in its suit, can, and is void."""
    no_lower, no_higher = lacks(hand, below(card)), lacks(hand, above(card))
    return no_lower * (1 - no_higher), 1 - no_higher, no_lower * no_higher


@jit
def _likely_hand(view: SeatView, denied: np.ndarray, unseen: int, offset: int) -> LikelyHand:
    position, is_later = (
        (view.position + offset) % view.players,
        offset < view.players - count(view.trick),
    )
    possible = select(offset < view.players, unseen & ~view.table_.voids[unsigned(position)], 0)
    hand = LikelyHand(position, is_later, possible, possible & ~denied[unsigned(position)], 1.0)
    rate = min((view.tricks_left - (not is_later)) / (_weight(hand, possible) + 0.01), 1.0)
    return LikelyHand(position, is_later, possible, hand.likely, rate)


LikelyHands = tuple[LikelyHand, LikelyHand, LikelyHand]


def hand_reader(denied_by: Callable[[Record, PastPlay], int]) -> Callable[..., LikelyHands]:
    """Return a function that goes over the tricks, given who led the first, and the trumps."""

    @inline
    def note(notes: Record, table: Record, play: PastPlay) -> None:
        notes.denied[unsigned(play.position)] |= denied_by(table, play)

    review = play_reviewer(note)

    @inline
    def read_hands(view: SeatView, leader: int, trumps: int) -> LikelyHands:
        notes = _new_notes()
        review(notes, view.table_, view.players, leader, trumps)
        denied, unseen = notes.denied, view.unseen
        return (
            _likely_hand(view, denied, unseen, 1),
            _likely_hand(view, denied, unseen, 2),
            _likely_hand(view, denied, unseen, 3),
        )

    return read_hands


@inline
def denied_by_ducking(play: PastPlay) -> int:
    """Return the cards that a player who wanted to lose the trick would have played instead."""
    if_winning = select(play.led != 0, play.led & ~play.winners, below(play.card))
    return select(play.winners >> play.card & 1 != 0, if_winning, above(play.card) & ~play.winners)
