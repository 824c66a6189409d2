"""What search believes about the hidden cards in Peskac.

In Minuses every card played is evidence, and `bots/sampler.py` draws hands from their posterior. In
Sevens hidden gifts leave the earlier hands unknown, so each card is placed by odds of its own.
"""

from ohio_lab.bots import evidence, sampler, search
from ohio_lab.compiler.bits import count, nth_bit
from ohio_lab.compiler.jit import Record, inline, jit
from ohio_lab.compiler.memory import copy_record
from ohio_lab.games.peskac.bots.expert import WORTH, rate, settings_at
from ohio_lab.games.peskac.bots.holders import held_back, odds_by_play, odds_of_holding
from ohio_lab.games.peskac.rules.dtypes import DEAL, MINUSES, PLAYERS, ROUND
from ohio_lab.games.peskac.rules.play import begin_round
from ohio_lab.games.peskac.rules.view import PeskacView


@inline
def _place(view: PeskacView, world: Record, cards: int, waiting: int) -> None:
    while cards:
        card, total = nth_bit(cards, view.random_below(count(cards))), 0.0
        cards ^= 1 << card
        holder = view.position
        for position in range(PLAYERS):
            room = view.cards_of(position) - count(world.hands[position])
            odds = room * odds_of_holding(view, position, card)
            odds *= odds_by_play(view, position, card, world.hands[position] & waiting)
            total += odds
            holder = position if view.random() * total < odds else holder
        world.hands[holder] |= 1 << card


@jit
def _deal_sevens(view: PeskacView, world: Record) -> None:
    """Place the cards about which most is known first, while every hand has room."""
    barred, lacked = view.unseen & view.fitting if view.giving else 0, 0
    for position in range(PLAYERS):
        world.hands[position] = 0
        lacked |= view.lacked_by(position) if position != view.position else 0
    rest, waiting = view.unseen, held_back(view)
    for cards in (barred, view.given, lacked, waiting, view.unseen):
        _place(view, world, rest & cards, waiting)
        rest &= ~cards


@evidence.restart.register(ROUND)
def _restart(round: Record, table: Record, deal: Record) -> int:
    copy_record(deal.table.match, table.match)
    begin_round(round, deal)
    deal.table.turn = deal.table.opener = table.opener
    return table.moves_made if round.kind == MINUSES else 0


@evidence.shortfall.register(PeskacView)
def _shortfall(view: PeskacView, network: int, options: int, move: int) -> float:
    _, best, worth = rate(settings_at(network), view, options, move, WORTH)
    return (best - worth) / evidence.card_temperature(settings_at(network))


@sampler.lay_out.register(PeskacView)
def _lay_out(view: PeskacView, settings: Record, work: Record, number: int) -> None:
    if view.sevens:
        _deal_sevens(view, work.world)
        sampler.draw_models(view, work)
    else:
        sampler.follow_chain(view, settings, work, number)
    sampler.take_world(view, work)
    work.deal.given[view.position] = view.given


@search.succeeds.register(PeskacView)
def _wins_or_avoids_king(view: PeskacView, table: Record) -> bool:
    return table.places[view.position] == 1 if view.sevens else table.king_taker != view.position


search.searchable(PeskacView, DEAL)
