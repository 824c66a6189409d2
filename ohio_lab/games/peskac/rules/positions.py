"""A position of Minuses or Sevens as one player knows it, checked by replaying it."""

from functools import lru_cache
from typing import Any

import numpy as np

from ohio_lab.base.errors import InputError
from ohio_lab.cards.notation import (
    CODES,
    SUIT_NAMES,
    Cards,
    means_no_trump,
    parse_cards,
    parse_text,
    show,
)
from ohio_lab.cards.sets import DECK, NO_CARD
from ohio_lab.compiler.bits import count, first_bit, members
from ohio_lab.compiler.jit import Record, inline, kernel, records
from ohio_lab.core.game import NOT_GIVEN, TypedPosition
from ohio_lab.core.rules import rounds_of
from ohio_lab.core.steps import Position
from ohio_lab.core.worlds import can_fill, new_world
from ohio_lab.games.peskac.rules import minuses, sevens
from ohio_lab.games.peskac.rules.dtypes import DEAL, GIFT, HIDDEN_GIFT, MAX_MOVES, MINUSES, PLAYERS
from ohio_lab.games.peskac.rules.house_rules import PeskacRules
from ohio_lab.games.peskac.rules.play import begin_round, is_over, legal_moves, move_card
from ohio_lab.games.peskac.rules.results import move_code
from ohio_lab.games.peskac.rules.view import PeskacView, view_of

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
    return rounds_of(rules.round_alone(rules.schedule.index(kind)))


def read_position(rules: PeskacRules, typed: TypedPosition) -> Position:
    """Check a position. The player who made the first move is in position 0."""
    if typed.bids or typed.seen or not (typed.trump == NOT_GIVEN or means_no_trump(typed.trump)):
        raise InputError(f"There are no bids and no trump in {rules.name}.")
    held, history = parse_cards(typed.hand), read_moves(typed.moves)
    kind = rules.schedule[typed.round - 1] if typed.round else _kind_of(rules, held, history)
    position = Position(_round_of(rules, kind), records(DEAL))
    hand_set = sum(1 << card for card in held)
    fault, card = _replay(*position, hand_set, np.array(history, np.int64))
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
    rounds: np.ndarray, deals: np.ndarray, hand: int, history: np.ndarray
) -> tuple[int, int]:
    round, deal = rounds[0], deals[0]
    table = deal.table
    begin_round(round, deal)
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
    return SOUND if can_fill(view, new_world(), view.unseen) else NO_DEAL, 0


def position_of(view: PeskacView) -> dict[str, Any]:
    """Return a view as a line of the engine protocol has it."""
    table = view.table_
    moves = [
        ">?" if move == HIDDEN_GIFT else move_code(move) for move in table.moves[: table.moves_made]
    ]
    moves += [">"] if view.giving else []
    return {"hand": [CODES[card] for card in members(view.hand)], "moves": moves}
