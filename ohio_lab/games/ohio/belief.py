"""Drawing worlds in proportion to how well they explain the bids and the play so far.

A Markov chain trades cards between the hidden hands. It keeps a trade with the Metropolis chance,
judging a hand by how nearly `expert` would have made its holder's moves with it.
"""

import math

import numpy as np

from ohio_lab.ai import search
from ohio_lab.ai.worlds import STOCK, WORLD, cards_held, deal_world, may_hold
from ohio_lab.cards.sets import DECK_SIZE
from ohio_lab.compiler.bits import count, first_bit, nth_bit
from ohio_lab.compiler.jit import Record, inline, jit
from ohio_lab.compiler.memory import copy_record
from ohio_lab.games.ohio.expert import options_of, rate, settings_at
from ohio_lab.games.ohio.features import stake_of
from ohio_lab.games.ohio.one_card import best_bid
from ohio_lab.games.ohio.play import apply_move, begin_round
from ohio_lab.games.ohio.reading import distinct_cards, stand_in
from ohio_lab.games.ohio.state import DEAL
from ohio_lab.games.ohio.view import View, view_of
from ohio_lab.model.match import MAX_PLAYERS
from ohio_lab.model.view import ask

# A move that expert would never make keeps this much belief, since other players are not expert.
BID_DOUBT, CARD_DOUBT = 0.01, 0.04
BID_TOLERANCE = 0.02  # a bid worth this share of the stake less than the best is e times rarer
CARD_TOLERANCE = 0.6  # the same for a card, in the network's log-odds
SETTLING_SWEEPS = 5

BELIEF = np.dtype(
    [
        ("past", DEAL),
        ("proposal", WORLD),
        ("played_by", "i8", (MAX_PLAYERS,)),
        ("moves_known", "i8"),
        ("hidden", "i8"),
        ("any_voids", "i8"),
    ]
)


@inline
def _past_move(view: View, number: int) -> int:
    return view.table_.bids[number] if number < view.players else view.move(number - view.players)


@inline
def _rewind(view: View, deal: Record) -> None:
    copy_record(deal.table.match, view.table_.match)
    deal.trumps, deal.turned = view.trumps, view.turned
    begin_round(view.round_, deal)


@jit
def prepare(view: View, belief: Record) -> None:
    """Note what every world of this decision shares."""
    round, table, past = view.round_, view.table_, belief.past
    is_sealed = view.bidding and round.simultaneous != 0
    belief.moves_known = 0 if is_sealed else table.bids_made + table.cards_played
    _rewind(view, past)
    for number in range(belief.moves_known):
        if number >= view.players:
            belief.played_by[past.table.turn] |= 1 << _past_move(view, number)
        apply_move(round, past, _past_move(view, number))
    belief.hidden = 0
    for position in range(view.players):
        belief.hidden += cards_held(view, position)
        belief.any_voids |= table.voids[position]


@inline
def _move_fit(networks: Record, then: View, move: int) -> float:
    options = options_of(then)
    asked = move if then.bidding else stand_in(options, move)
    if options == 1 << asked:
        return 1.0
    _, best, actual = rate(networks, then, options, asked, False)
    if then.bidding:
        shortfall = (best - actual) / (BID_TOLERANCE * stake_of(then, move))
        return BID_DOUBT + (1 - BID_DOUBT) * math.exp(-shortfall)
    return CARD_DOUBT + (1 - CARD_DOUBT) * math.exp((actual - best) / CARD_TOLERANCE)


@jit
def _hand_fit(
    networks: Record, view: View, belief: Record, position: int, hand: int, needed: float
) -> float:
    """Replay the round from one seat. The fit only falls, so stop once it is under `needed`."""
    round, past, fit = view.round_, belief.past, 1.0
    _rewind(view, past)
    past.hands[position] = hand | belief.played_by[position]
    for number in range(belief.moves_known):
        move = _past_move(view, number)
        if past.table.turn == position:
            fit *= _move_fit(networks, view_of(round, past), move)
            if fit < needed:
                break
        apply_move(round, past, move)
    return fit


@inline
def _holder_of(view: View, world: Record, bit: int) -> int:
    for position in range(view.players):
        if world.hands[position] & bit:
            return position
    return STOCK


@inline
def _any_of(view: View, cards: int) -> int:
    return 1 << nth_bit(cards, view.random_below(count(cards)))


@inline
def _propose(view: View, belief: Record, world: Record) -> int:
    """Pass a few cards round in a ring. Return the set of players changed, or 0 if it cannot be."""
    # Between hands with voids, some worlds can be reached only by rings of three or four.
    ring = 2 + max(0, view.random_below(8) - 5) if belief.any_voids else 2
    copy_record(belief.proposal, world)
    first = bit = _any_of(view, view.unseen & ~world.hands[STOCK])
    others, changed = view.unseen ^ first, 0
    if count(others) < ring - 1:
        return 0
    for link in range(1, ring + 1):
        following = first if link == ring else _any_of(view, others)
        others &= ~following
        giver, taker = _holder_of(view, world, bit), _holder_of(view, world, following)
        if giver == taker or bit & may_hold(view, taker) == 0:
            return 0
        belief.proposal.hands[giver] ^= bit
        belief.proposal.hands[taker] ^= bit
        changed |= 1 << taker
        bit = following
    return changed & ~(1 << STOCK)


@jit
def step_chain(networks: Record, view: View, belief: Record, world: Record, steps: int) -> None:
    """Take `steps` steps of the chain."""
    proposal = belief.proposal
    for _ in range(steps if belief.hidden else 0):
        changed = _propose(view, belief, world)
        if changed:
            needed = view.random()
            for position in range(view.players):
                needed *= world.fits[position] if changed >> position & 1 else 1.0
            while changed and needed <= 1:
                position = first_bit(changed)
                changed &= changed - 1
                hand = proposal.hands[position]
                proposal.fits[position] = _hand_fit(networks, view, belief, position, hand, needed)
                needed /= proposal.fits[position]
            if needed <= 1:
                copy_record(world, proposal)


@jit
def start_chain(networks: Record, view: View, belief: Record, world: Record) -> None:
    """Deal a world, and step the chain until it has forgotten that it began by chance."""
    deal_world(view, world)
    for position in range(view.players):
        if position != view.position:
            hand = world.hands[position]
            world.fits[position] = _hand_fit(networks, view, belief, position, hand, 0.0)
    if belief.moves_known:
        step_chain(networks, view, belief, world, SETTLING_SWEEPS * belief.hidden + 32)


@inline
def next_world(networks: Record, view: View, belief: Record, world: Record) -> None:
    if belief.moves_known:
        step_chain(networks, view, belief, world, belief.hidden // 2 + 8)
    else:
        deal_world(view, world)


@search.lay_out.register(View)
def lay_out(view: View, settings: Record, work: Record, number: int) -> None:
    networks, deal = settings_at(settings.own.judge).networks, work.deal
    if number:
        next_world(networks, view, work.belief, work.world)
    else:
        prepare(view, work.belief)
        start_chain(networks, view, work.belief, work.world)
    search.take_world(view, settings, work)
    if view.bidding and view.round_.simultaneous:  # the earlier bids are sealed, so make them anew
        _rewind(view, deal)
        for position in range(view.position):
            apply_move(view.round_, deal, ask(work.seats[position], view_of(view.round_, deal)))


@search.distinct_moves.register(View)
def _distinct_moves(view: View) -> int:
    return view.legal if view.bidding else distinct_cards(view)


@search.succeeds.register(View)
def _makes_bid(view: View, table: Record) -> bool:
    return table.bids[view.position] == table.tricks[view.position]


@search.solved_move.register(View)
def _solved_move(view: View) -> int:
    return best_bid(view) if view.cards == 1 and view.bidding else -1


@search.effort.register(View)
def _effort(view: View) -> float:
    """A position with fewer cards left is cheaper, and gets more worlds."""
    return min(DECK_SIZE / (view.players * view.tricks_left), 2.0)


search.searchable(View, DEAL, BELIEF)
