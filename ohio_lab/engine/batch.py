"""The loop turned inside out: many games side by side, each run until it needs a move from outside.

A seat whose moves come from outside has no function to call. The simulator's own loop stops there
as it would at an illegal move, and goes on from the same place once the move has been made.
Batched bots and the environments are both made of this.
"""

from collections.abc import Callable, Sequence
from concurrent.futures import Executor
from functools import partial

import numpy as np

from ohio_lab.bots.batched import IllegalAction
from ohio_lab.bots.policy import ChooseMany
from ohio_lab.compiler.bits import unsigned
from ohio_lab.compiler.jit import Record, inline, kernel, records
from ohio_lab.core.game import game_of
from ohio_lab.core.match import MAX_PLAYERS, first_seat, remember, seat_at
from ohio_lab.core.observation import encoding_of, observe
from ohio_lab.core.rules import GameRules, rounds_of
from ohio_lab.core.steps import apply_move, view_of
from ohio_lab.core.view import SeatView, ask, policy_for
from ohio_lab.engine import loop

OUTSIDE = 0  # in place of a policy's address. Its settings are then the number of its chooser.
NEW, ANSWERED, RUNNING, WAITING, OVER = range(5)

# Where one game stands. `totals` are by seat, over the finished rounds.
TURN = np.dtype(
    [(name, "i8") for name in ("game", "stage", "move", "chooser", "seat")]
    + [("totals", "i8", (MAX_PLAYERS,))]
)


@inline
def _ask_inside(seat: Record, view: SeatView) -> int:
    return -1 if policy_for(seat, view)[0] == OUTSIDE else ask(seat, view)


_play_game = loop.game_player(_ask_inside)


@kernel
def _advance(
    seats: np.ndarray, rounds: np.ndarray, seed: int, placed: np.ndarray, results: np.ndarray,
    logs: np.ndarray, tables: np.ndarray, cursors: np.ndarray, turns: np.ndarray, stop: np.ndarray,
    numbers: np.ndarray, seen: np.ndarray, legal: np.ndarray, start: int, end: int,
) -> None:  # fmt: skip
    """Run the games that can go on. One that fails is left `RUNNING`, and ends the call.

    `numbers` and `seen` are the same observations, as rows and as records.
    """
    for index in range(start, end):
        turn, cursor = turns[unsigned(index)], cursors[unsigned(index)]
        if turn.stage > ANSWERED:
            continue
        deal, match, is_resumed = cursor.deal, cursor.deal.table.match, turn.stage == ANSWERED
        turn.stage = RUNNING
        if is_resumed:
            apply_move(rounds[match.index], deal, turn.move)
        ending = _play_game(
            seats, rounds, seed, turn.game - index, index, placed, results, logs, tables[index],
            cursor, stop, is_resumed,
        )  # fmt: skip
        first = first_seat(turn.game, match.index, len(seats))
        for position in range(len(seats)):
            turn.totals[seat_at(first, position, len(seats))] = match.totals[position]
        for feature in range(numbers.shape[1]):
            numbers[unsigned(index), unsigned(feature)] = 0
        for action in range(legal.shape[1]):
            legal[unsigned(index), unsigned(action)] = False
        if ending == loop.FINISHED:
            turn.stage = OVER
            continue
        view = view_of(rounds[match.index], deal)
        function, turn.chooser = policy_for(cursor.seats[deal.table.turn], view)
        if function != OUTSIDE or ending == loop.STOPPED:
            return
        turn.stage, turn.seat = WAITING, seat_at(first, deal.table.turn, len(seats))
        observe(view, seen[index], legal[index])


class GameBatch:
    """Games in play. A chooser of None leaves its seats' moves to whoever holds the batch.

    `fault` makes the error for the bot to move at a cursor, from what it raised, if anything.
    """

    def __init__(
        self,
        rules: GameRules,
        seats: np.ndarray,
        choosers: Sequence[ChooseMany | None],
        seed: int,
        games: range,
        placed: np.ndarray,
        fault: Callable[[Record, BaseException | None], Exception],
        logged: bool,
        remembers: bool,
    ) -> None:
        game, rounds, size = game_of(rules), rounds_of(rules), len(games)
        self.encoding, self._choosers, self._fault = encoding_of(game), choosers, fault
        self.results = np.empty((size, len(rounds), len(seats)), game.results.dtype)
        self.logs = np.zeros((size if logged else 0, len(rounds)), game.deal)
        self.turns, self.cursors = np.zeros(size, TURN), records(loop.cursor_dtype(game.deal), size)
        self.turns["game"] = games
        self.observations, self.legal = self.encoding.blank(size)
        kept = len(rounds) * remembers  # finished rounds, for a searcher to look back on
        tables = records(game.table, size * kept).reshape(size, kept)
        for index in range(size * remembers):
            remember(self.cursors[index].deal.table.match, rounds, tables[index])
        self._advance = partial(
            _advance, seats, rounds, seed, placed, self.results, self.logs, tables, self.cursors,
            self.turns,
        )  # fmt: skip

    def give(self, rows: np.ndarray | slice, moves: np.ndarray) -> None:
        """Hand legal moves to games that are waiting for them."""
        self.turns["move"][rows], self.turns["stage"][rows] = moves, ANSWERED

    def restart(self, rows: np.ndarray) -> None:
        """Put the next games in the place of finished ones."""
        self.turns["game"][rows] += len(self.turns)
        self.turns["stage"][rows] = NEW

    def run(self, stop: np.ndarray, pool: Executor | None = None, parts: int = 1) -> None:
        """Play until each game is over, or needs a move that no chooser gives."""
        stages, is_answered = self.turns["stage"], True
        while is_answered and not stop[0]:
            self._step(stop, pool, parts)
            is_answered = False
            for number, choose in enumerate(self._choosers):
                if choose and not stop[0]:
                    rows = np.flatnonzero((stages == WAITING) & (self.turns["chooser"] == number))
                    is_answered |= len(rows) > 0 and self._answer(rows, choose)

    def _step(self, stop: np.ndarray, pool: Executor | None, parts: int) -> None:
        seen, size = self.observations.view(self.encoding.dtype)[:, 0], len(self.turns)

        def advance(part: int) -> None:
            start, end, cause = part * size // parts, (part + 1) * size // parts, None
            try:
                self._advance(stop, self.observations, seen, self.legal, start, end)
            except Exception as error:
                cause = error
            failed = np.flatnonzero(self.turns["stage"][start:end] == RUNNING)
            if len(failed) and not stop[0]:
                raise self._fault(self.cursors[start + failed[0]], cause)
            if cause:
                raise cause

        list((pool.map if pool else map)(advance, range(parts)))

    def _answer(self, rows: np.ndarray, choose: ChooseMany) -> bool:
        try:
            self.give(rows, choose(self.observations.take(rows, 0), self.legal.take(rows, 0)))
        except (Exception, SystemExit) as error:
            row = rows[error.row if isinstance(error, IllegalAction) else 0]
            raise self._fault(self.cursors[row], error) from error
        return True
