"""Laying out a likely world of Ohio, ready to be played on."""

import numpy as np

from ohio_lab.bots.learned.expert import best_move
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
def lay_out(view: View, brain: Record, search: Record, number: int) -> None:
    """Make `search.deal` the position in `view`, in a chain's world `number`. 0 starts a chain."""
    world, deal = search.world, search.deal
    if number:
        next_world(brain, view, search.belief, world)
    else:
        prepare(view, search.belief)
        start_chain(brain, view, search.belief, world)
    for position in range(view.players):
        deal.hands[position] = view.hand if position == view.position else world.hands[position]
    if view.bidding and view.round_.simultaneous:
        clear_table(view.round_, deal.table, view.trumps, view.turned, 0)
        for _ in range(view.position):
            place_bid(view.round_, deal, best_move(brain, view_of(view.round_, deal)))
    else:
        copy_record(deal.table, view.table_)
