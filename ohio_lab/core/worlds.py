"""Dealing the unseen cards in a way that agrees with all that a player knows.

The cards that were never dealt are just more unseen cards: they go to a stock, as a last holder.
"""

import numpy as np

from ohio_lab.cards.sets import DECK, suit_cards
from ohio_lab.compiler.bits import count, nth_bit
from ohio_lab.compiler.generics import generic
from ohio_lab.compiler.jit import Record, inline, jit
from ohio_lab.compiler.memory import record_maker
from ohio_lab.core.match import MAX_PLAYERS
from ohio_lab.core.view import SeatView

STOCK = MAX_PLAYERS
SUIT_CHOICES = np.array(
    [sum(suit_cards(suit) for suit in range(4) if choice >> suit & 1) for choice in range(16)]
)

# One way that the cards may lie, which model each player follows, and how likely each hand makes
# its player's moves.
WORLD = np.dtype(
    [("hands", "i8", (STOCK + 1,)), ("models", "i8", (STOCK,)), ("likelihoods", "f8", (STOCK,))]
)


new_world = record_maker(WORLD)


@generic
def cards_held(view: SeatView, position: int) -> int:
    """Return how many hidden cards a player holds: none for the player who is looking."""
    seats_before = (view.position - position) % view.players
    has_played = seats_before <= count(view.trick)
    return 0 if seats_before == 0 else view.tricks_left - has_played


@inline
def may_hold(view: SeatView, holder: int) -> int:
    return DECK if holder == STOCK else DECK & ~view.table_.voids[holder]


@jit
def can_fill(view: SeatView, world: Record, pool: int) -> bool:
    """Say whether `pool` can fill every hand: no choice of suits may be short (Hall's theorem)."""
    for suits in SUIT_CHOICES:
        wanted = 0
        for position in range(view.players):
            if may_hold(view, position) & ~suits == 0:
                wanted += cards_held(view, position) - count(world.hands[position])
        if wanted > count(pool & suits):
            return False
    return True


@jit
def deal_world(view: SeatView, world: Record) -> None:
    """Deal the unseen cards at random, never so as to leave a hand that cannot be filled."""
    pool, any_voids = view.unseen, 0
    for position in range(view.players):
        world.hands[position] = 0
        any_voids |= view.table_.voids[position]
    for position in range(view.players):
        open_cards = pool & may_hold(view, position)
        while count(world.hands[position]) < cards_held(view, position):
            card = nth_bit(open_cards, view.random_below(count(open_cards)))
            open_cards ^= 1 << card
            world.hands[position] ^= 1 << card
            if any_voids == 0 or can_fill(view, world, pool ^ 1 << card):
                pool ^= 1 << card
            else:
                world.hands[position] ^= 1 << card
    world.hands[STOCK] = pool
