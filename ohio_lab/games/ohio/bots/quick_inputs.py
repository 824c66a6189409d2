"""The inputs of Ohio's two quick networks: coarse features, crossed in fields for `rows_of`.

Their order and levels are part of the weights format.
"""

from typing import NamedTuple

from ohio_lab.bots.network import in_suit
from ohio_lab.bots.quick import Fields, Level, level, quick_shape, suit_ends
from ohio_lab.bots.winning import WIN
from ohio_lab.cards.sets import ONE_SUIT, masters
from ohio_lab.compiler.bits import count, first_bit, select, unsigned
from ohio_lab.compiler.jit import Record, inline
from ohio_lab.games.ohio.bots.bid_importance import Standing, need_of, points_off_by, weigh_standing
from ohio_lab.games.ohio.bots.bid_inputs import bids_heard
from ohio_lab.games.ohio.bots.card_inputs import Targets, targets_of
from ohio_lab.games.ohio.bots.features import (
    OpponentSummary,
    previous_position,
    rivals_form,
    summarise_opponents,
)
from ohio_lab.games.ohio.bots.rivals import rivals_faults, rivals_habits
from ohio_lab.games.ohio.rules.play import next_position
from ohio_lab.games.ohio.rules.view import View


@inline
def _habits(view: View) -> tuple[Level, Level]:
    if view.table_.match.index == 0:
        return (0, 5), (0, 3)
    by_shedding, by_waiting, sureness = rivals_habits(view)
    return level(4 * (by_shedding + by_waiting) - 0.5, 5), level(3 * sureness + 0.5, 3)


@inline
def _faults(view: View) -> tuple[Level, Level]:
    if view.table_.match.index == 0:
        return (0, 3), (2, 6)
    hoarding, mercy = rivals_faults(view)
    return level(4 * hoarding, 3), level(7 * mercy + 2.5, 6)


class QuickCardFeatures(NamedTuple):
    seen: View
    opponents: OpponentSummary
    targets: Targets
    density: Level
    aim: Level
    place: Level
    winners: int


@inline
def _need(view: View, position: int) -> Level:
    """Say whether a player needs no trick, one, more or all the rest, or has lost their bid."""
    need, left = need_of(view, position), view.tricks_left
    return select((need < 0) | (need > left), 4, select(need == left, 3, min(need, 2))), 5


@inline
def card_features(view: View, goal: int, importance: Record) -> QuickCardFeatures:
    opponents = summarise_opponents(view)
    density, aim = (int(5.5 * opponents.density), 5), _need(view, view.position)
    place = select(view.led == 0, 3, min(view.players_after, 2)), 4
    targets = targets_of(view, goal, importance)
    return QuickCardFeatures(view, opponents, targets, density, aim, place, view.winners)


@inline
def card_suit(known: QuickCardFeatures, suit: int) -> Fields:
    view, start = known.seen, 16 * suit
    mine, unseen = view.hand >> start & ONE_SUIT, known.opponents.unseen >> start & ONE_SUIT
    is_trump, length, outstanding = view.trumps >> start & 1 != 0, count(mine), count(unseen)
    top, second, _, _ = suit_ends(mine, unseen)
    return (
        (is_trump, (length, 5), (top, 7), (second, 7)),
        (is_trump, (length, 4), (outstanding, 10), (in_suit(known.opponents.voids, start), 3)),
    )


@inline
def card_state(known: QuickCardFeatures) -> Fields:
    view, opponents, targets, aim, place = (
        known.seen, known.opponents, known.targets, known.aim, known.place,
    )  # fmt: skip
    left, need, winner = view.tricks_left, view.tricks_needed, max(view.winner, 0)
    following, previous = next_position(view.round_, view.position), previous_position(view)
    next_trick = points_off_by(view, view.bid, 1 - need) - points_off_by(view, view.bid, -need)
    later_content, later_hungry = int(5 * targets.later_content), int(5 * targets.later_hungry)
    threats = count(
        opponents.unseen >> (view.winning & 48) & ONE_SUIT & -(1 << (view.winning & 15))
    )
    is_ruffed, trump_led = view.trick & view.trumps & ~view.led != 0, view.led & view.trumps != 0
    shortage = max(opponents.wanted + max(need, 0) - left + 3, 0)
    sure = masters(view.hand, opponents.unseen)
    return (
        ((need, 7), (left - 2, 10), view.trumps == 0),
        (place, aim, (int(6 * targets.own), 5)),
        (place, _need(view, winner), (int(6 * targets.winner), 5)),
        (place, (later_content, 4), (later_hungry, 4), targets.later_critical > 0),
        ((opponents.hungry, 4), (opponents.content, 4), (shortage, 7)),
        ((need, 6), (count(sure & view.trumps), 4), (count(sure & ~view.trumps), 5)),
        (_need(view, following), (int(5 * targets.following), 4), _need(view, previous)),
        (place, aim, known.winners == 0, known.winners == view.legal, view.hand & view.led != 0),
        ((threats, 6), known.density, is_ruffed, trump_led),
        ((view.players - 3, 5), view.must_trump, (1 + (next_trick > 0) - (next_trick < 0), 3), aim),
        _habits(view) + (view.trumps == 0, view.players == 2),
    )


@inline
def card_option(known: QuickCardFeatures, card: int) -> Fields:
    view, opponents, start, rank = known.seen, known.opponents, card & 48, card & 15
    mine, unseen = view.hand >> start & ONE_SUIT, opponents.unseen >> start & ONE_SUIT
    wins, is_trump = known.winners >> card & 1 != 0, view.trumps >> card & 1 != 0
    higher, outstanding, own_higher = count(unseen >> rank), count(unseen), count(mine >> rank) - 1
    lower, own_lower = outstanding - higher, count(mine) - own_higher - 1
    top, second, bottom, second_bottom = suit_ends(mine ^ 1 << rank, unseen)
    over = mine >> rank & -2
    gap_above = select(over != 0, count(unseen >> rank & ~over & (over - 1)), -1)
    led = first_bit(select(view.led != 0, view.led, 1 << start))
    may_be_ruffed = in_suit(opponents.later_ruffers, led) > 0
    return (
        (wins, is_trump, known.place, known.aim, (higher, 6)),
        ((higher, 8), (lower, 8), known.density),
        (is_trump, known.aim, (higher, 5), (gap_above, 5)),
        (is_trump, (own_higher, 4), (own_lower, 4), (outstanding, 10)),
        (is_trump, (count(mine) - 1, 4), (top, 6), (second, 6)),
        (is_trump, (count(mine) - 1, 4), (bottom, 6), (second_bottom, 6)),
        (
            wins, is_trump, may_be_ruffed, (in_suit(opponents.later_voids, led), 3),
            (in_suit(opponents.voids, start), 3), in_suit(opponents.hungry_voids, start) > 0,
        ),
    )  # fmt: skip


class QuickBidFeatures(NamedTuple):
    seen: View
    standing: Standing
    heeds_rivals: bool
    density: Level
    per_spread: float
    lead: Level


@inline
def bid_features(view: View, goal: int, importance: Record) -> QuickBidFeatures:
    standing, per_spread = weigh_standing(view, goal, importance), 1 / (view.round_.spread + 1)
    density = int(5.5 * (view.players - 1) * view.cards / count(view.unseen)), 5
    lead = level(
        5.5 + 1.2 * standing.inverse_temperature * (view.round_.usual_score - standing.behind), 9
    )
    return QuickBidFeatures(view, standing, goal == WIN, density, per_spread, lead)


@inline
def bid_suit(known: QuickBidFeatures, suit: int) -> Fields:
    view, start = known.seen, 16 * suit
    mine, unseen = view.hand >> start & ONE_SUIT, view.unseen >> start & ONE_SUIT
    kind, length = ((view.trumps >> start & 1) + 2 * (view.trumps == 0), 3), count(mine)
    top, second, bottom, second_bottom = suit_ends(mine, unseen)
    return (
        (kind, (length, 8), (top, 8), known.density),
        (kind, (length, 6), (top, 4), (second, 8)),
        (kind, (length, 6), (bottom, 8), (second_bottom >> 1, 5)),
        (kind, (count(mine >> 9), 5), (count(mine & 0x1E0), 5), (count(mine & 0x1F), 5)),
    )


@inline
def bid_state(known: QuickBidFeatures) -> Fields:
    view, heard, cards = known.seen, bids_heard(known.seen), known.seen.cards
    nils = highest_bid = 0
    for position in range(heard):
        nils += view.table_.bids[position] == 0
        highest_bid = max(highest_bid, view.table_.bids[position])
    after_leader = view.position - view.first_leader
    plays_last = (after_leader == view.players - 1) | (after_leader == -1)
    place = select(after_leader == 0, 0, select(plays_last, 1, 2 + (after_leader != 1))), 4
    excess = 2 * (view.total_bid - heard * cards / view.players)
    swing = level(8 * known.standing.inverse_temperature * view.round_.spread, 12)
    nil_gain = (points_off_by(view, 0, 0) - points_off_by(view, 0, 1)) * known.per_spread
    one_gain = (points_off_by(view, 1, 0) - points_off_by(view, 1, -1)) * known.per_spread
    return (
        ((cards - 1, 14), (view.players - 3, 8), view.trumps == 0),
        ((cards - 1, 9), place, view.trumps == 0, view.must_trump),
        ((heard, 5), level(8.5 + excess, 17), heard == view.players - 1),
        ((heard, 4), (nils, 4), (highest_bid, 7), view.trumps == 0),
        (known.lead, swing),
        (known.heeds_rivals, level(4.5 + 1.5 * rivals_form(view), 9), view.round_.hook != 0),
        (level(3 * nil_gain, 9), level(3 * one_gain, 9)),
        _habits(view) + (view.trumps == 0, view.players == 2),
        _faults(view) + (view.trumps == 0,),
    )


@inline
def bid_option(known: QuickBidFeatures, bid: int) -> Fields:
    view, usual = known.seen, known.seen.round_.usual_score
    made, over, under = (
        view.round_.points[unsigned(bid), unsigned(bid)],
        points_off_by(view, bid, 1),
        points_off_by(view, bid, -1),
    )
    gain, excess = (made - usual) * known.per_spread, view.total_bid + bid - view.cards
    over_cost, under_cost = (made - over) * known.per_spread, (made - under) * known.per_spread
    return (
        ((bid, 14), (view.cards - 1, 14), view.trumps == 0),
        ((max(excess + 6, 0), 11), (view.players - 1 - bids_heard(view), 5)),
        ((bid, 4), level(4 + 8 * gain, 40)),
        (known.lead, level(1 + 2 * gain, 12)),
        (level(3 * over_cost, 12), level(3 * under_cost, 12)),
    )


CARD, BID = (card_suit, card_state, card_option), (bid_suit, bid_state, bid_option)
CARD_SHAPE = quick_shape(rows=(730, 1290, 2090), fields=(2, 11, 7))
BID_SHAPE = quick_shape(rows=(2631, 1083, 859), fields=(4, 9, 5))
