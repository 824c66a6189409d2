"""The rules of Minuses.

The holder of 2♣ leads it. Players follow suit if they can, and there is no trump. A trick gives
its winner 2 points, less 16 for K♠, 4 for each queen and 2 for each heart.
"""

from ohio_lab.cards.sets import TWOS, suit_cards, suit_of
from ohio_lab.cards.tricks import following, gather_trick, join_trick, open_trick
from ohio_lab.compiler.bits import count, select, unsigned
from ohio_lab.compiler.jit import Record, inline
from ohio_lab.games.peskac.rules.dtypes import PLAYERS

OPENING_CARD = 0  # 2♣
HEARTS, SPADES, QUEENS = suit_cards(2), suit_cards(3), TWOS << 10
KING_OF_SPADES = SPADES & TWOS << 11
TRICK_POINTS = 2
LOWEST, HIGHEST = -58, 26  # no score is beyond these


@inline
def penalty(cards: int) -> int:
    """Return the points that a set of cards costs whoever takes it in Minuses."""
    return (
        16 * count(cards & KING_OF_SPADES) + 4 * count(cards & QUEENS) + 2 * count(cards & HEARTS)
    )


@inline
def legal_cards(table: Record, hand: int) -> int:
    return following(hand, table.led) if table.played else hand & 1 << OPENING_CARD


@inline
def play_card(table: Record, card: int) -> None:
    table.played |= 1 << card
    if table.led:
        table.voids[unsigned(table.turn)] |= table.led & ~suit_of(card)
        join_trick(table, table.turn, card, 0)
    else:
        open_trick(table, table.turn, card)
    if count(table.trick) < PLAYERS:
        table.turn = (table.turn + 1) % PLAYERS
    else:
        table.points[unsigned(table.winner)] += TRICK_POINTS - penalty(table.trick)
        table.king_taker = select(table.trick & KING_OF_SPADES != 0, table.winner, table.king_taker)
        gather_trick(table)
        table.is_over = table.tricks_left == 0
