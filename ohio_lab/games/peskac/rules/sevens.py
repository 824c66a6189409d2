"""The rules of Sevens.

The holder of 7♦ lays it. Each player in turn must then lay a seven, or the next card on either end
of an open suit. A player who cannot is given a card, face down, by the nearest earlier player who
has any. After four turns with no card laid, a gift must not fit. Those who run out of cards score
32, 16 and 8 in order, and the player left scores 4.
"""

from ohio_lab.cards.sets import TWOS
from ohio_lab.compiler.jit import Record, inline
from ohio_lab.games.peskac.rules.dtypes import ACE_HIGH, ACE_LOW, NOBODY, PLAYERS

SEVEN, KING, ACE = 5, 11, 12  # ranks
OPENING_CARD = 16 + SEVEN  # 7♦
SEVENS = TWOS << SEVEN
_RISING = TWOS * ((1 << KING) - (1 << SEVEN))  # 7 to Q
_FALLING = TWOS * ((2 << SEVEN) - 2)  # 3 to 7
STALL_TURNS = 4
WINNERS_POINTS = 32  # each later place scores half as much


@inline
def fitting(round: Record, laid: int) -> int:
    """Return the cards that could be laid next."""
    cards = SEVENS | (laid & _RISING) << 1 | (laid & _FALLING) >> 1
    cards |= (laid & TWOS) << ACE if round.ace & ACE_LOW else 0
    cards |= (laid & TWOS << KING) << 1 if round.ace & ACE_HIGH else 0
    return cards & ~laid if laid else 1 << OPENING_CARD


@inline
def legal_cards(table: Record, hand: int) -> int:
    if table.stuck == NOBODY:
        return hand & table.fitting
    # The giver was stuck too on their last turn, and so has a card that does not fit.
    return hand & ~table.fitting if table.dry_turns >= STALL_TURNS else hand


@inline
def neighbour(table: Record, position: int, step: int) -> int:
    """Return the nearest player who has cards: later for a `step` of 1, and earlier for -1."""
    for _ in range(PLAYERS):
        position = (position + step) % PLAYERS
        if table.held[position]:
            break
    return position


@inline
def call_for_gift(table: Record) -> None:
    """Show that the player on turn cannot lay a card."""
    table.stuck = table.turn
    table.lacked[table.turn] |= table.fitting
    table.turn = neighbour(table, table.turn, -1)


@inline
def _finish(table: Record, position: int) -> None:
    table.points[position] = WINNERS_POINTS >> table.finished
    table.finished += 1
    table.places[position] = table.finished


@inline
def is_laid(round: Record, table: Record, bit: int) -> bool:
    """Say whether the mover's card goes on the layout, and not into a hand."""
    return table.stuck == NOBODY or (round.play_gift != 0 and bit & table.fitting != 0)


@inline
def end_turn(round: Record, table: Record, bit: int) -> None:
    """Lay or give the card `bit`, and pass the turn on."""
    mover, on_turn = table.turn, table.turn if table.stuck == NOBODY else table.stuck
    if is_laid(round, table, bit):
        table.played |= bit
        table.laid[mover] |= bit
        table.fitting, table.dry_turns = fitting(round, table.played), 0
    else:
        table.held[on_turn] += 1
        table.dry_turns += 1
    table.gifts_given[mover] += mover != on_turn
    table.gifts_received[on_turn] += mover != on_turn

    if table.held[mover] == 0:
        _finish(table, mover)
    table.turn, table.stuck = neighbour(table, on_turn, 1), NOBODY
    if table.finished == PLAYERS - 1:
        _finish(table, table.turn)
        table.is_over = True
