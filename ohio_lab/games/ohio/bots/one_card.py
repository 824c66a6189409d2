"""The one-card round, solved exactly.

Play is forced, so all that matters is what each bid says about its bidder's card. Each player is
taken to bid for their own best expected score, given the bids before theirs. A seat's bid then
narrows its card to a set, and a chance is a ratio of ways to draw different cards from the sets.
"""

import math

import numpy as np

from ohio_lab.cards.sets import DECK, suit_of
from ohio_lab.cards.tricks import beating
from ohio_lab.compiler.bits import count, first_bit, members
from ohio_lab.compiler.jit import Record, jit, kernel
from ohio_lab.compiler.memory import record_maker
from ohio_lab.core.match import MAX_PLAYERS, POINT
from ohio_lab.core.steps import Position
from ohio_lab.games.ohio.bots.hidden_card import (
    bid_with,
    deck_in_play,
    hidden_chance,
    winning_cards,
)
from ohio_lab.games.ohio.rules.dtypes import NO_BID, OPEN
from ohio_lab.games.ohio.rules.play import bids_open
from ohio_lab.games.ohio.rules.view import View, view_of

# The weight of a group of 1, 2, ... seats that share one card, in inclusion and exclusion.
CLASH_WEIGHTS = np.array([0] + [(-1) ** n * math.factorial(n) for n in range(MAX_PLAYERS - 1)])

WORK = np.dtype(
    [
        ("possible", "i8", (MAX_PLAYERS,)),  # by position, the cards that fit its bid
        ("sets", "i8", (MAX_PLAYERS,)),
        ("shared", "i8", (1 << (MAX_PLAYERS - 1),)),
        ("ways", "i8", (1 << (MAX_PLAYERS - 1),)),
    ]
)
_new_work = record_maker(WORK)


@jit
def _ways_to_draw(work: Record, seats: int) -> int:
    """Count the ways to give each of `seats` seats a different card from its set."""
    work.shared[0], work.ways[0] = DECK, 1
    for group in range(1, 1 << seats):
        first, rest = group & -group, group & (group - 1)
        work.shared[group] = work.shared[rest] & work.sets[first_bit(group)]
        ways, partners = 0, rest
        for _ in range(1 << count(rest)):
            clashes = CLASH_WEIGHTS[count(partners) + 1] * count(work.shared[first | partners])
            ways += clashes * work.ways[rest ^ partners]
            partners = (partners - 1) & rest
        work.ways[group] = ways
    return work.ways[(1 << seats) - 1]


@jit
def _ways(view: View, work: Record, position: int, cards: int, leads: int) -> int:
    """Count the deals in which the others hold `cards`, and the leader one of `leads`."""
    seat = 0
    for other in range(view.players):
        if other != position:
            work.sets[seat] = work.possible[other] & cards
            work.sets[seat] &= leads if other == view.first_leader else DECK
            seat += 1
    return _ways_to_draw(work, seat)


@jit
def _chance(view: View, work: Record, position: int, card: int) -> float:
    """Return the chance that `card` takes the trick, or -1 if nobody could have bid as they did."""
    others = DECK & ~(1 << card)
    everything = _ways(view, work, position, others, DECK)
    leads = DECK if view.trumps >> card & 1 else suit_of(card)
    wins = _ways(view, work, position, others & ~beating(card, view.trumps), leads)
    return wins / everything if everything else -1.0


@jit
def _cards_that_bid(view: View, work: Record, position: int, legal: int, deck: int) -> int:
    """Return the cards with which a seat would have bid as it did."""
    cards = 0
    while deck:
        card = first_bit(deck)
        deck &= deck - 1
        chance = _chance(view, work, position, card)
        if chance >= 0 and bid_with(view, legal, chance) == view.bid_of(position):
            cards |= 1 << card
    return cards


@jit
def _open_chance(view: View) -> float:
    """Return the chance that the card held takes the trick."""
    work, heard, total_bid = _new_work(), _new_work(), 0
    deck = deck_in_play(view)
    for position in range(view.players):
        work.possible[position] = heard.possible[position] = deck
    for position in range(view.players):
        if view.bid_of(position) != NO_BID:
            legal = bids_open(view.round_, position, total_bid)
            total_bid += view.bid_of(position)
            # A bid that no card justifies says nothing.
            work.possible[position] = _cards_that_bid(view, heard, position, legal, deck) or deck
            if not view.round_.simultaneous:
                heard.possible[position] = work.possible[position]

    for position in range(view.players):
        work.possible[position] = deck if view.round_.one_card != OPEN else work.possible[position]
    for _ in range(2):
        for number in range(count(view.trick)):
            work.possible[(view.first_leader + number) % view.players] = 1 << view.move(number)
        chance = _chance(view, work, view.position, first_bit(view.hand))
        if chance >= 0:
            break
        for position in range(view.players):  # the cards in sight prove some bid unsound
            work.possible[position] = deck
    return chance


@jit
def trick_chance(view: View) -> float:
    """Return the chance that the player to move takes the only trick."""
    if view.seen and not view.bidding:
        return 1.0 if winning_cards(view, view.faces_, view.position) & view.hand else 0.0
    return _open_chance(view) if view.hand else hidden_chance(view, True)


@kernel
def exact_chance(rounds: np.ndarray, deals: np.ndarray) -> float:
    return trick_chance(view_of(rounds[0], deals[0]))


def exact_outcomes(position: Position) -> tuple[np.ndarray, np.ndarray] | None:
    """Return each legal move's expected score and chance of making the bid, with one card."""
    view = position.view
    if view.cards != 1:
        return None
    bids, takes = (
        np.array(members(view.legal) if view.bidding else [view.bid]),
        exact_chance(*position),
    )
    tricks = np.array([1 - takes, takes])
    return view.round_.points[bids, :2] @ tricks / POINT, tricks[bids]
