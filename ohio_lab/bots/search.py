"""What search asks of a game, and the rollout: playing a deal to its end with a bot in each seat.

A game may register its own version of each generic step here, by its view's class. `sampler.py`
draws the deals, `master.py` races moves in them, and `outcomes.py` plays every move out for advice.
"""

import numpy as np

from ohio_lab.compiler.bits import unsigned
from ohio_lab.compiler.generics import generic
from ohio_lab.compiler.jit import Record, jit
from ohio_lab.compiler.memory import copy_record
from ohio_lab.core.steps import apply_move, is_over, score, view_of
from ohio_lab.core.view import SeatView, ask, is_legal

DEALS: dict[type, np.dtype] = {}  # each game's `DEAL`, by its view's class


def searchable(view: type, deal: np.dtype) -> None:
    """Let search be used on a game's views."""
    DEALS[view] = deal


@generic
def options_of(view: SeatView) -> int:
    """Return the set of legal moves that `expert` chooses among."""
    return int(view.legal)


@generic
def distinct_moves(view: SeatView) -> int:
    """Return the legal moves, less any that plays just as the next lower one does."""
    return int(view.legal)


@generic
def succeeds(view: SeatView, table: Record) -> bool:
    """Say whether the viewer met the round's aim, given the table at its end."""
    own = best = score(view.round_, table, view.position)
    for position in range(view.players):
        best = max(best, score(view.round_, table, position))
    return own == best


@generic
def solved_move(view: SeatView, goal: int) -> int:
    """Return the best move if it can be counted exactly, and otherwise -1."""
    return -1


@jit
def roll_out(round: Record, deal: Record, trial: Record, seats: np.ndarray, move: int) -> None:
    """Copy `deal` to `trial`, make `move` there, and let `seats` play the round to its end.

    Each is shown only its own view, so nobody's play rests on a card that they could not see.
    """
    copy_record(trial, deal)
    while True:
        apply_move(round, trial, move)
        if is_over(trial.table):
            return
        view = view_of(round, trial)
        move = ask(seats[unsigned(trial.table.turn)], view)
        if not is_legal(view, move):
            raise ValueError("a bot made an illegal move in a sampled deal")
