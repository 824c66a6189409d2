"""The inputs of the network that forecasts bids. `features` gives their order and scale."""

import math
from typing import NamedTuple

from ohio_lab.bots.network import depth
from ohio_lab.bots.winning import WIN
from ohio_lab.cards.sets import DECK_SIZE, TWOS, suit_cards
from ohio_lab.compiler.bits import count, nth_bit
from ohio_lab.compiler.jit import Record, inline
from ohio_lab.compiler.vectors import Vector, vector
from ohio_lab.core.match import has_standings
from ohio_lab.games.ohio.bots.bid_importance import (
    Standing,
    chance_with,
    final_chance,
    is_final,
    points_off_by,
    stake_of,
    weigh_standing,
    worth_of,
)
from ohio_lab.games.ohio.bots.card_sense import certain_tricks
from ohio_lab.games.ohio.bots.features import (
    HandSummary,
    clip,
    habit_features,
    own_form,
    payoff_shape,
    previous_position,
    rivals_form,
    suit_features,
    summarise_hand,
)
from ohio_lab.games.ohio.rules.play import next_position
from ohio_lab.games.ohio.rules.view import View

SIZES = (30, 68, 24)  # the inputs for a suit, the state and a bid


class Threats(NamedTuple):
    """Each is a rival's share of the threat to the bidder, or a sum over rivals weighed by that."""

    following: float
    previous: float
    leader: float
    heard: float
    nils: float
    ambition: float  # the part of the tricks that they bid
    stake: float  # in standard deviations of the round's score
    chief: float  # the largest share


class BidChoice(NamedTuple):
    summary: HandSummary
    standing: Standing
    threats: Threats
    heeds_rivals: bool
    by_chance: bool  # whether a bid is worth its chance of being made, and nothing else


@inline
def bids_heard(view: View) -> int:
    return 0 if view.round_.simultaneous else view.position


@inline
def bid_choice(view: View, goal: int, importance: Record, by_chance: bool) -> BidChoice:
    """Read a position in the bidding. `importance` is room to work in."""
    standing, shares = weigh_standing(view, goal, importance), importance.shares
    heard = nils = ambition = at_stake = 0.0
    for position in range(bids_heard(view)):
        bid, share = view.table_.bids[position], shares[position]
        heard += share
        nils += share * (bid == 0)
        ambition += share * bid / view.cards
        at_stake += share * stake_of(view, bid) / (view.round_.spread + 1)
    chief = 0.0
    for position in range(view.players):
        chief = max(chief, shares[position])
    threats = Threats(
        shares[next_position(view.round_, view.position)], shares[previous_position(view)],
        shares[view.first_leader], heard, nils, ambition, clip(at_stake / 2, 3), chief,
    )  # fmt: skip
    return BidChoice(summarise_hand(view), standing, threats, goal == WIN, by_chance)


@inline
def suit_inputs(known: BidChoice, suit: int) -> Vector:
    view, cards = known.summary.seen, suit_cards(suit)
    mine, unseen = view.hand & cards, view.unseen & cards
    honours, low_cards = count(mine >> 16 * suit + 9), count(mine & TWOS * 0x1F)
    fourth_bottom = 1 << nth_bit(mine, 3) & mine if count(mine) > 3 else 0
    covers = depth(fourth_bottom, unseen, known.summary.opponents.density)[0]
    lengths = count(mine) == 3, count(mine) >= 5, count(mine) >= 7
    return vector(
        suit_features(known.summary, suit) + (2 * honours, 2 * low_cards, covers) + lengths
    )


@inline
def _bid_above_share(view: View, position: int) -> float:
    heard = 0 <= position < bids_heard(view)
    return (view.table_.bids[position] - view.cards / view.players) / 2 if heard else 0.0


@inline
def _the_round(summary: HandSummary) -> tuple[float, ...]:
    view, cards, heard = summary.seen, summary.seen.cards, bids_heard(summary.seen)
    hand_size, one_card, two_cards, smallness = cards / 6, cards == 1, cards == 2, 1 / cards
    extra_players, three_play, no_trump = view.players - 4, view.players == 3, view.trumps == 0
    has_hook, is_sealed = view.round_.hook != 0, view.round_.simultaneous != 0
    has_heard_all, after_leader = (
        heard == view.players - 1,
        (view.position - view.first_leader) % view.players,
    )
    leads, plays_second, plays_last = (
        after_leader == 0,
        after_leader == 1,
        after_leader == view.players - 1,
    )
    return (
        hand_size, one_card, two_cards, smallness, extra_players, three_play,
        summary.opponents.density, no_trump, view.must_trump, has_hook, heard, has_heard_all,
        is_sealed, leads, plays_second, plays_last,
    )  # fmt: skip


@inline
def _bids_and_hand(summary: HandSummary) -> tuple[float, ...]:
    view, cards, heard = summary.seen, summary.seen.cards, bids_heard(summary.seen)
    nils = highest_bid = 0
    for position in range(heard):
        nils += 2 * (view.table_.bids[position] == 0)
        highest_bid = max(highest_bid, view.table_.bids[position])
    excess, share_bid = (
        (view.total_bid - heard * cards / view.players) / 2,
        clip(view.total_bid / cards, 3),
    )
    leaders_bid, last_bid = (
        _bid_above_share(view, view.first_leader),
        _bid_above_share(view, view.position - 1),
    )
    bid_before_last, certain = _bid_above_share(view, view.position - 2), certain_tricks(view)
    trump_strength, strength = summary.trump.strength / 2, summary.strength / 2
    # What the other bids mean depends on what the scoring pays for.
    scale = 1 / stake_of(view, 1)
    nil_premium = clip((stake_of(view, 0) * scale - 1) / 3, 2)
    high_premium = clip(stake_of(view, min(3, cards)) * scale - 1, 2)
    return (
        excess, share_bid, nils, highest_bid, leaders_bid, last_bid, bid_before_last, certain,
        summary.trump.length, trump_strength, strength, nil_premium, high_premium,
    ) + payoff_shape(view, min(2, cards))  # fmt: skip


@inline
def _the_match(known: BidChoice) -> tuple[float, ...]:
    view, standing, threats = known.summary.seen, known.standing, known.threats
    match, usual, spread = view.table_.match, view.round_.usual_score, view.round_.spread
    form, progress = (
        rivals_form(view),
        1 - (match.variance_left + spread**2 + 1) / (match.variance + 1),
    )
    chance = chance_with(standing, usual) * (standing.inverse_temperature > 0)
    lead = clip(standing.inverse_temperature * (usual - standing.behind) / 3, 2)
    swing = standing.inverse_temperature * spread / 2
    margin_share = standing.per_point * spread / standing.unit
    high_gain = worth_of(standing, usual + 3 * spread) - worth_of(standing, usual)
    appetite = math.sqrt(clip(abs(high_gain) / standing.unit / 3, 9))
    stripped = (DECK_SIZE - count(view.deck)) / 20
    return (
        known.heeds_rivals, form, progress, chance, lead, swing, margin_share, appetite, stripped,
        threats.following, threats.previous, threats.leader, threats.heard, threats.nils,
        threats.ambition, threats.stake,
    )  # fmt: skip


@inline
def _the_finish(known: BidChoice) -> tuple[float, ...]:
    view, heeds = known.summary.seen, known.standing.inverse_temperature > 0
    is_last, missed = is_final(view, known.standing), points_off_by(view, 1, -1)
    if_missed = (
        final_chance(view, missed) if is_last else heeds * chance_with(known.standing, missed)
    )
    is_lone, heard = not has_standings(view.table_.match), bids_heard(view)
    first_nil, last_nil = view.bid_of(0) == 0, (heard > 0) & (view.bid_of(heard - 1) == 0)
    # Bids that are far from adding up come from players who do not bid as the network does.
    surplus = (view.total_bid - heard * view.cards / view.players) / view.cards
    return (
        own_form(view), is_lone, is_last, heeds & (view.rounds_left == 1),
        heeds / (1 + view.rounds_left), if_missed, known.threats.chief, first_nil, last_nil,
        clip(max(4 * surplus - 1, 0.0), 3), clip(max(-4 * surplus - 1, 0.0), 3), view.players == 2,
    )  # fmt: skip


@inline
def state_inputs(known: BidChoice) -> Vector:
    return vector(
        _the_round(known.summary)
        + _bids_and_hand(known.summary)
        + _the_match(known)
        + _the_finish(known)
        + habit_features(known.summary.seen)
    )


@inline
def option_inputs(known: BidChoice, bid: int) -> Vector:
    view, trump, standing = known.summary.seen, known.summary.trump, known.standing
    unheard, excess = view.players - 1 - bids_heard(view), view.total_bid + bid - view.cards
    is_nil, is_one, is_two, is_all, share = (
        bid == 0,
        bid == 1,
        bid == 2,
        bid == view.cards,
        bid / view.cards,
    )
    over_strength, over_trumps = (
        clip((bid - known.summary.strength) / 2, 4),
        clip((bid - trump.length) / 3, 4),
    )
    is_forced, over_share = bid == trump.forced, clip((bid - view.cards / view.players) / 3, 4)
    likely_excess = clip((excess + unheard * view.cards / view.players) / 2, 4)
    adds_up, is_overbid, is_nearly_all = excess == 0, excess > 0, bid >= view.cards - 1
    made = points_off_by(view, bid, 0)
    stake = clip(stake_of(view, bid) / (view.round_.spread + 1) / 2, 3)
    chance_if_made = chance_with(standing, made) * (standing.inverse_temperature > 0)
    lead_if_made = clip(standing.inverse_temperature * (made - standing.behind) / 3, 2)
    final_if_made = final_chance(view, made) if is_final(view, standing) else 0.0
    out_of_reach = clip(max(bid - 1.5 * known.summary.strength - trump.length - 1, 0.0) / 4, 3)
    return vector(
        (
            bid, is_nil, is_one, is_two, is_all, share, over_strength, over_trumps, is_forced,
            over_share, likely_excess, adds_up, is_overbid,
        )
        + payoff_shape(view, bid)
        + (is_nearly_all, stake, chance_if_made, lead_if_made)
        + (final_if_made, out_of_reach, bid == 3, is_nil & (view.trumps == 0))
    )  # fmt: skip


INPUTS = suit_inputs, state_inputs, option_inputs
