"""A position of Ohio as one player knows it, checked by replaying it under the rules."""

from functools import lru_cache
from typing import Any

import numpy as np

from ohio_lab.ai.worlds import can_fill, new_world
from ohio_lab.base.errors import InputError, whole_number
from ohio_lab.cards.notation import (
    SUIT_NAMES,
    code,
    parse_cards,
    read_trump,
    show,
    show_cards,
    trump_code,
)
from ohio_lab.cards.sets import DECK_SIZE, NO_CARD
from ohio_lab.compiler.bits import first_bit, members
from ohio_lab.compiler.jit import Record, kernel, records
from ohio_lab.games.ohio.play import apply_move, begin_round, is_bidding, legal_moves
from ohio_lab.games.ohio.rules import Rules, single_round
from ohio_lab.games.ohio.state import DEAL
from ohio_lab.games.ohio.view import View, view_of
from ohio_lab.model.game import NOT_GIVEN, TypedPosition
from ohio_lab.model.rules import rounds_of
from ohio_lab.model.steps import Position

SOUND, HOOKED, REVOKE, STILL_HELD, NO_DEAL = range(5)


@lru_cache(maxsize=256)
def _round_of(rules: Rules, cards: int, no_trump: bool) -> np.ndarray:
    return rounds_of(single_round(rules, cards, no_trump))


def read_position(rules: Rules, typed: TypedPosition) -> Position:
    """Check a position. `hand` is what is still held, so the deal's size follows from the rest."""
    hand, trump, bids, moves = typed
    if trump == NOT_GIVEN:
        raise InputError("Name the trump: the turned card, a suit, or none.")
    held, played, (trumps, turned) = parse_cards(hand), parse_cards(moves), read_trump(trump)
    cards, players = len(held) + len(played) // rules.players, rules.players
    _check_cards(held, played, turned, cards, players)
    if len(bids) > players or (played and len(bids) < players):
        raise InputError(f"{players} players bid before any card is played, not {len(bids)}.")
    checked = [whole_number(f"With {cards} cards, a bid", bid, 0, cards) for bid in bids]

    position = Position(_round_of(rules, cards, trumps == 0), records(DEAL))
    history, hand_set = np.array(checked + played, np.int64), sum(1 << card for card in held)
    fault, move = _replay(*position, hand_set, trumps, turned, history)
    if fault != SOUND:
        raise InputError(_explain(fault, move, position.deals[0].table))
    return position


def _check_cards(held: list[int], played: list[int], turned: int, cards: int, players: int) -> None:
    if not held:
        raise InputError("The hand has no cards.")
    if twice := set(held) & set(played):
        raise InputError(f"{show(min(twice))} is in the hand, and has also been played.")
    if turned in held or turned in played:
        place = "in the hand" if turned in held else "played"
        raise InputError(f"{show(turned)} is the turned card, so it cannot be {place}.")
    if cards * players > DECK_SIZE:
        raise InputError(f"The deck cannot give {cards} cards to each of {players} players.")
    if cards * players == DECK_SIZE and turned != NO_CARD:
        raise InputError(f"With {cards} cards each, no card is left to turn. Name a suit, or none.")


def _explain(fault: int, move: int, table: Record) -> str:
    if fault == HOOKED:
        return f"The dealer is hooked, and cannot bid {move}."
    if fault == NO_DEAL:
        return (
            "No deal fits these moves: too few cards are left in the suits that players can hold."
        )
    suit = SUIT_NAMES[move >> 4]
    if fault == REVOKE:
        return f"{show(move)} cannot be played by position {table.turn}, who showed out of {suit}."
    return f"{show(move)} cannot be in the hand: this player has shown out of {suit}."


@kernel
def _replay(
    rounds: np.ndarray,
    deals: np.ndarray,
    hand: int,
    trumps: int,
    turned: int,
    history: np.ndarray,
) -> tuple[int, int]:
    round, deal = rounds[0], deals[0]
    table = deal.table
    deal.trumps, deal.turned = trumps, turned
    begin_round(round, deal)
    for move in history:
        if is_bidding(round, table):
            if legal_moves(round, table, 0) >> move & 1 == 0:
                return HOOKED, move
        elif table.voids[table.turn] >> move & 1:
            return REVOKE, move
        apply_move(round, deal, move)
    deal.hands[table.turn] = hand
    if hand & table.voids[table.turn]:
        return STILL_HELD, first_bit(hand & table.voids[table.turn])
    view = view_of(round, deal)
    return SOUND if can_fill(view, new_world(), view.unseen) else NO_DEAL, 0


def position_of(view: View) -> dict[str, Any]:
    """Return a view as a line of the engine protocol has it."""
    table = view.table_
    return {
        "cards": int(view.cards),
        "trump": trump_code(table),
        "hand": [code(card) for card in members(view.hand)],
        "bids": [max(int(bid), 0) for bid in table.bids[: table.bids_made]],
        "moves": [code(card) for card in table.moves[: table.cards_played]],
    }


def _situation(view: View) -> str:
    if view.turned != NO_CARD:
        trump = f"{show(view.turned)} turned up"
    else:
        trump = f"{SUIT_NAMES[first_bit(view.trumps) >> 4]} trump" if view.trumps else "no trump"
    if not view.bidding:
        return f"{show_cards(view.hand)}, {trump}, bid {view.bid} and took {view.tricks} so far"
    heard = [str(view.bid_of(at)) for at in range(view.position) if view.bid_of(at) >= 0]
    after = f"after {', '.join(heard)}" if heard else "no bids heard"
    return f"{show_cards(view.hand)}, {trump}, {after}"


def describe_choice(view: View) -> tuple[str, str, str]:
    return _situation(view), "Bid" if view.bidding else "Play", "making the bid"
