"""The compiled loop that plays whole games."""

from collections.abc import Callable
from functools import cache

import numpy as np

from ohio_lab.cards.streams import BOTS_STREAM, CARDS_STREAM, deal_stream
from ohio_lab.compiler.bits import unsigned
from ohio_lab.compiler.jit import Record, inline, kernel
from ohio_lab.compiler.memory import copy_record
from ohio_lab.core.deals import place_cards, shuffle, start_play
from ohio_lab.core.match import MAX_PLAYERS, begin_match, first_seat, next_round, seat_at
from ohio_lab.core.steps import apply_move, is_over, note_habits, note_result, score, view_of
from ohio_lab.core.view import SEAT, ask, is_legal

FINISHED, STOPPED, ILLEGAL = 0, 1, 2


@cache
def cursor_dtype(deal: np.dtype) -> np.dtype:
    """Return the record of a game in play, from which any failure can be described."""
    seats = ("seats", SEAT, (MAX_PLAYERS,))  # by position
    return np.dtype([("deal", deal), seats, ("game", "i8"), ("move", "i8")], align=True)


def game_player(ask: Callable[..., int]) -> Callable[..., int]:
    """Return the function that plays one game, given a way to ask a seat for its move.

    With `is_resumed`, it goes on from where its cursor stands.
    """

    @inline
    def play_game(
        seats: np.ndarray, rounds: np.ndarray, seed: int, first_game: int, index: int,
        placed: np.ndarray, results: np.ndarray, logs: np.ndarray, tables: np.ndarray,
        cursor: Record, stop: np.ndarray, is_resumed: bool = False,
    ) -> int:  # fmt: skip
        deal, match, players = cursor.deal, cursor.deal.table.match, len(seats)
        game = cursor.game = first_game + index
        if not is_resumed:
            begin_match(match, rounds)
        salts = 0
        for position in range(players):
            salts |= seats[position].salt
        resumed_round = match.index if is_resumed else -1
        for number in range(match.index, len(rounds)):
            round, first = rounds[number], first_seat(game, number, players)
            bots_stream = deal_stream(seed, game, number, BOTS_STREAM)
            if number != resumed_round:
                if number:
                    next_round(match, rounds)
                shuffle(round, deal, deal_stream(seed, game, number, CARDS_STREAM))
                if len(placed):
                    place_cards(round, deal, placed[index, number])
                start_play(round, deal, bots_stream)
                for position in range(players):
                    seat_number = unsigned(seat_at(first, position, players))
                    cursor.seats[unsigned(position)] = seats[seat_number]
            while not is_over(deal.table):
                view, seat = view_of(round, deal), cursor.seats[unsigned(deal.table.turn)]
                if salts:  # else a random draw need not wait to learn whose turn it is
                    deal.table.bots_stream = bots_stream ^ int(seat.salt)
                move = ask(seat, view)
                if not is_legal(view, move):
                    cursor.move = move
                    return ILLEGAL
                if stop[0]:
                    return STOPPED
                apply_move(round, deal, move)
            if len(tables):
                copy_record(tables[number], deal.table)
            if len(logs):
                copy_record(logs[index, number], deal)
            if seats[0].notes_habits and match.rounds_left:
                note_habits(round, deal.table, match)
            for position in range(players):
                seat_number = unsigned(seat_at(first, position, players))
                result = results[unsigned(index), unsigned(number), seat_number]
                note_result(round, deal, position, result)
                result.score = score(round, deal.table, position)
                match.totals[position] += result.score
        return FINISHED

    return play_game


_play_game = game_player(ask)


@kernel
def play_games(
    seats: np.ndarray, rounds: np.ndarray, seed: int, first_game: int, placed: np.ndarray,
    results: np.ndarray, logs: np.ndarray, tables: np.ndarray, cursors: np.ndarray,
    stop: np.ndarray,
) -> int:  # fmt: skip
    """Fill `results` by game, round and seat, and `logs` with each `DEAL` unless it is empty.

    Unless `tables` is empty, it keeps a game's finished rounds for the bots to look back on.
    """
    for index in range(len(results)):
        ending = _play_game(
            seats, rounds, seed, first_game, index, placed, results, logs, tables, cursors[0], stop
        )
        if ending != FINISHED:
            return ending
    return FINISHED


@kernel
def one_move(seats: np.ndarray, rounds: np.ndarray, deals: np.ndarray) -> tuple[int, bool, bool]:
    """Return a seat's move, whether it is a bid, and whether it is legal."""
    view = view_of(rounds[0], deals[0])
    move = ask(seats[0], view)
    return move, view.bidding, is_legal(view, move)
