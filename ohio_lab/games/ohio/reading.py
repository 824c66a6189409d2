"""What can be read from a hand without guessing how the hidden cards lie."""

from ohio_lab.cards.sets import DECK, ONE_SUIT, above
from ohio_lab.compiler.bits import count, first_bit, last_bit
from ohio_lab.compiler.jit import inline, jit
from ohio_lab.games.ohio.view import View

LUCKY_TRICKS = 5  # the losers that a bidder may hope to be spared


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
def _losers(view: View) -> float:
    """Count the losers among each suit's top three cards, as far as their betters are in play."""
    losers = 0
    for start in range(0, 64, 16):
        suit, held, winners = view.hand & ONE_SUIT << start, 0, 0
        while suit and held < 3:
            card = last_bit(suit)
            suit ^= 1 << card
            held += 1
            winners = max(winners, held - count(view.unseen & above(card)))
        losers += held - winners
    return losers * (view.players - 1) * view.cards / count(view.unseen)


@inline
def sensible_bids(view: View) -> int:
    """Return the legal bids from the certain tricks up to what the hand could take with luck.

    The ceiling stops a gambit that self-play finds: bid every trick on an ordinary hand, and count
    on the others to bid nil and duck. It fails at any table that does not oblige. A dealer who has
    heard every bid has no ceiling.
    """
    high_enough = view.legal & -(1 << certain_tricks(view))
    bids = high_enough if high_enough else view.legal
    if view.players_after == 0 and not view.round_.simultaneous:
        return bids
    within_reach = bids & ((2 << int(view.cards + LUCKY_TRICKS - _losers(view))) - 1)
    return within_reach if within_reach else bids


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
