"""The compiled loop that plays whole games."""

from collections.abc import Callable
from typing import Any

import numpy as np

from ohio_lab.bots.strategy import call_strategy
from ohio_lab.core.bits import either, natural
from ohio_lab.core.jit import Record, inline, kernel
from ohio_lab.core.streams import BOTS_STREAM, CARDS_STREAM, deal_stream
from ohio_lab.engine.ohio import results as ohio
from ohio_lab.engine.peskac import results as peskac
from ohio_lab.games.family import FAMILIES, apply_move, by_family, deal_cards, is_over, view_of
from ohio_lab.games.ohio.state import MAX_PLAYERS

# Where a bot's code and settings lie. Its salt sets its random draws apart from another bot's.
SEAT = np.dtype([("bidder", "i8", (2,)), ("player", "i8", (2,)), ("salt", "i8")], align=True)

# Where the loop is, so that a failure can be described.
CURSORS = {
    family: np.dtype(
        [
            ("deal", family.deal),
            ("seats", SEAT, (MAX_PLAYERS,)),  # by position
            ("game", "i8"),
            ("round", "i8"),
            ("move", "i8"),
        ],
        align=True,
    )
    for family in FAMILIES
}

FINISHED, STOPPED, ILLEGAL = 0, 1, 2

_note_result = by_family(ohio.note_result, peskac.note_result)
_note_log = by_family(ohio.note_log, peskac.note_log)


@inline
def first_seat(game: int, round_index: int, players: int) -> int:
    """Return the seat in position 0. It moves on each round, and starts one on each game."""
    return (game + round_index) % players


@inline
def seat_at(first: int, position: int, players: int) -> int:
    return first + position - either(first + position >= players, players, 0)


@inline
def code_for(seat: Record, view: Any) -> tuple[int, int]:
    code = seat.bidder if view.bidding else seat.player
    return code[0], code[1]


@inline
def is_legal(view: Any, move: int) -> bool:
    return 0 <= move < 64 and view.legal >> move & 1 != 0


def deal_player(call: Callable[..., int]) -> Callable[..., int]:
    """Return the function that plays one deal, given a way to call a bot's code with a view."""

    @inline
    def play_deal(
        seats: np.ndarray, rounds: np.ndarray, seed: int, first_game: int, index: int,
        round_index: int, results: np.ndarray, logs: np.ndarray, cursor: Record, stop: Any,
    ) -> int:  # fmt: skip
        deal, players, game = cursor.deal, len(seats), first_game + index
        round, first = rounds[round_index], first_seat(game, round_index, players)
        bots_stream = deal_stream(seed, game, round_index, BOTS_STREAM)
        deal_cards(round, deal, deal_stream(seed, game, round_index, CARDS_STREAM), bots_stream)
        for position in range(players if len(logs) else 0):
            logs[index, round_index].hands[position] = deal.hands[position]

        for position in range(players):
            cursor.seats[natural(position)] = seats[natural(seat_at(first, position, players))]

        while not is_over(deal.table):
            view, seat = view_of(round, deal), cursor.seats[natural(deal.table.turn)]
            deal.table.bots_stream = bots_stream ^ seat.salt
            move = call(view, code_for(seat, view))
            if not is_legal(view, move):
                cursor.move = move
                return ILLEGAL
            if stop[0]:
                return STOPPED
            apply_move(round, deal, move)

        for position in range(players):
            result = results[
                natural(index), natural(round_index), natural(seat_at(first, position, players))
            ]
            _note_result(round, deal, position, result)
        if len(logs):
            _note_log(deal, logs[index, round_index])
        return FINISHED

    return play_deal


_play_deal = deal_player(call_strategy)


@kernel
def play_games(
    seats: np.ndarray, rounds: np.ndarray, seed: int, first_game: int, results: np.ndarray,
    logs: np.ndarray, cursors: np.ndarray, stop: np.ndarray,
) -> int:  # fmt: skip
    """Fill `results` by game, round and seat, and `logs` too unless it is empty."""
    cursor = cursors[0]
    for index in range(len(results)):
        for round_index in range(len(rounds)):
            cursor.game, cursor.round = first_game + index, round_index
            ending = _play_deal(
                seats, rounds, seed, first_game, index, round_index, results, logs, cursor, stop
            )
            if ending != FINISHED:
                return ending
    return FINISHED
