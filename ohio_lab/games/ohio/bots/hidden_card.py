"""One-card rounds in which a bidder cannot see their own card: on the forehead, or blind.

On the forehead, an earlier bid says something about the cards that its bidder could see. Each is
taken to have bid for their own best expected score on those cards alone.
"""

from ohio_lab.cards.sets import NO_CARD, below
from ohio_lab.cards.tricks import beating
from ohio_lab.compiler.bits import count, first_bit, nth_bit
from ohio_lab.compiler.jit import inline, jit
from ohio_lab.games.ohio.rules.dtypes import BLIND
from ohio_lab.games.ohio.rules.play import bids_open
from ohio_lab.games.ohio.rules.view import View


@inline
def deck_in_play(view: View) -> int:
    return view.deck if view.turned == NO_CARD else view.deck & ~(1 << view.turned)


@inline
def bid_with(view: View, legal: int, chance: float) -> int:
    """Return the legal bid with the best expected score, given the chance of taking the trick."""
    if count(legal) == 1:
        return first_bit(legal)
    if_taken, if_not = view.points(1, 1) - view.points(0, 1), view.points(1, 0) - view.points(0, 0)
    return int(chance * if_taken + (1 - chance) * if_not > 0)


@inline
def _face(faces: int, position: int) -> int:
    return (faces >> 6 * position & 63) - 1


@jit
def winning_cards(view: View, faces: int, position: int) -> int:
    """Return the cards with which a player would take the trick from the others' `faces`."""
    best, leads = _face(faces, view.first_leader), view.deck
    for other in range(view.players):
        card = _face(faces, other)
        if other != position:
            leads &= ~below(card) & (view.trumps if view.trumps >> card & 1 else view.deck)
            best = card if best >= 0 and beating(best, view.trumps) >> card & 1 else best
    return leads if position == view.first_leader else beating(best, view.trumps)


@jit
def possible_cards(view: View) -> int:
    """Return the cards on the player's own forehead that would explain the bids heard."""
    possible, total_bid = view.unseen, 0
    for position in range(view.position if view.bid_of(0) >= 0 else 0):
        legal, fitting, untried = bids_open(view.round_, position, total_bid), 0, possible
        hidden = view.unseen | 1 << view.card_of(position)
        while untried:
            card = first_bit(untried)
            untried &= untried - 1
            wins = winning_cards(view, view.faces_ | card + 1 << 6 * view.position, position)
            chance = count(wins & hidden & ~(1 << card)) / (count(hidden) - 1)
            fitting |= 1 << card if bid_with(view, legal, chance) == view.bid_of(position) else 0
        possible = fitting or possible  # a bid that no card justifies says nothing
        total_bid += view.bid_of(position)
    return possible


@jit
def _blind_chance(view: View) -> float:
    """Only the leader differs from the rest, who share the tricks that the leader loses."""
    deck, leader = deck_in_play(view), 0.0
    for number in range(count(deck)):
        beaten_by, wins = count(deck & beating(nth_bit(deck, number), view.trumps)), 1.0
        for dealt in range(1, view.players):
            wins *= max(count(deck) - dealt - beaten_by, 0) / (count(deck) - dealt)
        leader += wins / count(deck)
    return leader if view.position == view.first_leader else (1 - leader) / (view.players - 1)


@jit
def hidden_chance(view: View, heeds_bids: bool) -> float:
    """Return the chance that a bidder's unseen card takes the trick."""
    if view.round_.one_card == BLIND:
        return _blind_chance(view)
    possible = possible_cards(view) if heeds_bids else view.unseen
    return count(possible & winning_cards(view, view.faces_, view.position)) / count(possible)
