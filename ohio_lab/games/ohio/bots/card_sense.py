"""What can be read from a hand without guessing how the hidden cards lie."""

from ohio_lab.cards.sets import DECK, ONE_SUIT, above
from ohio_lab.compiler.bits import count, first_bit, last_bit
from ohio_lab.compiler.jit import inline, jit
from ohio_lab.games.ohio.rules.view import View


@jit
def certain_tricks(view: View) -> int:
    """Return the tricks that a hand about to bid takes however anyone plays."""
    unseen, trumps = view.unseen, view.hand & view.trumps
    # Each higher trump can beat only one of ours.
    certain, held = 0, 0
    while trumps:
        card = last_bit(trumps)
        trumps ^= 1 << card
        held += 1
        certain = max(certain, held - count(unseen & above(card)))

    # A leader whose every card is unbeatable never loses the lead.
    if view.position != view.first_leader or (unseen & view.trumps and view.hand & ~view.trumps):
        return certain
    for start in range(0, 64, 16):
        suit = view.hand & ONE_SUIT << start
        if suit and unseen & above(first_bit(suit)):
            return certain
    return view.cards


@jit
def sensible_bids(view: View) -> int:
    """Return the legal bids, less any below the certain tricks that could never score more."""
    certain = certain_tricks(view) if view.hand else 0
    bids, points = view.legal & -(1 << certain), view.round_.points
    if bids == 0:
        return view.legal
    enough = first_bit(bids)
    for bid in range(certain):
        for tricks in range(certain, view.cards + 1):
            bids |= view.legal & 1 << bid if points[bid, tricks] > points[enough, tricks] else 0
    return bids


@inline
def distinct_cards(view: View) -> int:
    """Return the lowest of each run of legal cards that no live card comes between."""
    live = view.unseen | (1 << view.winning if view.led else 0)
    # Adding carries a bit from each legal card up through the dead cards above it.
    dead = DECK & ~(live | view.legal)
    return view.legal & ~((view.legal << 1) + dead)


@inline
def stand_in(distinct: int, card: int) -> int:
    """Return the one of `distinct_cards` that plays just as the legal `card` does."""
    return last_bit(distinct & ((2 << card) - 1))
