"""What search believes about the hidden cards in Peskac.

Every card played is evidence, and `bots/sampler.py` draws hands from their posterior. In Sevens,
hidden gifts leave the earlier hands unknown. So each card has odds of its own, from the gifts and
from who was stuck, and a card laid is read as if its player's later gifts had been made already.
"""

from ohio_lab.bots import evidence, sampler, search
from ohio_lab.cards.sets import NO_CARD
from ohio_lab.compiler.bits import count, first_bit, nth_bit
from ohio_lab.compiler.jit import Record, inline, jit
from ohio_lab.compiler.memory import copy_record
from ohio_lab.core.worlds import deal_world
from ohio_lab.games.peskac.bots.expert import WORTH, rate, settings_at
from ohio_lab.games.peskac.bots.holders import odds_by_gifts, odds_of_holding
from ohio_lab.games.peskac.rules.dtypes import DEAL, GIFT, HIDDEN_GIFT, MINUSES, PLAYERS, ROUND
from ohio_lab.games.peskac.rules.play import begin_round, move_card
from ohio_lab.games.peskac.rules.sevens import call_for_gift
from ohio_lab.games.peskac.rules.view import PeskacView

GIFT_TREMBLE = 0.1  # the least, for a player whose earlier hands are known only roughly


@jit
def _note_odds(view: PeskacView, work: Record) -> None:
    cards, table = view.unseen, view.table_
    while cards:
        card, most = first_bit(cards), 0.0
        cards &= cards - 1
        for position in range(PLAYERS):
            odds = odds_of_holding(view, position, card) * odds_by_gifts(view, position, card)
            work.odds[position, card], most = odds, max(odds, most)
        for position in range(PLAYERS):
            work.odds[position, card] /= most
    for position in range(PLAYERS):
        if table.gifts_given[position] or table.gifts_received[position]:
            for model in work.models[position]:
                model.tremble = max(model.tremble, GIFT_TREMBLE)
    work.has_odds = 1


@inline
def _place(view: PeskacView, work: Record, cards: int) -> None:
    while cards:
        card, total = nth_bit(cards, view.random_below(count(cards))), 0.0
        cards ^= 1 << card
        holder = view.position
        for position in range(PLAYERS):
            room = view.cards_of(position) - count(work.world.hands[position])
            total += room * work.odds[position, card]
            holder = (
                position if view.random() * total < room * work.odds[position, card] else holder
            )
        work.world.hands[holder] |= 1 << card


@sampler.first_world.register(PeskacView)
def _first_world(view: PeskacView, work: Record) -> None:
    """In Sevens, place the cards about which most is known first, while every hand has room."""
    if not view.sevens:
        deal_world(view, work.world)
        return
    if not work.has_odds:
        _note_odds(view, work)
    barred, lacked = view.unseen & view.fitting if view.giving else 0, 0
    for position in range(PLAYERS):
        work.world.hands[position] = 0
        lacked |= view.lacked_by(position) if position != view.position else 0
    rest = view.unseen
    for cards in (barred, view.given, lacked, view.unseen):
        _place(view, work, rest & cards)
        rest &= ~cards


@evidence.restart.register(ROUND)
def _restart(round: Record, table: Record, deal: Record) -> int:
    copy_record(deal.table.match, table.match)
    begin_round(round, deal)
    deal.table.turn = deal.table.opener = table.opener
    if round.kind == MINUSES:
        return table.moves_made
    # A finished deal of Sevens never showed its gifts, so it would rule out the true models.
    return 0 if table.is_over else min(table.moves_made, evidence.MOST_MOVES)


@evidence.replay.register(ROUND)
def _replay(round: Record, table: Record, deal: Record, number: int) -> int:
    card = NO_CARD if table.moves[number] == HIDDEN_GIFT else table.moves[number] % GIFT
    move_card(round, deal, card)
    if number + 1 < table.moves_made and not 0 <= table.moves[number + 1] < GIFT:
        call_for_gift(deal.table)
    return card


@evidence.shortfall.register(PeskacView)
def _shortfall(view: PeskacView, network: int, options: int, move: int) -> float:
    _, best, worth = rate(settings_at(network), view, options, move, WORTH)
    return (best - worth) / evidence.card_temperature(settings_at(network))


@sampler.lay_out.register(PeskacView)
def _lay_out(view: PeskacView, settings: Record, work: Record, number: int) -> None:
    sampler.follow_chain(view, settings, work, number)
    sampler.take_world(view, work)
    work.deal.given[view.position] = view.given


@search.succeeds.register(PeskacView)
def _wins_or_avoids_king(view: PeskacView, table: Record) -> bool:
    return table.places[view.position] == 1 if view.sevens else table.king_taker != view.position


search.searchable(PeskacView, DEAL)
