"""`novice` at Ohio."""

from ohio_lab.cards.sets import TWOS, highest, lowest, suit_cards
from ohio_lab.compiler.bits import count
from ohio_lab.compiler.jit import inline, kernel
from ohio_lab.games.ohio.rules.view import View

ACES, KINGS, QUEENS = TWOS << 12, TWOS << 11, TWOS << 10


@inline
def counted_tricks(view: View) -> float:
    tricks = 0.0
    for suit in range(4):
        held = view.hand & suit_cards(suit)
        honours = count(held & (ACES | KINGS | QUEENS))
        if held & view.trumps:
            tricks += honours + 0.5 * (count(held) - honours)
        else:
            tricks += 1.0 * (held & ACES != 0)
            tricks += 0.7 * (held & KINGS != 0 and count(held) >= 2)
            tricks += 0.4 * (held & QUEENS != 0 and count(held) >= 3)
    return tricks


@kernel
def move(view: View, settings: int) -> int:
    """Count aces, guarded honours and trumps. Play high until the bid is made, and then low."""
    if view.bidding:
        return view.nearest_bid(counted_tricks(view))
    if view.tricks_needed > 0 and view.winners:
        return highest(view.winners)
    losers = view.legal & ~view.winners
    return lowest(losers if losers else view.legal)
