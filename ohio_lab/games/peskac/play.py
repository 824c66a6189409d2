"""Stepping a deal of either half. Simulation, search, training and replay all use these."""

from ohio_lab.core.bits import natural
from ohio_lab.core.cards import NO_CARD
from ohio_lab.core.dealing import deal_hands
from ohio_lab.core.jit import Record, inline, jit
from ohio_lab.games.peskac import minuses, sevens
from ohio_lab.games.peskac.state import CARDS, GIFT, MINUSES, NOBODY, PLAYERS
from ohio_lab.games.rulebook import POINT


@inline
def opening_card(round: Record) -> int:
    return minuses.OPENING_CARD if round.kind == MINUSES else sevens.OPENING_CARD


@inline
def begin_deal(round: Record, deal: Record, opener: int, bots_stream: int) -> None:
    """Set the table for the first move, with the hands as they stand."""
    table = deal.table
    table.turn, table.opener, table.bots_stream = opener, opener, bots_stream
    table.moves_made = table.played = table.is_over = table.draws = 0
    table.trick = table.led = table.dry_turns = table.finished = 0
    table.winning = table.winner = NO_CARD
    table.king_taker = table.stuck = NOBODY
    table.tricks_left, table.fitting = CARDS, sevens.fitting(round, 0)
    for position in range(PLAYERS):
        deal.dealt[position], deal.given[position] = deal.hands[position], 0
        table.held[position] = CARDS
        table.points[position] = table.tricks[position] = table.voids[position] = 0
        table.places[position] = table.lacked[position] = 0
        table.gifts_given[position] = table.gifts_received[position] = 0


@jit
def deal_cards(round: Record, deal: Record, cards_stream: int, bots_stream: int) -> None:
    deal_hands(deal, PLAYERS, CARDS, cards_stream)
    opener = 0
    for position in range(PLAYERS):
        opener += position * (deal.hands[position] >> opening_card(round) & 1)
    begin_deal(round, deal, opener, bots_stream)


@inline
def is_over(table: Record) -> bool:
    return table.is_over != 0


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
    deal.hands[natural(mover)] &= ~bit
    table.held[natural(mover)] -= 1
    deal.cards[natural(table.moves_made)] = card + GIFT * (table.stuck != NOBODY)
    table.moves[natural(table.moves_made)] = card if is_shown else GIFT
    table.moves_made += 1
    table.draws = 0
    if not is_shown:
        deal.hands[table.stuck] |= bit
        deal.given[natural(mover)] |= bit
    if round.kind == MINUSES:
        minuses.play_card(table, card)
    else:
        sevens.end_turn(round, table, bit)


@inline
def apply_move(round: Record, deal: Record, move: int) -> None:
    """Make a legal move. If the next player is stuck, it becomes their giver's turn."""
    move_card(round, deal, move)
    table = deal.table
    if (
        round.kind != MINUSES
        and not is_over(table)
        and deal.hands[natural(table.turn)] & table.fitting == 0
    ):
        sevens.call_for_gift(table)


@inline
def score(round: Record, table: Record, position: int) -> int:
    """Return a player's score, in hundredths of a point."""
    return table.points[position] * POINT
