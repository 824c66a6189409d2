"""Playing a deal out with `expert` in every seat."""

from ohio_lab.bots.learned.expert import best_move
from ohio_lab.core.jit import Record, inline, jit
from ohio_lab.core.memory import copy_record
from ohio_lab.games.ohio.play import apply_move, is_bidding, is_over
from ohio_lab.games.ohio.view import view_of


@inline
def _score_is_settled(round: Record, table: Record, position: int) -> bool:
    """Say whether a player has missed, and no further trick can change what that scores."""
    bid, tricks = table.bids[position], table.tricks[position]
    if table.led or is_bidding(round, table) or tricks <= bid <= tricks + table.tricks_left:
        return False
    for more in range(1, table.tricks_left + 1):
        if round.points[bid, tricks + more] != round.points[bid, tricks]:
            return False
    return True


@jit
def try_move(
    brain: Record, round: Record, deal: Record, trial: Record, move: int, to_the_end: bool
) -> None:
    """Copy `deal` to `trial`, make `move` there, and play on until the mover's score is known."""
    copy_record(trial, deal)
    mover = deal.table.turn
    while True:
        apply_move(round, trial, move)
        if is_over(trial.table) or (
            not to_the_end and _score_is_settled(round, trial.table, mover)
        ):
            return
        move = best_move(brain, view_of(round, trial))
