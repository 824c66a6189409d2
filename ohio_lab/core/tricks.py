"""What every trick game shares: following suit, and which card beats which."""

from ohio_lab.core.bits import either, natural
from ohio_lab.core.cards import NO_CARD, above, suit_of
from ohio_lab.core.jit import Record, inline


@inline
def following(hand: int, suit: int) -> int:
    """Return a hand's cards of a suit, or else the whole hand."""
    return either(hand & suit != 0, hand & suit, hand)


@inline
def beating(card: int, trumps: int) -> int:
    """Return the set of cards that would take a trick from `card`."""
    return above(card) | either(trumps >> card & 1 != 0, 0, trumps)


@inline
def open_trick(table: Record, position: int, card: int) -> None:
    table.trick, table.led, table.winning, table.winner = 1 << card, suit_of(card), card, position


@inline
def join_trick(table: Record, position: int, card: int, trumps: int) -> None:
    """Add a card to a trick that has been opened."""
    table.trick |= 1 << card
    wins = beating(table.winning, trumps) >> card & 1 != 0
    table.winning = either(wins, card, table.winning)
    table.winner = either(wins, position, table.winner)


@inline
def gather_trick(table: Record) -> None:
    """Give a full trick to its winner, who leads next."""
    table.turn = table.winner
    table.tricks[natural(table.winner)] += 1
    table.tricks_left -= 1
    table.trick = table.led = 0
    table.winning = table.winner = NO_CARD
