"""Stepping a deal of either half. Simulation, search, training and replay all use these."""

from ohio_lab.cards.sets import NO_CARD
from ohio_lab.cards.tricks import clear_tricks
from ohio_lab.compiler.bits import unsigned
from ohio_lab.compiler.jit import Record, inline
from ohio_lab.core import steps
from ohio_lab.core.match import POINT
from ohio_lab.games.peskac.rules import minuses, sevens
from ohio_lab.games.peskac.rules.dtypes import (
    CARDS,
    GIFT,
    HIDDEN_GIFT,
    MINUSES,
    NOBODY,
    PLAYERS,
    ROUND,
    TABLE,
)


@inline
def opening_card(round: Record) -> int:
    return minuses.OPENING_CARD if round.kind == MINUSES else sevens.OPENING_CARD


@steps.begin_round.register(ROUND)
def begin_round(round: Record, deal: Record) -> None:
    """The holder of the opening card starts; position 0, if the hands are not known."""
    table = deal.table
    clear_tricks(table, CARDS)
    table.opener = table.moves_made = table.is_over = table.dry_turns = table.finished = 0
    table.king_taker = table.stuck = NOBODY
    table.fitting = sevens.fitting(round, 0)
    for position in range(PLAYERS):
        table.opener += position * (deal.hands[position] >> opening_card(round) & 1)
        table.held[position], deal.given[position] = CARDS, 0
        table.points[position] = table.places[position] = table.lacked[position] = 0
        table.gifts_given[position] = table.gifts_received[position] = table.laid[position] = 0
    table.turn = table.opener


@steps.is_over.register(TABLE)
def is_over(table: Record) -> bool:
    return table.is_over != 0


@steps.receiver_of.register(TABLE)
def receiver_of(table: Record) -> int:
    return int(table.stuck)


@inline
def legal_moves(round: Record, table: Record, hand: int) -> int:
    if round.kind == MINUSES:
        return minuses.legal_cards(table, hand)
    return sevens.legal_cards(table, hand)


@inline
def move_card(round: Record, deal: Record, card: int) -> None:
    """Play, lay or give a card, and look at no other hand. An unseen gift is `NO_CARD`."""
    table = deal.table
    mover, bit = table.turn, 0 if card == NO_CARD else 1 << card
    is_shown = round.kind == MINUSES or sevens.is_laid(round, table, bit)
    deal.hands[unsigned(mover)] &= ~bit
    table.held[unsigned(mover)] -= 1
    move = deal.cards[unsigned(table.moves_made)] = card + GIFT * (table.stuck != NOBODY)
    table.moves[unsigned(table.moves_made)] = move if is_shown else HIDDEN_GIFT
    table.moves_made += 1
    table.draws = 0
    if not is_shown:
        deal.hands[table.stuck] |= bit
        deal.given[unsigned(mover)] |= bit
    if round.kind == MINUSES:
        minuses.play_card(table, card)
    else:
        sevens.end_turn(round, table, bit)


@steps.apply_move.register(ROUND)
def apply_move(round: Record, deal: Record, move: int) -> None:
    """Make a legal move. If the next player is stuck, it becomes their giver's turn."""
    move_card(round, deal, move)
    table = deal.table
    if (
        round.kind != MINUSES
        and not is_over(table)
        and deal.hands[unsigned(table.turn)] & table.fitting == 0
    ):
        sevens.call_for_gift(table)


@steps.move_at.register(ROUND)
def move_at(round: Record, deal: Record, number: int) -> int:
    return int(deal.cards[number]) % GIFT


@steps.score.register(ROUND)
def score(round: Record, table: Record, position: int) -> int:
    """Return a player's score, in hundredths of a point."""
    return table.points[position] * POINT
