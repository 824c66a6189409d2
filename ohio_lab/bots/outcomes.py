"""Playing out every legal move in the same sampled worlds, for advice."""

import numpy as np

from ohio_lab.bots.search import distinct_moves, new_search, next_world, succeeds, try_move
from ohio_lab.cards.streams import draw
from ohio_lab.compiler.bits import count, nth_bit
from ohio_lab.compiler.jit import kernel
from ohio_lab.compiler.memory import copy_record
from ohio_lab.core.steps import score, view_of


@kernel
def sample_outcomes(
    settings: np.ndarray, rounds: np.ndarray, deals: np.ndarray, scores: np.ndarray,
    successes: np.ndarray, tables: np.ndarray,
) -> None:  # fmt: skip
    """Run one chain. Fill in, by world and legal move, the scores, the success and the last table.

    A move that plays just as the next lower one does is given that one's outcome.
    """
    view = view_of(rounds[0], deals[0])
    search, distinct = new_search(view), distinct_moves(view)
    for world in range(len(scores)):
        next_world(view, settings[0], search, world, draw(view.table_.bots_stream, world))
        for number in range(count(view.legal)):
            move = nth_bit(view.legal, number)
            if distinct >> move & 1:
                try_move(view, settings[0], search, move)
            copy_record(tables[world, number], search.trial.table)
            successes[world, number] = succeeds(view, search.trial.table)
            for position in range(view.players):
                scores[world, number, position] = score(view.round_, search.trial.table, position)
