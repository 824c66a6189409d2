"""Going back to the bidding of a logged deal."""

from ohio_lab.core.jit import Record, inline
from ohio_lab.games.ohio.play import clear_table


@inline
def rewind(round: Record, deal: Record, log: Record) -> None:
    """Make `deal` the logged deal as it was before the first bid."""
    clear_table(round, deal.table, log.table.trumps, log.table.turned, 0)
    for position in range(round.players):
        deal.hands[position] = log.hands[position]
