"""What every trick game shares: following suit, and which card beats which."""

from ohio_lab.cards.sets import NO_CARD, above, suit_of
from ohio_lab.compiler.bits import select, unsigned
from ohio_lab.compiler.jit import Record, inline


@inline
def following(hand: int, suit: int) -> int:
    """Return a hand's cards of a suit, or else the whole hand."""
    return select(hand & suit != 0, hand & suit, hand)


@inline
def beating(card: int, trumps: int) -> int:
    """Return the set of cards that would take a trick from `card`."""
    return above(card) | select(trumps >> card & 1 != 0, 0, trumps)


@inline
def clear_tricks(table: Record, cards: int) -> None:
    """Set a table for the first of `cards` tricks."""
    table.tricks_left = cards
    table.played = table.trick = table.led = 0
    table.winning = table.winner = NO_CARD
    for position in range(len(table.tricks)):
        table.tricks[position] = table.voids[position] = 0


@inline
def open_trick(table: Record, position: int, card: int) -> None:
    table.trick, table.led, table.winning, table.winner = 1 << card, suit_of(card), card, position


@inline
def join_trick(table: Record, position: int, card: int, trumps: int) -> None:
    """Add a card to a trick that has been opened."""
    table.trick |= 1 << card
    wins = beating(table.winning, trumps) >> card & 1 != 0
    table.winning = select(wins, card, table.winning)
    table.winner = select(wins, position, table.winner)


@inline
def gather_trick(table: Record) -> None:
    """Give a full trick to its winner, who leads next."""
    table.turn = table.winner
    table.tricks[unsigned(table.winner)] += 1
    table.tricks_left -= 1
    table.trick = table.led = 0
    table.winning = table.winner = NO_CARD
