"""Drawing worlds of Ohio in proportion to how well they explain the bids and the play so far.

A Markov chain trades cards between the hidden hands. It keeps a trade with the Metropolis chance,
judging a hand by how nearly each model of its holder would have made their moves with it. Earlier
rounds, whose cards are all known, show which model each rival follows.
"""

import math

import numpy as np

from ohio_lab.bots import search
from ohio_lab.bots.search import MAX_MODELS
from ohio_lab.bots.winning import OWN_POINTS
from ohio_lab.cards.sets import DECK_SIZE
from ohio_lab.compiler.bits import count, first_bit, nth_bit
from ohio_lab.compiler.jit import Record, inline, jit
from ohio_lab.compiler.memory import copy_record, record_reader
from ohio_lab.core.match import MAX_PLAYERS
from ohio_lab.core.steps import whole_numbers
from ohio_lab.core.view import ask
from ohio_lab.core.worlds import STOCK, WORLD, cards_held, deal_world, may_hold
from ohio_lab.games.ohio.bots.card_sense import distinct_cards, stand_in
from ohio_lab.games.ohio.bots.expert import WORTH, options_of, rate, settings_at
from ohio_lab.games.ohio.bots.hidden_card import bid_with, possible_cards
from ohio_lab.games.ohio.bots.one_card import trick_chance
from ohio_lab.games.ohio.rules.dtypes import DEAL, NO_BID, ROUND, TABLE
from ohio_lab.games.ohio.rules.play import apply_move, begin_round
from ohio_lab.games.ohio.rules.view import View, view_of

# A move that a model would never make keeps this much belief, since no model is the truth.
BID_DOUBT, CARD_DOUBT = 0.01, 0.04
BID_TOLERANCE = 0.04  # a bid worth this much less than the best is e times rarer
CARD_TOLERANCE = 0.6  # the same for a card, in the network's log-odds
BID_GAP, CARD_GAP = 0.3, 6.0  # search seldom prefers a move that the network rates this much worse
SETTLING_SWEEPS = 5
ROUNDS_RECALLED = 4
NEGLIGIBLE = 0.002  # a model with less belief than this is dropped

BELIEF = np.dtype(
    [
        ("past", DEAL),
        ("proposal", WORLD),
        ("priors", "f8", (MAX_PLAYERS, MAX_MODELS)),  # by position
        *whole_numbers("is_prepared", "hidden", "any_voids"),
    ]
)
_round_at, _table_at = record_reader(ROUND), record_reader(TABLE)
ROUND_BYTES, TABLE_BYTES = ROUND.itemsize, TABLE.itemsize


@inline
def _rewind(round: Record, table: Record, deal: Record) -> None:
    """Set `deal` as `table` was before the first bid."""
    copy_record(deal.table.match, table.match)
    deal.trumps, deal.turned = table.trumps, table.turned
    begin_round(round, deal)


@inline
def _moves_known(round: Record, table: Record) -> int:
    return 0 if table.bids[0] == NO_BID else table.bids_made + table.cards_played


@inline
def _move_fit(model: Record, then: View, move: int) -> float:
    doubt = BID_DOUBT if then.bidding else CARD_DOUBT
    if count(then.legal) == 1 or then.hand == 0:
        return 1.0
    if model.judge == 0:
        return 1.0 if ask(model.seat, then) == move else doubt
    options, settings = options_of(then), settings_at(model.judge)
    asked = move if then.bidding else stand_in(options, move)
    if options == 1 << asked:
        return 1.0
    _, best, actual = rate(settings, then, options, asked, WORTH)
    tolerance = CARD_TOLERANCE + settings.card_noise / 4
    if then.bidding:
        # The more cards, the less a near miss costs.
        tolerance = BID_TOLERANCE + settings.bid_noise / (2.5 * then.cards)
    return doubt + (1 - doubt) * math.exp((actual - best) / tolerance)


@jit
def _model_fit(
    model: Record,
    round: Record,
    table: Record,
    past: Record,
    position: int,
    hand: int,
    needed: float,
) -> float:
    """Replay the moves from one seat. The fit only falls, so stop once it is under `needed`."""
    _rewind(round, table, past)
    past.hands[position] = past.table.bots_stream = hand | table.played_by[position]
    fit = 1.0
    for number in range(_moves_known(round, table)):
        move = table.bids[number] if number < round.players else table.moves[number - round.players]
        if past.table.turn == position:
            fit *= _move_fit(model, view_of(round, past), move)
            if fit < needed:
                break
        apply_move(round, past, move + 0)
    return fit


@jit
def _recall(view: View, settings: Record, belief: Record, position: int) -> None:
    """Weigh a rival's models by the last few rounds."""
    match, priors = view.table_.match, belief.priors[position]
    models, total = settings.rivals[(position - view.position) % view.players], 0.0
    for number in range(MAX_MODELS):
        priors[number] = models[number].prior
        for back in range(1, min(match.index, ROUNDS_RECALLED) + 1 if match.past_tables else 0):
            if 0 < models[number].prior < 1:
                round = _round_at(match.past_rounds + (match.index - back) * ROUND_BYTES)
                table = _table_at(match.past_tables + (match.index - back) * TABLE_BYTES)
                then = (position + back) % view.players
                priors[number] *= _model_fit(
                    models[number], round, table, belief.past, then, 0, 0.0
                )
        total += priors[number]
    for number in range(MAX_MODELS):
        priors[number] = priors[number] / total if priors[number] > NEGLIGIBLE * total else 0.0


@jit
def _prepare(view: View, settings: Record, belief: Record) -> None:
    """Note what every world of this decision shares."""
    belief.is_prepared = True
    for position in range(view.players):
        belief.hidden += cards_held(view, position)
        belief.any_voids |= view.table_.voids[position]
        if position != view.position:
            _recall(view, settings, belief, position)


@jit
def _fit_hand(
    view: View, settings: Record, belief: Record, world: Record, position: int, needed: float
) -> None:
    """Note how well a hand fits over all its holder's models, and draw one of them by its fit."""
    models, priors = (
        settings.rivals[(position - view.position) % view.players],
        belief.priors[position],
    )
    total, untried = 0.0, 1.0
    for number in range(MAX_MODELS):
        if priors[number]:
            untried -= priors[number]
            enough = (needed - total - untried) / priors[number]
            fit = priors[number] * _model_fit(
                models[number], view.round_, view.table_, belief.past, position,
                world.hands[position], enough,
            )  # fmt: skip
            total += fit
            if view.random() * total < fit:
                world.models[position] = number
    world.fits[position] = total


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
def _step_chain(view: View, settings: Record, belief: Record, world: Record, steps: int) -> None:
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
                _fit_hand(view, settings, belief, proposal, position, needed)
                needed /= proposal.fits[position]
            if needed <= 1:
                copy_record(world, proposal)


@inline
def _deal_one_card(view: View, world: Record) -> None:
    """Deal a round in which the player sees the others' cards, or not even their own."""
    pool = view.unseen
    for position in range(view.players):
        if position == view.position:
            world.hands[position] = view.hand or _any_of(
                view, possible_cards(view) if view.seen else pool
            )
        else:
            card = 1 << view.card_of(position) if view.seen else _any_of(view, pool)
            world.hands[position] = card & ~view.played
        pool &= ~world.hands[position]


@search.lay_out.register(View)
def lay_out(view: View, settings: Record, work: Record, number: int) -> None:
    round, belief, world, deal = view.round_, work.belief, work.world, work.deal
    is_dealt_whole, has_evidence = (
        view.hand == 0 or view.seen != 0,
        _moves_known(round, view.table_) > 0,
    )
    if not belief.is_prepared:
        _prepare(view, settings, belief)
    if is_dealt_whole:
        _deal_one_card(view, world)
        search.draw_models(view, settings, world)
    else:
        if number == 0 or not has_evidence:
            deal_world(view, world)
            for position in range(view.players):
                if position != view.position:
                    _fit_hand(view, settings, belief, world, position, 0.0)
        # A new chain goes on until it has forgotten that it began by chance.
        steps = belief.hidden // 3 + 4 if number else SETTLING_SWEEPS * belief.hidden + 32
        _step_chain(view, settings, belief, world, steps if has_evidence else 0)
    search.take_world(view, settings, work)
    if view.bidding:  # deal afresh, for the sake of any foreheads and sealed bids
        deal.hands[view.position] = view.hand or world.hands[view.position]
        _rewind(round, view.table_, deal)
        for position in range(view.position):
            bid = view.bid_of(position)
            apply_move(
                round,
                deal,
                ask(work.seats[position], view_of(round, deal)) if bid == NO_BID else bid,
            )


@search.contenders.register(View)
def _contenders(view: View, own: Record) -> int:
    options = untried = plausible = options_of(view)
    while untried and view.hand:
        option = first_bit(untried)
        untried &= untried - 1
        _, best, worth = rate(settings_at(own.judge), view, options, option, WORTH)
        plausible ^= (worth < best - (BID_GAP if view.bidding else CARD_GAP)) << option
    return plausible


@search.distinct_moves.register(View)
def _distinct_moves(view: View) -> int:
    return view.legal if view.bidding else distinct_cards(view)


@search.succeeds.register(View)
def _makes_bid(view: View, table: Record) -> bool:
    return table.bids[view.position] == table.tricks[view.position]


@search.solved_move.register(View)
def _solved_move(view: View, goal: int) -> int:
    if view.cards == 1 and view.bidding and goal == OWN_POINTS:
        return bid_with(view, view.legal, trick_chance(view))
    return -1


@search.effort.register(View)
def _effort(view: View) -> float:
    """A position with fewer cards left is cheaper, and gets more worlds."""
    return min(DECK_SIZE / (view.players * view.tricks_left), 2.0)


search.searchable(View, DEAL, BELIEF)
