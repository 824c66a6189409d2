"""What every trick game shares: following suit, and which card beats which."""

from ohio_lab.core.bits import either, natural
from ohio_lab.core.cards import NO_CARD, above, suit_of
from ohio_lab.core.jit import Record, inline


@inline
def following(hand: int, led: int, fallback: int) -> int:
    """Return the cards of the suit led, or else those of `fallback`, or else the whole hand."""
    in_suit, second_choice = hand & led, hand & fallback
    return either(in_suit != 0, in_suit, either(second_choice != 0, second_choice, hand))


@inline
def beating(card: int, trumps: int) -> int:
    """Return the set of cards that would take a trick from `card`."""
    return above(card) | either(trumps >> card & 1 != 0, 0, trumps)


@inline
def join_trick(table: Record, card: int, trumps: int) -> None:
    """Add the card of the player whose turn it is to the trick on the table."""
    table.trick |= 1 << card
    if table.led:
        wins = beating(table.winning, trumps) >> card & 1 != 0
        table.winning = either(wins, card, table.winning)
        table.winner = either(wins, table.turn, table.winner)
    else:
        table.led, table.winning, table.winner = suit_of(card), card, table.turn


@inline
def gather_trick(table: Record) -> None:
    """Give a full trick to its winner, who leads next."""
    table.turn = table.winner
    table.tricks[natural(table.winner)] += 1
    table.tricks_left -= 1
    table.trick = table.led = 0
    table.winning = table.winner = NO_CARD
