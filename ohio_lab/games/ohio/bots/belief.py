"""What search believes about the hidden cards in Ohio.

The bids and cards so far are the evidence, and `bots/sampler.py` draws hands from their posterior.
This file says how to replay that evidence, and how sharply a player who errs prefers the network's
best move: the temperature of a softmax. A forehead or blind round is dealt directly, with no chain.
"""

from ohio_lab.bots import evidence, sampler, search
from ohio_lab.bots.sampler import any_of
from ohio_lab.bots.winning import OWN_POINTS
from ohio_lab.compiler.jit import Record, inline
from ohio_lab.compiler.memory import copy_record
from ohio_lab.core.view import ask
from ohio_lab.games.ohio.bots.card_sense import distinct_cards
from ohio_lab.games.ohio.bots.expert import WORTH, rate, settings_at
from ohio_lab.games.ohio.bots.hidden_card import bid_with, possible_cards
from ohio_lab.games.ohio.bots.one_card import trick_chance
from ohio_lab.games.ohio.rules.dtypes import DEAL, NO_BID, ROUND
from ohio_lab.games.ohio.rules.play import apply_move, begin_round
from ohio_lab.games.ohio.rules.view import View, view_of

BID_TEMPERATURE = 0.04  # a bid worth this much less than the best is e times rarer, at no noise


@evidence.restart.register(ROUND)
def restart(round: Record, table: Record, deal: Record) -> int:
    copy_record(deal.table.match, table.match)
    deal.trumps, deal.turned = table.trumps, table.turned
    begin_round(round, deal)
    return 0 if table.bids[0] == NO_BID else table.bids_made + table.cards_played


@evidence.replay.register(ROUND)
def _replay(round: Record, table: Record, deal: Record, number: int) -> int:
    move = table.bids[number] if number < round.players else table.moves[number - round.players]
    apply_move(round, deal, move)
    return move


@evidence.shortfall.register(View)
def _shortfall(view: View, network: int, options: int, move: int) -> float:
    settings = settings_at(network)
    _, best, worth = rate(settings, view, options, move, WORTH)
    if view.bidding:  # the more cards, the less a near miss costs
        return (best - worth) / (BID_TEMPERATURE + settings.bid_noise / (2.5 * view.cards))
    return (best - worth) / evidence.card_temperature(settings)


@inline
def _deal_one_card(view: View, world: Record) -> None:
    """Deal a round in which the player sees the others' cards, or not even their own."""
    pool = view.unseen
    for position in range(view.players):
        if position == view.position:
            cards = possible_cards(view) if view.seen else pool
            world.hands[position] = view.hand or any_of(view, cards)
        else:
            card = 1 << view.card_of(position) if view.seen else any_of(view, pool)
            world.hands[position] = card & ~view.played
        pool &= ~world.hands[position]


@sampler.lay_out.register(View)
def _lay_out(view: View, settings: Record, work: Record, number: int) -> None:
    if view.hand == 0 or view.seen:
        _deal_one_card(view, work.world)
        sampler.draw_models(view, work)
    else:
        sampler.follow_chain(view, settings, work, number)
    sampler.take_world(view, work)
    if view.bidding:  # bid afresh, for the sake of any foreheads and sealed bids
        restart(view.round_, view.table_, work.deal)
        work.deal.table.bots_stream += view.table_.draws
        for position in range(view.position):
            bid = view.bid_of(position)
            if bid == NO_BID:
                bid = ask(work.seats[position], view_of(view.round_, work.deal))
            apply_move(view.round_, work.deal, bid)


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


search.searchable(View, DEAL)
