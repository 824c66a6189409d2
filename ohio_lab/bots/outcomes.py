"""Playing out some or all of the legal moves in the same sampled worlds, for advice."""

import numpy as np

from ohio_lab.bots.sampler import new_search
from ohio_lab.bots.search import distinct_moves, succeeds
from ohio_lab.compiler.bits import last_bit, nth_bit
from ohio_lab.compiler.calls import call_at
from ohio_lab.compiler.jit import inline, kernel
from ohio_lab.compiler.memory import copy_record
from ohio_lab.core.steps import score, view_of


@inline
def _stand_in(distinct: int, move: int) -> int:
    return last_bit(distinct & (2 << move) - 1)


@kernel
def sample_outcomes(
    settings: np.ndarray, rounds: np.ndarray, deals: np.ndarray, moves: int, streams: np.ndarray,
    scores: np.ndarray, successes: np.ndarray, tables: np.ndarray,
) -> None:  # fmt: skip
    """Run a chain from each stream. Fill in the rest by chain, world and each of a set of `moves`.

    A move that plays just as the next lower one does is given that one's outcome.
    """
    view, (chains, worlds, numbers) = view_of(rounds[0], deals[0]), tables.shape
    search, distinct, needed = new_search(view), distinct_moves(view), 0
    for number in range(numbers):
        needed |= 1 << _stand_in(distinct, nth_bit(moves, number))
    for chain in range(chains):
        view.table_.bots_stream, view.table_.draws = streams[chain], 0
        for world in range(worlds):
            call_at(settings[0].play_world, (view, settings[0], search, world, needed))
            for number in range(numbers):
                table = search.endings[_stand_in(distinct, nth_bit(moves, number))].table
                copy_record(tables[chain, world, number], table)
                successes[chain, world, number] = succeeds(view, table)
                for position in range(view.players):
                    scores[chain, world, number, position] = score(view.round_, table, position)
