"""`expert`: one network ranks its cards, and another forecasts the tricks that each bid brings."""

import math
from typing import Any, NamedTuple

import numpy as np

from ohio_lab.ai import search
from ohio_lab.ai.network import (
    Rating,
    log_odds,
    network_shape,
    rater,
    settings_dtype,
)
from ohio_lab.compiler.bits import count, first_bit, unsigned
from ohio_lab.compiler.calls import compiled_once
from ohio_lab.compiler.jit import Record, inline, kernel
from ohio_lab.compiler.memory import item_at, record_reader
from ohio_lab.compiler.vectors import LANES, SUM_ONE, Vector
from ohio_lab.games.ohio import features
from ohio_lab.games.ohio.features import Holding, Outlook
from ohio_lab.games.ohio.reading import distinct_cards, sensible_bids
from ohio_lab.games.ohio.state import MAX_CARDS
from ohio_lab.games.ohio.view import View

# The bid network has one output for each difference between tricks and bid, modulo this.
MISS_OUTPUTS = 32
SHAPES = {
    "card": network_shape((24, 64, 32), 32, 64, 64, 32, LANES),
    "bid": network_shape((24, 32, 16), 64, 96, 64, 32, MISS_OUTPUTS),
}
SETTINGS = settings_dtype(SHAPES)
settings_at = record_reader(SETTINGS)

# A table, so that no machine's exp function can tip a bid.
ODDS_STEPS = 64
ODDS = np.array([round(2**30 * math.exp(-step / ODDS_STEPS)) for step in range(1024)], np.int32)


class Survey(NamedTuple):
    """A hand, read once for a decision."""

    seen: View
    outlook: Outlook
    holdings: tuple[Holding, Holding, Holding, Holding]
    trump: Holding
    strength: float
    by_chance: bool  # whether a bid is worth its chance, and not its expected score


@inline
def survey_of(view: View, by_chance: bool) -> Survey:
    outlook = features.outlook_of(view)
    holdings = (
        features.holding_of(view, outlook, 0),
        features.holding_of(view, outlook, 16),
        features.holding_of(view, outlook, 32),
        features.holding_of(view, outlook, 48),
    )
    trump = (
        item_at(holdings, first_bit(view.trumps) >> 4)
        if view.trumps
        else Holding(0, 0.0, 0, 0, 0.0, 0)
    )
    strength = (holdings[0].strength + holdings[1].strength) + (
        holdings[2].strength + holdings[3].strength
    )
    return Survey(view, outlook, holdings, trump, strength, by_chance)


@inline
def suit_inputs(survey: Survey, suit: int) -> Vector:
    return features.suit_features(survey.seen, survey.outlook, survey.holdings[suit], 16 * suit)


@inline
def card_state_inputs(survey: Survey) -> Vector:
    return features.card_state_features(survey.seen, survey.outlook, survey.trump, survey.strength)


@inline
def card_inputs(survey: Survey, card: int) -> Vector:
    holding = item_at(survey.holdings, card >> 4)
    return features.card_option_features(survey.seen, survey.outlook, holding, card)


@inline
def bid_state_inputs(survey: Survey) -> Vector:
    return features.bid_state_features(survey.seen, survey.outlook, survey.trump, survey.strength)


@inline
def bid_inputs(survey: Survey, bid: int) -> Vector:
    return features.bid_option_features(survey.seen, survey.trump, survey.strength, bid)


@inline
def _odds(shortfall: int) -> int:
    return ODDS[
        min(unsigned(shortfall) // unsigned(SUM_ONE // ODDS_STEPS), unsigned(len(ODDS) - 1))
    ]


@inline
def _bid_worth(survey: Survey, outputs: Any, start: int, bid: int) -> float:
    """Read a forecast of the tricks: the bid's expected score, or else its chance."""
    round, peak, total, points = survey.seen.round_, outputs[start], 0, 0
    outcomes = min(round.cards, MAX_CARDS) + 1  # told that a loop is short, LLVM keeps it plain
    for tricks in range(outcomes):
        peak = max(peak, outputs[start + (tricks - bid & MISS_OUTPUTS - 1)])
    for tricks in range(outcomes):
        odds = _odds(peak - outputs[start + (tricks - bid & MISS_OUTPUTS - 1)])
        total += odds
        points += odds * round.points[unsigned(bid), tricks]
    return (_odds(peak - outputs[start]) if survey.by_chance else points) / total


_rate_bids = rater(suit_inputs, bid_state_inputs, bid_inputs, _bid_worth)
_rate_cards = rater(suit_inputs, card_state_inputs, card_inputs, log_odds)


def _rate(networks: Record, view: View, options: int, asked: int, by_chance: bool) -> Rating:
    survey = survey_of(view, by_chance)
    if view.bidding:
        return _rate_bids(networks.bid, survey, options, asked)
    return _rate_cards(networks.card, survey, options, asked)


_call_rate = compiled_once(_rate, (SETTINGS["networks"], View, int, int, bool), (int, float, float))


@inline
def rate(networks: Record, view: View, options: int, asked: int, by_chance: bool) -> Rating:
    """Rate a set of moves.

    A card's worth is its log-odds of being played. A bid's is its expected score in hundredths,
    or with `by_chance` its chance of being made.
    """
    return _call_rate((networks, view, options, asked, by_chance))


@search.options_of.register(View)
def options_of(view: View) -> int:
    """Return the set of moves that are worth telling apart."""
    return sensible_bids(view) if view.bidding else distinct_cards(view)


@inline
def best_move(networks: Record, view: View) -> int:
    options = options_of(view)
    first = first_bit(options)
    return first if count(options) == 1 else rate(networks, view, options, first, False)[0]


@kernel
def move(view: View, address: int) -> int:
    settings = settings_at(address)
    if view.bidding and settings.likeliest:
        choice = rate(settings.networks, view, options_of(view), 0, True)[0]
    else:
        choice = best_move(settings.networks, view)
    return view.nearest_bid(choice + settings.shade) if view.bidding and settings.shade else choice
