"""A position of Minuses or Sevens as one player knows it, checked by replaying it."""

from functools import lru_cache

import numpy as np

from ohio_lab.bots.peskac.worlds import new_search
from ohio_lab.bots.search.worlds import can_fill
from ohio_lab.core.bits import count, first_bit
from ohio_lab.core.cards import DECK, NO_CARD
from ohio_lab.core.errors import InputError
from ohio_lab.core.jit import Record, inline, kernel, records
from ohio_lab.core.notation import SUIT_NAMES, Cards, parse_cards, parse_text, show
from ohio_lab.engine.asking import Position
from ohio_lab.games.peskac import minuses, sevens
from ohio_lab.games.peskac.play import begin_deal, is_over, legal_moves, move_card
from ohio_lab.games.peskac.rules import PeskacRules
from ohio_lab.games.peskac.state import DEAL, GIFT, MAX_MOVES, MINUSES, PLAYERS
from ohio_lab.games.peskac.view import view_of
from ohio_lab.games.rulebook import round_alone, rounds_of

UNSEEN_GIFT, ASKED = 2 * GIFT, 2 * GIFT + 1
OPENING_CARDS = {"minuses": minuses.OPENING_CARD, "sevens": sevens.OPENING_CARD}
FAULTS = (
    "",
    "The deal must open with {opening}.",
    "{card} has been played already.",
    "{card} cannot be played by position {turn}, who showed out of {suit}.",
    "{card} does not fit the layout.",
    "{card} cannot be given: after four turns with no card laid, a gift must not fit.",
    "Minuses has no gifts.",
    "The deal is over.",
    "After these moves, the player to move holds {held} cards, not {size}.",
    "{card} is in the hand, and has also been played.",
    "{card} cannot be in the hand: this player has shown out of {suit}.",
    "This hand has no card to lay. To choose a gift for the next player, end the moves with >.",
    "No deal fits these moves: the other hands cannot hold the cards that are left.",
)
(
    SOUND, BAD_OPENING, REPLAYED, REVOKE, MISFIT, STALLING, NO_GIFTS, OVER,
    WRONG_SIZE, HELD_AND_PLAYED, STILL_HELD, STUCK, NO_DEAL,
) = range(len(FAULTS))  # fmt: skip


def read_moves(moves: Cards) -> list[int]:
    """Read cards and gifts: `>KS` is a gift, `>?` an unseen one, and a last `>` asks for one."""
    text = moves if isinstance(moves, str) else " ".join(map(str, moves))
    opening, *gifts = text.split(">", MAX_MOVES)
    history = parse_text(opening)
    for number, piece in enumerate(gifts, 1):
        is_unseen = piece.lstrip().startswith("?")
        cards = parse_text(piece.lstrip().lstrip("?"))
        if not (is_unseen or cards or number == len(gifts)):
            raise InputError("A gift needs a card, as in >KS, or >? if it was not seen.")
        history += (
            [UNSEEN_GIFT, *cards]
            if is_unseen
            else [GIFT + cards[0], *cards[1:]]
            if cards
            else [ASKED]
        )
    if len(history) > MAX_MOVES:
        raise InputError(f"No deal has more than {MAX_MOVES} moves.")
    return history


def _kind_of(rules: PeskacRules, held: list[int], history: list[int]) -> str:
    kinds = list(dict.fromkeys(rules.schedule))
    if len(kinds) > 1:
        kinds = [kind for kind in kinds if OPENING_CARDS[kind] in (history[:1] or held)]
    if len(kinds) != 1:
        raise InputError("Minuses opens with 2♣, and Sevens with 7♦. Name one as the rules.")
    return kinds[0]


@lru_cache(maxsize=32)
def _round_of(rules: PeskacRules, kind: str) -> np.ndarray:
    return rounds_of(round_alone(rules, rules.schedule.index(kind)))


def read_position(rules: PeskacRules, hand: Cards, moves: Cards, stream: int) -> Position:
    """Check a position. The player who made the first move is in position 0."""
    held, history = parse_cards(hand), read_moves(moves)
    kind = _kind_of(rules, held, history)
    position = Position(_round_of(rules, kind), records(DEAL))
    hand_set = sum(1 << card for card in held)
    fault, card = _replay(*position, hand_set, np.array(history, np.int64), stream)
    if fault != SOUND:
        table = position.deals[0].table
        facts = {"card": show(card), "suit": SUIT_NAMES[card >> 4], "turn": table.turn}
        facts |= {"held": table.held[table.turn], "size": len(held)}
        raise InputError(FAULTS[fault].format(opening=show(OPENING_CARDS[kind]), **facts))
    return position


@inline
def _step(round: Record, deal: Record, move: int) -> int:
    table, card = deal.table, move % GIFT if move < UNSEEN_GIFT else NO_CARD
    if is_over(table):
        return OVER
    if table.moves_made == 0 and (move >= GIFT or legal_moves(round, table, DECK) != 1 << move):
        return BAD_OPENING
    if move >= GIFT:
        if round.kind == MINUSES:
            return NO_GIFTS
        sevens.call_for_gift(table)
    if card != NO_CARD:
        if table.played >> card & 1:
            return REPLAYED
        if table.voids[table.turn] >> card & 1:
            return REVOKE
        if legal_moves(round, table, 1 << card) == 0:
            return STALLING if move >= GIFT else MISFIT
    if move != ASKED:
        move_card(round, deal, card)
    return SOUND


@kernel
def _replay(
    rounds: np.ndarray, deals: np.ndarray, hand: int, history: np.ndarray, stream: int
) -> tuple[int, int]:
    round, deal = rounds[0], deals[0]
    table = deal.table
    begin_deal(round, deal, 0, stream)
    for move in history:
        fault = _step(round, deal, move)
        if fault != SOUND:
            return fault, move % GIFT
    for position in range(PLAYERS):
        deal.hands[position] = hand * (position == table.turn)

    view = view_of(round, deal)
    if is_over(table):
        return OVER, 0
    if hand & (table.played | table.voids[table.turn]):
        card = first_bit(hand & (table.played | table.voids[table.turn]))
        return HELD_AND_PLAYED if table.played >> card & 1 else STILL_HELD, card
    if count(hand) != table.held[table.turn]:
        return WRONG_SIZE, 0
    if view.legal == 0:
        return NO_DEAL if view.giving else STUCK if table.moves_made else BAD_OPENING, 0
    if view.giving:
        room = count(view.unseen) - table.held[table.stuck]
        return SOUND if count(view.unseen & table.fitting) <= room else NO_DEAL, 0
    return SOUND if can_fill(view, new_search().world, view.unseen) else NO_DEAL, 0
