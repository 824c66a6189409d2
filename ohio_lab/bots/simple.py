"""`random` and `novice`."""

from ohio_lab.core.bits import count, nth_bit
from ohio_lab.core.cards import TWOS, highest, lowest, suit_cards
from ohio_lab.core.jit import inline, kernel
from ohio_lab.games.ohio.view import View
from ohio_lab.games.seat import SeatView

ACES, KINGS, QUEENS = TWOS << 12, TWOS << 11, TWOS << 10


@kernel
def random_move(view: SeatView, settings: int) -> int:
    """Pick any legal bid or card, each as likely as the next."""
    return nth_bit(view.legal, view.random_below(count(view.legal)))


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
def novice_move(view: View, settings: int) -> int:
    """Count aces, guarded honours and trumps. Play high until the bid is made, and then low."""
    if view.bidding:
        return view.nearest_bid(counted_tricks(view))
    if view.tricks_needed > 0 and view.winners:
        return highest(view.winners)
    losers = view.legal & ~view.winners
    return lowest(losers if losers else view.legal)
