"""Shuffling and dealing, into any record that has a `deck`, `swaps` and `hands`."""

import numpy as np

from ohio_lab.core.bits import members, natural
from ohio_lab.core.cards import DECK, DECK_SIZE
from ohio_lab.core.jit import Record, inline
from ohio_lab.core.streams import draw, scale_below

NEW_DECK = np.array(members(DECK), np.int8)


@inline
def next_card(deal: Record, dealt: int) -> int:
    """Take one step of a Fisher-Yates shuffle."""
    place = deal.swaps[natural(dealt)]
    card = deal.deck[place]
    deal.deck[place] = deal.deck[natural(dealt)]
    return int(card)


@inline
def deal_hands(deal: Record, players: int, cards: int, stream: int) -> None:
    for place in range(DECK_SIZE):
        deal.deck[place] = NEW_DECK[place]
    # The draws come first, in whole vectors.
    for place in range(len(deal.swaps)):
        deal.swaps[place] = place + scale_below(draw(stream, place), DECK_SIZE - place)
    for position in range(players):
        hand = 0
        for dealt in range(position * cards, (position + 1) * cards):
            hand |= 1 << next_card(deal, dealt)
        deal.hands[position] = hand
