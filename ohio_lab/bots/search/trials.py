"""Trying a move in a sampled world."""

import numpy as np

from ohio_lab.bots.learned.expert import best_move, network_kernel
from ohio_lab.bots.learned.rollout import try_move
from ohio_lab.bots.reading import distinct_cards
from ohio_lab.bots.search.belief import BELIEF, next_world, prepare, start_chain
from ohio_lab.bots.search.worlds import WORLD
from ohio_lab.core.jit import Record, jit
from ohio_lab.core.memory import copy_record, record_maker
from ohio_lab.games.ohio.play import clear_table, place_bid
from ohio_lab.games.ohio.state import DEAL
from ohio_lab.games.ohio.view import View, view_of

SEARCH = np.dtype([("belief", BELIEF), ("world", WORLD), ("deal", DEAL), ("trial", DEAL)])
new_search = record_maker(SEARCH)


@jit
def lay_out(brain: Record, view: View, world: Record, deal: Record) -> None:
    """Make `deal` the position in `view`, with the hidden cards lying as in `world`."""
    for position in range(view.players):
        deal.hands[position] = view.hand if position == view.position else world.hands[position]
    if view.bidding and view.round_.simultaneous:
        clear_table(view.round_, deal.table, view.trumps, view.turned, 0)
        for _ in range(view.position):
            place_bid(view.round_, deal, best_move(brain, view_of(view.round_, deal)))
    else:
        copy_record(deal.table, view.table_)


@network_kernel
def sample_outcomes(
    settings: np.ndarray, rounds: np.ndarray, deals: np.ndarray, worlds: int, counts: np.ndarray
) -> None:
    """Run one chain, and count in `counts[move, tricks]` how each legal move turns out."""
    brain, view, search = settings[0].brain, view_of(rounds[0], deals[0]), new_search()
    distinct = view.legal if view.bidding else distinct_cards(view)
    prepare(view, search.belief)
    start_chain(brain, view, search.belief, search.world)
    for _ in range(worlds):
        next_world(brain, view, search.belief, search.world)
        lay_out(brain, view, search.world, search.deal)
        # Lowest first, so that a card follows the one that stands in for it.
        for move in range(len(counts)):
            if distinct >> move & 1:
                try_move(brain, rounds[0], search.deal, search.trial, move, True)
            if view.legal >> move & 1:
                counts[move, search.trial.table.tricks[view.position]] += 1
