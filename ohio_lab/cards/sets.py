"""Cards and sets of cards.

A card is the number 16 * suit + rank, with suits in the order ♣ ♦ ♥ ♠ and ranks from 0 (the
two) to 12 (the ace). A set of cards is an int64 with those bits set.
"""

from ohio_lab.compiler.bits import first_bit, last_bit
from ohio_lab.compiler.jit import inline

NO_CARD = -1
DECK_SIZE = 52
ONE_SUIT = 0x1FFF
TWOS = 0x0001_0001_0001_0001
DECK = ONE_SUIT * TWOS


@inline
def rank_of(card: int) -> int:
    """Return a card's rank, from 0 for the two to 12 for the ace."""
    return card & 15


@inline
def suit_of(card: int) -> int:
    """Return the set of all 13 cards in a card's suit."""
    return ONE_SUIT << (card & 48)


@inline
def suit_cards(suit: int) -> int:
    """Return the set of all 13 cards in suit number `suit`."""
    return ONE_SUIT << (16 * suit)


@inline
def above(card: int) -> int:
    """Return the set of higher cards in a card's suit."""
    return suit_of(card) & -(2 << card)


@inline
def below(card: int) -> int:
    """Return the set of lower cards in a card's suit."""
    return suit_of(card) & ((1 << card) - 1)


@inline
def masters(hand: int, unseen: int) -> int:
    """Return the cards of a hand that no unseen card of their suit can beat."""
    beaten = unseen | unseen >> 1 & (ONE_SUIT >> 1) * TWOS  # each spreads down its own suit
    beaten |= beaten >> 2 & (ONE_SUIT >> 2) * TWOS
    beaten |= beaten >> 4 & (ONE_SUIT >> 4) * TWOS
    return hand & ~(beaten | beaten >> 8 & (ONE_SUIT >> 8) * TWOS)


@inline
def _ranks_in(cards: int) -> int:
    folded = cards | cards >> 32
    return (folded | folded >> 16) & 0xFFFF


@inline
def lowest(cards: int) -> int:
    """Return a set's card of lowest rank (♣ before ♦, ♥, ♠), or -1 if the set is empty."""
    # Bids up to 12 sort as clubs do. Legal bids that go further include a number that no card has.
    if cards & ~DECK:
        return first_bit(cards)
    return first_bit(cards & TWOS << first_bit(_ranks_in(cards))) if cards else NO_CARD


@inline
def highest(cards: int) -> int:
    """Return a set's card of highest rank (♠ before ♥, ♦, ♣), or -1 if the set is empty."""
    if cards & ~DECK:  # bids, as in `lowest`
        return last_bit(cards)
    return last_bit(cards & TWOS << last_bit(_ranks_in(cards))) if cards else NO_CARD
