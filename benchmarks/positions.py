"""Positions from simulated games, with the true cards, for the audit and for calibration."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from ohio_lab.bots.bot import Bot
from ohio_lab.bots.built_in import rival_models, rollout_bot
from ohio_lab.bots.policy import CompiledPolicy
from ohio_lab.bots.searcher import searching_policy
from ohio_lab.compiler.bits import count
from ohio_lab.compiler.jit import kernel
from ohio_lab.compiler.memory import copy_record
from ohio_lab.core.game import game_of
from ohio_lab.core.match import first_seat, remember
from ohio_lab.core.rules import rounds_of
from ohio_lab.core.steps import Position, apply_move, is_over, move_at, rewind, view_of
from ohio_lab.engine.seating import Seating
from ohio_lab.engine.workers import play_all
from ohio_lab.games.peskac.rules.dtypes import MAX_MOVES


class Played(NamedTuple):
    """A deal as it stood before each move that had an alternative."""

    game: int
    round: np.ndarray
    steps: np.ndarray
    moves: np.ndarray
    own: int  # the position of seat 0
    tables: np.ndarray  # of the game's rounds, which the steps point to

    @property
    def own_steps(self) -> np.ndarray:
        return np.flatnonzero(self.steps["table"]["turn"] == self.own)

    def position(self, step: int) -> Position:
        return Position(self.round, self.steps[step : step + 1])


@kernel
def _replay(rounds: np.ndarray, finished: np.ndarray, steps: np.ndarray, moves: np.ndarray) -> int:
    rewind(rounds[0], steps[0], finished[0])
    number = kept = 0
    while not is_over(steps[kept].table):
        move = moves[kept] = move_at(rounds[0], finished[0], number)
        if count(view_of(rounds[0], steps[kept]).legal) > 1:
            copy_record(steps[kept + 1], steps[kept])
            kept += 1
        apply_move(rounds[0], steps[kept], move)
        number += 1
    return kept


def deals_of(seating: Seating, games: int) -> Iterator[Played]:
    rounds, logs = rounds_of(seating.rules), play_all(seating, games, logged=True, threads=1).logs
    steps, moves = np.zeros(MAX_MOVES + 1, logs.dtype), np.zeros(MAX_MOVES, np.int64)
    for game, log in enumerate(logs):
        tables, players = log["table"].copy(), seating.rules.players
        for index in range(len(log)):
            remember(log.view(np.recarray)[index].table.match, rounds, tables)
            kept = _replay(rounds[index:], log[index:], steps, moves)
            round, own = rounds[index : index + 1], -first_seat(game, index, players) % players
            yield Played(game, round, steps[:kept].copy(), moves[:kept].copy(), own, tables)


def adviser(seating: Seating, samples: int, named: bool = True) -> CompiledPolicy:
    """Return the search that advises seat 0, told who is in the other seats if they are `named`."""
    game, others = game_of(seating.rules), seating.bots[1:]
    bots: tuple[Bot | None, ...] = others if named else (None,)
    rivals = [rival_models(game, bot, None) for bot in bots]
    return searching_policy(game, rollout_bot(game, None, "win"), rivals, "win", samples)
