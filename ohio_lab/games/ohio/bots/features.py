"""What the inputs of Ohio's two full networks share. All come from the view, and none names a suit.

The order of the inputs is part of the weights format. A new one goes at the end, so that older
weights can be read with zeros for it. As inputs, a flag is 1, a count a quarter each, and a float
itself. A rival is *hungry* if they still need tricks, *content* if they have just enough, and
*critical* if they need all the rest.
"""

import math
from typing import NamedTuple

from ohio_lab.bots.network import depth, height, in_suit, unbeaten_score
from ohio_lab.cards.sets import ONE_SUIT, TWOS
from ohio_lab.compiler.bits import count, first_bit, unsigned
from ohio_lab.compiler.jit import inline
from ohio_lab.compiler.memory import item_at
from ohio_lab.games.ohio.bots.bid_importance import need_of, points_off_by, stake_of
from ohio_lab.games.ohio.bots.rivals import rivals_faults, rivals_habits
from ohio_lab.games.ohio.rules.play import next_position
from ohio_lab.games.ohio.rules.view import View


class OpponentSummary(NamedTuple):
    """Counts that inputs share. Per-suit counts are packed 16 bits apart, as in a card set."""

    unseen: int
    density: float  # the chance that an unseen card is in play
    voids: int  # per suit, the opponents who have shown out
    hungry_voids: int  # of those, the ones who need tricks
    later_voids: int  # per suit, those yet to play to this trick who have shown out
    later_ruffers: int  # of those, the ones who may well trump
    later_hungry: int
    later_content: int
    hungry: int
    content: int
    wanted: int  # tricks that opponents still need


class Holding(NamedTuple):
    """One suit of the hand against the unseen cards of that suit."""

    length: int
    outstanding: float
    forced: int  # cards that no unseen card is left to beat
    exposed: int  # cards that no unseen card is left to cover from below
    strength: float
    masters: int


@inline
def _voids(view: View, position: int) -> int:
    return view.table_.voids[unsigned(position)]


@inline
def summarise_opponents(view: View) -> OpponentSummary:
    unseen = view.unseen
    voids = hungry_voids = later_voids = later_ruffers = 0
    later_hungry = later_content = hungry = content = wanted = 0
    position, after = view.position, view.players_after
    for offset in range(0 if view.bidding else view.players - 1):
        position = next_position(view.round_, position)
        need, later = need_of(view, position), offset < after
        is_hungry, is_content = (need > 0) & (need <= view.tricks_left), need == 0
        shown_out = _voids(view, position) & TWOS
        may_trump = view.trumps & unseen & ~_voids(view, position) != 0
        voids += shown_out
        hungry_voids += shown_out * is_hungry
        later_voids += shown_out * later
        later_ruffers += shown_out * (later & may_trump & (is_hungry | view.must_trump))
        later_hungry += later & is_hungry
        later_content += later & is_content
        hungry += is_hungry
        content += is_content
        wanted += max(need, 0)
    held_by_others = (view.players - 1) * view.tricks_left - count(view.trick)
    return OpponentSummary(
        unseen, held_by_others / count(unseen), voids, hungry_voids, later_voids, later_ruffers,
        later_hungry, later_content, hungry, content, wanted,
    )  # fmt: skip


@inline
def holding_of(view: View, opponents: OpponentSummary, start: int) -> Holding:
    mine, unseen = view.hand >> start & ONE_SUIT, opponents.unseen >> start & ONE_SUIT
    length, outstanding = count(mine), count(unseen)
    forced = exposed = masters = 0
    strength = 0.0
    while mine:
        higher, held_from_here = count(unseen >> first_bit(mine)), count(mine)
        mine &= mine - 1
        forced = max(forced, held_from_here - higher)
        exposed = max(exposed, outstanding - higher - (length - held_from_here))
        masters += higher == 0
        strength += unbeaten_score(higher, opponents.density) ** 2
    return Holding(length, outstanding * opponents.density / 4, forced, exposed, strength, masters)


class HandSummary(NamedTuple):
    """A hand, read once for a decision."""

    seen: View
    opponents: OpponentSummary
    holdings: tuple[Holding, Holding, Holding, Holding]
    trump: Holding
    strength: float


@inline
def summarise_hand(view: View) -> HandSummary:
    opponents = summarise_opponents(view)
    clubs, diamonds = holding_of(view, opponents, 0), holding_of(view, opponents, 16)
    hearts, spades = holding_of(view, opponents, 32), holding_of(view, opponents, 48)
    holdings, trump = (clubs, diamonds, hearts, spades), Holding(0, 0.0, 0, 0, 0.0, 0)
    if view.trumps:
        trump = item_at(holdings, first_bit(view.trumps) >> 4)
    strength = (clubs.strength + diamonds.strength) + (hearts.strength + spades.strength)
    return HandSummary(view, opponents, holdings, trump, strength)


@inline
def clip(value: float, limit: float) -> float:
    return min(max(value, -limit), limit)


@inline
def previous_position(view: View) -> int:
    return view.position - 1 if view.position else view.players - 1


@inline
def rivals_form(view: View) -> float:
    """Return how far the rivals' scores so far are above the usual, which hints at their skill."""
    match, others = view.table_.match, 0
    for position in range(view.players):
        others += match.totals[position] * (position != view.position)
    noise = math.sqrt(match.variance - match.variance_left + 1)
    return clip((others / (view.players - 1) - match.usual_total) / noise, 3)


@inline
def own_form(view: View) -> float:
    """As `rivals_form` for the player, who scores more where nobody tries to set them."""
    match = view.table_.match
    noise = math.sqrt(match.variance - match.variance_left + 1)
    return clip((match.totals[view.position] - match.usual_total) / noise / 2, 3)


@inline
def habit_features(view: View) -> tuple[float, ...]:
    by_shedding, by_waiting, sureness = rivals_habits(view)
    is_plain = min(max(2 * (by_shedding + by_waiting) - 0.8, 0.0), 1.5)
    hoarding, mercy = rivals_faults(view)
    are_beginners, are_merciful = min(max(3 * hoarding - 1, 0.0), 1.0), 2 * mercy * (is_plain == 0)
    return (
        clip(by_shedding, 2), clip(by_waiting, 2), is_plain, sureness,
        2 * hoarding, 2 * mercy, are_beginners, are_merciful,
    )  # fmt: skip


@inline
def payoff_shape(view: View, bid: int) -> tuple[float, float, float]:
    """Say how the scoring treats a miss: over against under, and each further trick of either."""
    scale = 4 / stake_of(view, bid)
    over, under = points_off_by(view, bid, 1), points_off_by(view, bid, -1)
    lean = over - under if 0 < bid < view.cards else 0
    further_over = points_off_by(view, bid, 2) - over
    further_under = points_off_by(view, bid, -2) - under
    return clip(lean * scale, 2), clip(further_over * scale, 2), clip(further_under * scale, 2)


@inline
def suit_features(summary: HandSummary, suit: int) -> tuple[float, ...]:
    """Return the inputs for a suit that both networks have."""
    view, opponents, start = summary.seen, summary.opponents, 16 * suit
    holding = item_at(summary.holdings, suit)
    mine, unseen = view.hand >> start & ONE_SUIT, opponents.unseen >> start & ONE_SUIT
    top, rest = height(mine, unseen, opponents.density)
    second, rest = height(rest, unseen, opponents.density)
    third, rest = height(rest, unseen, opponents.density)
    bottom, rest = depth(mine, unseen, opponents.density)
    second_bottom, rest = depth(rest, unseen, opponents.density)
    third_bottom, rest = depth(rest, unseen, opponents.density)
    is_trump, is_led = view.trumps >> start & 1 != 0, view.led >> start & 1 != 0
    no_trump, none_unseen, tricks_left = view.trumps == 0, unseen == 0, view.tricks_left / 8
    is_void, is_singleton, is_doubleton = mine == 0, holding.length == 1, holding.length == 2
    masters, forced, strength = 2 * holding.masters, 2 * holding.forced, holding.strength / 2
    voids, hungry_voids = (
        2 * in_suit(opponents.voids, start),
        2 * in_suit(opponents.hungry_voids, start),
    )
    next_is_void = _voids(view, next_position(view.round_, view.position)) >> start & 1 != 0
    return (
        is_trump, is_led, no_trump, holding.length, is_void, is_singleton, is_doubleton,
        holding.outstanding, none_unseen, opponents.density,
        top, second, third, bottom, second_bottom, third_bottom,
        masters, forced, holding.exposed, strength, voids, hungry_voids, next_is_void, tricks_left,
    )  # fmt: skip
