"""Playing out every legal move in the same sampled worlds, for advice."""

import numpy as np

from ohio_lab.bots.sampler import new_search
from ohio_lab.bots.search import distinct_moves, succeeds
from ohio_lab.compiler.bits import last_bit, nth_bit
from ohio_lab.compiler.calls import call_at
from ohio_lab.compiler.jit import kernel
from ohio_lab.compiler.memory import copy_record
from ohio_lab.core.steps import score, view_of


@kernel
def sample_outcomes(
    settings: np.ndarray, rounds: np.ndarray, deals: np.ndarray, streams: np.ndarray,
    scores: np.ndarray, successes: np.ndarray, tables: np.ndarray,
) -> None:  # fmt: skip
    """Run a chain from each stream. Fill in the rest by chain, world and legal move.

    A move that plays just as the next lower one does is given that one's outcome.
    """
    view, (chains, worlds, moves) = view_of(rounds[0], deals[0]), tables.shape
    search, distinct = new_search(view), distinct_moves(view)
    for chain in range(chains):
        view.table_.bots_stream, view.table_.draws = streams[chain], 0
        for world in range(worlds):
            call_at(settings[0].play_world, (view, settings[0], search, world, distinct))
            for number in range(moves):
                table = search.endings[
                    last_bit(distinct & (2 << nth_bit(view.legal, number)) - 1)
                ].table
                copy_record(tables[chain, world, number], table)
                successes[chain, world, number] = succeeds(view, table)
                for position in range(view.players):
                    scores[chain, world, number, position] = score(view.round_, table, position)
