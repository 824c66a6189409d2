"""What a player with a goal has at stake in Ohio: in their own bid, and in each rival's."""

import math
from typing import NamedTuple

import numpy as np

from ohio_lab.bots.winning import (
    OWN_POINTS,
    WIN,
    approx_exp,
    approx_log,
    inverse_temperature,
    margin_weight,
)
from ohio_lab.compiler.bits import select, unsigned
from ohio_lab.compiler.jit import Record, inline, jit
from ohio_lab.compiler.memory import record_maker
from ohio_lab.core.match import MAX_PLAYERS, has_standings
from ohio_lab.games.ohio.bots.rivals import edge_to_come
from ohio_lab.games.ohio.rules.dtypes import NO_BID
from ohio_lab.games.ohio.rules.view import View

LIKELY_MADE = 0.6  # the chance that a bid which can still be made will be
UNSETTLED_IN_PLAY, UNSETTLED_IN_BIDDING = 0.15, 0.5  # the share of a round's variance to allow for


@inline
def need_of(view: View, position: int) -> int:
    return view.table_.bids[unsigned(position)] - view.table_.tricks[unsigned(position)]


@inline
def points_off_by(view: View, bid: int, miss: int) -> int:
    """Return what a bid scores with `miss` tricks too many, or as near to that as can happen."""
    return view.round_.points[unsigned(bid), unsigned(min(max(bid + miss, 0), view.cards))]


@inline
def stake_of(view: View, bid: int) -> int:
    """Return how much more a bid scores when made than when missed by one."""
    made = points_off_by(view, bid, 0)
    over, under = points_off_by(view, bid, 1), points_off_by(view, bid, -1)
    return max(abs(made - over), abs(made - under), 1)


@inline
def _prospects(view: View, position: int) -> tuple[int, int]:
    """Return a player's total if their bid is made and if it is missed: equal, once it is lost."""
    bid, tricks = view.table_.bids[unsigned(position)], view.table_.tricks[unsigned(position)]
    total, points = view.table_.match.totals[unsigned(position)], view.round_.points[unsigned(bid)]
    is_lost = (tricks > bid) | (bid - tricks > view.tricks_left)
    near_miss = select(tricks < bid, bid - 1, min(bid + 1, view.cards))
    made = points[unsigned(select(is_lost, tricks, bid))]
    missed = points[unsigned(select(is_lost, tricks, near_miss))]
    return total + made, total + missed


# By position, the share of all that hangs on the play that hangs on that player's bid. `whole` is
# that much, in the units of `payoff`. The last two are the player's own chances of winning.
BID_IMPORTANCE = np.dtype(
    [(name, "f8", (MAX_PLAYERS,)) for name in ("shares", "made", "missed")]
    + [(name, "f8") for name in ("whole", "if_made", "if_missed")]
)
new_importance = record_maker(BID_IMPORTANCE)


@inline
def _add_chances_of_winning(view: View, importance: Record) -> None:
    """Turn stakes in margin into stakes in the chance of winning."""
    match, me, top = view.table_.match, view.position, -math.inf
    sharpness = inverse_temperature(match.variance_left + UNSETTLED_IN_PLAY * view.round_.spread**2)
    if_made, if_missed, shares = importance.made, importance.missed, importance.shares
    edge = edge_to_come(view.round_, match, me)
    if_made[me] += edge
    if_missed[me] += edge
    for position in range(view.players):
        top = max(top, if_made[position], if_missed[position])
    # Each total becomes the root of its softmax weight. A rival weighs their two multiplied.
    rivals = 0.0
    for position in range(view.players):
        if_made[position] = approx_exp(sharpness / 2 * (if_made[position] - top))
        if_missed[position] = approx_exp(sharpness / 2 * (if_missed[position] - top))
        rivals += (position != me) * if_made[position] * if_missed[position]
    own_made, own_missed = if_made[me] * if_made[me], if_missed[me] * if_missed[me]
    importance.if_made = own_made / (own_made + rivals)
    importance.if_missed = own_missed / (own_missed + rivals)
    weight = margin_weight(match)
    own_share = weight * shares[me] + abs(importance.if_made - importance.if_missed)
    for position in range(view.players):
        made, missed = if_made[position], if_missed[position]
        rest, made, missed = max(rivals - made * missed, 0.0), made * made, missed * missed
        with_bid = (own_made + rest + missed) * (own_made + rest + made)
        without = (own_missed + rest + missed) * (own_missed + rest + made)
        swing = LIKELY_MADE * own_made * without + (1 - LIKELY_MADE) * own_missed * with_bid
        swing *= abs(made - missed) / (with_bid * without)
        shares[position] = weight * shares[position] + swing
    shares[me] = own_share


@inline
def _beats(total: float, other: float) -> float:
    return (total > other) + 0.5 * (total == other)


@inline
def _chance_over(total: float, made: float, missed: float) -> float:
    """Return the chance that a final total beats a rival's, which is one of two."""
    return LIKELY_MADE * _beats(total, made) + (1 - LIKELY_MADE) * _beats(total, missed)


@jit
def _add_final_chances(view: View, importance: Record) -> None:
    """As `_add_chances_of_winning` in the last round, where a single point can decide."""
    me, made, missed = view.position, importance.made, importance.missed
    for position in range(view.players):
        importance.shares[position] *= margin_weight(view.table_.match)
    for is_made in range(2):
        total, odds = (made[me], LIKELY_MADE) if is_made else (missed[me], 1 - LIKELY_MADE)
        chance = 1.0
        for rival in range(view.players):
            chance *= 1.0 if rival == me else _chance_over(total, made[rival], missed[rival])
        for rival in range(view.players):
            if chance and rival != me:
                swing = abs(_beats(total, missed[rival]) - _beats(total, made[rival]))
                but_for_them = chance / _chance_over(total, made[rival], missed[rival])
                importance.shares[rival] += odds * but_for_them * swing
        importance.if_missed, importance.if_made = importance.if_made, chance
    importance.shares[me] += abs(importance.if_made - importance.if_missed)


@inline
def weigh_bids(view: View, goal: int, importance: Record) -> None:
    """Fill in a `BID_IMPORTANCE` record, once all have bid."""
    each_rival = 0.0 if goal == OWN_POINTS else 1 / (view.players - 1)
    for position in range(view.players):
        made, missed = _prospects(view, position)
        importance.made[position], importance.missed[position] = made, missed
        importance.shares[position] = abs(made - missed) * (
            1.0 if position == view.position else each_rival
        )
    whole = 0.1 * stake_of(view, view.bid)  # tricks may still score when every bid is settled
    if goal == WIN and has_standings(view.table_.match):
        if view.rounds_left:
            _add_chances_of_winning(view, importance)
        else:
            _add_final_chances(view, importance)
        whole *= margin_weight(view.table_.match)
    for position in range(view.players):
        whole += importance.shares[position]
    importance.whole, part = whole, 1 / whole
    for position in range(view.players):
        importance.shares[position] *= part


class Standing(NamedTuple):
    """How a bidder's own points turn into their goal, if the rivals score as they usually do."""

    behind: float  # the rivals together, as if they were one
    inverse_temperature: float  # 0 where there is no chance of winning to weigh
    per_point: float
    unit: float  # the worth of one standard deviation of this round's score


@inline
def chance_with(standing: Standing, points: float) -> float:
    lead = standing.inverse_temperature * (points - standing.behind)
    odds = approx_exp(-abs(lead))
    return (1.0 if lead > 0 else odds) / (1 + odds)


@inline
def worth_of(standing: Standing, points: float) -> float:
    """Return what scoring `points` is worth in the units of `payoff`, less a constant."""
    return chance_with(standing, points) + standing.per_point * points


@inline
def is_final(view: View, standing: Standing) -> bool:
    """Say whether the bidder plays to win, and this round settles it."""
    return view.rounds_left == 0 and standing.inverse_temperature > 0


@jit
def final_chance(view: View, points: float) -> float:
    """Return the chance of winning with `points` in the last round, which rises in steps."""
    totals, round, chance = view.table_.match.totals, view.round_, 1.0
    fair_miss = points_off_by(view, round.cards // round.players, 1)
    fair_make = (round.usual_score - (1 - LIKELY_MADE) * fair_miss) / LIKELY_MADE
    for rival in range(view.players):
        lead, bid = totals[view.position] + points - totals[rival], view.table_.bids[rival]
        if bid != NO_BID:
            missed = points_off_by(view, bid, -1 if bid else 1)
            chance *= _chance_over(lead, points_off_by(view, bid, 0), missed)
        elif rival != view.position:
            if_made = chance_with(Standing(fair_make, 2 / (round.spread + 1), 0.0, 1.0), lead)
            chance *= LIKELY_MADE * if_made + (1 - LIKELY_MADE) * _beats(lead, fair_miss)
    return chance


@inline
def utility(view: View, standing: Standing, points: float) -> float:
    """As `worth_of`, but by `final_chance` where that applies."""
    if is_final(view, standing):
        return final_chance(view, points) + standing.per_point * points
    return worth_of(standing, points)


@inline
def _likely_total(view: View, position: int) -> float:
    bid, total = view.table_.bids[position], view.table_.match.totals[position]
    if bid == NO_BID:
        return float(total + view.round_.usual_score)
    return total + points_off_by(view, bid, 0) - (1 - LIKELY_MADE) * stake_of(view, bid)


@inline
def weigh_standing(view: View, goal: int, importance: Record) -> Standing:
    """Return a bidder's standing, and put each rival's share of the threat in `importance`."""
    match, spread = view.table_.match, view.round_.spread + 1
    plays_to_win = goal == WIN and has_standings(match)
    sharpness = (
        inverse_temperature(match.variance_left + UNSETTLED_IN_BIDDING * spread**2)
        if plays_to_win
        else 0.0
    )
    top, threats = -math.inf, 0.0
    for position in range(view.players):
        importance.made[position] = _likely_total(view, position)
        top = top if position == view.position else max(top, importance.made[position])
    for position in range(view.players):
        behind_top = max(top - importance.made[position], 0.0)
        importance.shares[position] = (position != view.position) * approx_exp(
            -sharpness * behind_top
        )
        threats += importance.shares[position]
    for position in range(view.players):
        importance.shares[position] *= (goal == WIN) / threats
    if not plays_to_win:
        return Standing(0.0, 0.0, 1.0, float(spread))
    behind = top + approx_log(threats) / sharpness - match.totals[view.position]
    behind -= edge_to_come(view.round_, match, view.position)
    standing, usual = (
        Standing(behind, sharpness, margin_weight(match), 1.0),
        view.round_.usual_score,
    )
    unit = (worth_of(standing, usual + spread) - worth_of(standing, usual - spread)) / 2
    return Standing(behind, sharpness, standing.per_point, unit)
