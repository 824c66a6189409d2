"""What the networks are told. Everything is counted from the view, and no suit has a name.

The order of each tuple is part of the weights format: changing it needs a new format version.
"""

from typing import NamedTuple

from ohio_lab.ai.network import clearance, depth, height, in_suit
from ohio_lab.cards.sets import ONE_SUIT, TWOS, above, below, suit_of
from ohio_lab.cards.tricks import beating
from ohio_lab.compiler.bits import count, first_bit, last_bit, select, unsigned
from ohio_lab.compiler.jit import inline
from ohio_lab.compiler.vectors import Vector, vector
from ohio_lab.games.ohio.play import next_position
from ohio_lab.games.ohio.reading import certain_tricks
from ohio_lab.games.ohio.view import View


class Outlook(NamedTuple):
    """Counts that several kinds of feature share. A tally keeps one count in each suit's bits."""

    unseen: int
    density: float  # the chance that an unseen card is in play
    voids: int  # tally of opponents who have shown out
    hungry_voids: int  # of those, the ones who need tricks
    later_voids: int  # tally of those yet to play to this trick who have shown out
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
def _need(view: View, position: int) -> int:
    return view.table_.bids[unsigned(position)] - view.table_.tricks[unsigned(position)]


@inline
def _voids(view: View, position: int) -> int:
    return view.table_.voids[unsigned(position)]


@inline
def _points_off_by(view: View, bid: int, miss: int) -> int:
    """Return what a bid scores with `miss` tricks too many, or as near to that as can happen."""
    return view.round_.points[unsigned(bid), unsigned(min(max(bid + miss, 0), view.cards))]


@inline
def outlook_of(view: View) -> Outlook:
    unseen = view.unseen
    voids = hungry_voids = later_voids = later_ruffers = 0
    later_hungry = later_content = hungry = content = wanted = 0
    position, after = view.position, view.players_after
    for offset in range(0 if view.bidding else view.players - 1):
        position = next_position(view.round_, position)
        need, later = _need(view, position), offset < after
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
    return Outlook(
        unseen, held_by_others / count(unseen), voids, hungry_voids, later_voids, later_ruffers,
        later_hungry, later_content, hungry, content, wanted,
    )  # fmt: skip


@inline
def holding_of(view: View, outlook: Outlook, start: int) -> Holding:
    mine, unseen = view.hand >> start & ONE_SUIT, outlook.unseen >> start & ONE_SUIT
    length, outstanding = count(mine), count(unseen)
    forced = exposed = masters = 0
    strength = 0.0
    while mine:
        higher, held_from_here = count(unseen >> first_bit(mine)), count(mine)
        mine &= mine - 1
        forced = max(forced, held_from_here - higher)
        exposed = max(exposed, outstanding - higher - (length - held_from_here))
        masters += higher == 0
        strength += clearance(higher, outlook.density) ** 2
    return Holding(length, outstanding * outlook.density / 4, forced, exposed, strength, masters)


@inline
def suit_features(view: View, outlook: Outlook, holding: Holding, start: int) -> Vector:
    mine, unseen = view.hand >> start & ONE_SUIT, outlook.unseen >> start & ONE_SUIT
    top, rest = height(mine, unseen, outlook.density)
    second, rest = height(rest, unseen, outlook.density)
    third, rest = height(rest, unseen, outlook.density)
    bottom, rest = depth(mine, unseen, outlook.density)
    second_bottom, rest = depth(rest, unseen, outlook.density)
    third_bottom, rest = depth(rest, unseen, outlook.density)
    is_trump = view.trumps >> start & 1 != 0
    next_player = next_position(view.round_, view.position)
    return vector((
        is_trump, view.led >> start & 1 != 0, view.trumps == 0,
        holding.length, holding.length == 0, holding.length == 1, holding.length == 2,
        holding.outstanding, unseen == 0, outlook.density,
        top, second, third, bottom, second_bottom, third_bottom,
        2 * holding.masters, 2 * holding.forced, holding.exposed, holding.strength / 2,
        2 * in_suit(outlook.voids, start), 2 * in_suit(outlook.hungry_voids, start),
        _voids(view, next_player) >> start & 1 != 0,
        view.tricks_left / 8,
    ))  # fmt: skip


@inline
def _clip(value: float, limit: float) -> float:
    return min(max(value, -limit), limit)


@inline
def stake_of(view: View, bid: int) -> int:
    """Return how much more a bid scores when made than when missed by one."""
    made = _points_off_by(view, bid, 0)
    over, under = _points_off_by(view, bid, 1), _points_off_by(view, bid, -1)
    return max(abs(made - over), abs(made - under), 1)


@inline
def _payoff_shape(view: View, bid: int) -> tuple[float, float, float]:
    """Say how the scoring treats a miss: over against under, and each further trick of either."""
    scale = 4 / stake_of(view, bid)
    over, under = _points_off_by(view, bid, 1), _points_off_by(view, bid, -1)
    lean = over - under if 0 < bid < view.cards else 0
    further_over = _points_off_by(view, bid, 2) - over
    further_under = _points_off_by(view, bid, -2) - under
    return _clip(lean * scale, 2), _clip(further_over * scale, 2), _clip(further_under * scale, 2)


@inline
def _opponent(view: View, position: int) -> tuple[int, bool, bool, bool, bool, bool]:
    need, voids = _need(view, position), _voids(view, position)
    return (
        2 * max(need, 0), need == 0, need < 0, need >= view.tricks_left,
        voids & view.trumps != 0, voids & view.led != 0,
    )  # fmt: skip


@inline
def card_state_features(view: View, outlook: Outlook, trump: Holding, strength: float) -> Vector:
    left, need = view.tricks_left, view.tricks_needed
    following = next_position(view.round_, view.position)
    previous = view.position - 1 if view.position else view.players - 1
    leading = view.led == 0
    winner_need = _need(view, max(view.winner, 0))
    threats = count(outlook.unseen & above(max(view.winning, 0)))
    next_trick = _points_off_by(view, view.bid, 1 - need) - _points_off_by(view, view.bid, -need)
    lost = (need < 0) | (need > left)
    return vector(
        (
            need == 0, need == 1, need == 2, need == left, need == left - 1,
            lost, lost & (next_trick > 0), lost & (next_trick < 0),
            2 * max(need, 0), _clip(need / left, 1), (strength - need) / 2,
            trump.forced > need, trump.forced == need, trump.length - need,
            left / 6, left == 2, left == 3, 1 / left, view.cards / 8,
            leading, view.players_after == 0, view.players_after == 1, view.players_after,
            view.players - 4, view.players == 3, outlook.density, view.trumps == 0, view.must_trump,
            trump.length, trump.outstanding,
            2 * outlook.later_hungry, 2 * outlook.later_content, outlook.hungry, outlook.content,
            _clip((outlook.wanted + max(need, 0) - left) / 2, 3), _clip(outlook.wanted / left, 2),
            (not leading) & (winner_need > 0), (not leading) & (winner_need == 0),
            (not leading) * clearance(threats, outlook.density),
            view.trick & view.trumps & ~view.led != 0, view.led & view.trumps != 0,
            view.hand & view.led != 0, view.winners == view.legal,
        )
        + _payoff_shape(view, view.bid)
        + _opponent(view, following)
        + _opponent(view, next_position(view.round_, following))
        + _opponent(view, previous)
    )  # fmt: skip


@inline
def card_option_features(view: View, outlook: Outlook, holding: Holding, card: int) -> Vector:
    suit, density = suit_of(card), outlook.density
    start = first_bit(select(view.led != 0, view.led, suit))
    winners, is_trump = view.winners, suit == view.trumps
    wins = winners >> card & 1 != 0
    higher, lower = count(outlook.unseen & above(card)), count(outlook.unseen & below(card))
    own_higher, own_lower = view.hand & above(card), view.hand & below(card)
    # The share of the unseen cards that can still be played to this trick.
    to_come = density * view.players_after / (view.players - 1)
    ruffs = count(outlook.unseen & beating(card, view.trumps) & ~suit)
    step_up = outlook.unseen & above(card) & ((own_higher & -own_higher) - 1)
    step_down = outlook.unseen & below(card) & -(1 << last_bit(own_lower | 1))
    return vector((
        wins, is_trump, suit == view.led, wins & (view.players_after == 0),
        clearance(higher, density), clearance(lower, density), higher, lower,
        higher == 0, lower == 0,
        wins * clearance(higher, to_come) ** 2, wins * ruffs * to_come / 4,
        count(own_higher), count(own_lower), own_higher == 0, own_lower == 0,
        (own_higher != 0) * count(step_up), (own_lower != 0) * count(step_down),
        (own_higher != 0) & (step_up == 0),
        wins & (winners & below(card) == 0), (not wins) & (own_higher & ~winners == 0),
        holding.length == 1, holding.outstanding, holding.strength / 2,
        2 * holding.forced, holding.exposed,
        depth(view.hand & suit & ~(1 << card), outlook.unseen & suit, density)[0],
        height(view.hand & suit & ~(1 << card), outlook.unseen & suit, density)[0],
        2 * in_suit(outlook.later_voids, start), in_suit(outlook.later_ruffers, start) > 0,
        2 * in_suit(outlook.voids, card & 48), 2 * in_suit(outlook.hungry_voids, card & 48),
    ))  # fmt: skip


@inline
def _bids_heard(view: View) -> int:
    return 0 if view.round_.simultaneous else view.position


@inline
def _bid_above_share(view: View, position: int) -> float:
    heard = 0 <= position < _bids_heard(view)
    return (view.table_.bids[position] - view.cards / view.players) / 2 if heard else 0.0


@inline
def bid_state_features(view: View, outlook: Outlook, trump: Holding, strength: float) -> Vector:
    heard, cards = _bids_heard(view), view.cards
    nils = highest_bid = 0
    for position in range(heard):
        nils += view.table_.bids[position] == 0
        highest_bid = max(highest_bid, view.table_.bids[position])
    after_leader = (view.position - view.first_leader) % view.players
    scale = 1 / stake_of(view, 1)
    return vector((
        cards / 6, cards == 1, cards == 2, 1 / cards, view.players - 4, view.players == 3,
        outlook.density, view.trumps == 0, view.must_trump, view.round_.hook != 0,
        heard, heard == view.players - 1, view.round_.simultaneous != 0,
        after_leader == 0, after_leader == 1, after_leader == view.players - 1,
        (view.total_bid - heard * cards / view.players) / 2, _clip(view.total_bid / cards, 3),
        2 * nils, highest_bid, _bid_above_share(view, view.first_leader),
        _bid_above_share(view, view.position - 1), _bid_above_share(view, view.position - 2),
        certain_tricks(view), trump.length, trump.strength / 2, strength / 2,
        # What the other bids mean depends on what the scoring pays for.
        _clip((stake_of(view, 0) * scale - 1) / 3, 2),
        _clip(stake_of(view, min(3, cards)) * scale - 1, 2),
    ) + _payoff_shape(view, min(2, cards)))  # fmt: skip


@inline
def bid_option_features(view: View, trump: Holding, strength: float, bid: int) -> Vector:
    unheard = view.players - 1 - _bids_heard(view)
    excess = view.total_bid + bid - view.cards
    return vector((
        bid, bid == 0, bid == 1, bid == 2, bid == view.cards, bid / view.cards,
        _clip((bid - strength) / 2, 4), _clip((bid - trump.length) / 3, 4), bid == trump.forced,
        _clip((bid - view.cards / view.players) / 3, 4),
        _clip((excess + unheard * view.cards / view.players) / 2, 4),
        excess == 0, excess > 0,
    ) + _payoff_shape(view, bid))  # fmt: skip
