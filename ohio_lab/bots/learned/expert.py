"""`expert`: one network ranks its cards, and another forecasts the tricks that each bid brings."""

import math
from typing import NamedTuple

import numpy as np
from numba import types

from ohio_lab.bots.learned import features
from ohio_lab.bots.learned.features import Holding, Outlook
from ohio_lab.bots.learned.network import BRAINS, MISS_OUTPUTS, judge_option, read_state, read_suit
from ohio_lab.bots.learned.settings import settings_at
from ohio_lab.bots.reading import distinct_cards, sensible_bids
from ohio_lab.core.bits import count, first_bit
from ohio_lab.core.calls import shared
from ohio_lab.core.jit import Record, inline, jit, record_type
from ohio_lab.core.vectors import SUM_ONE, Vector, add, blank, lane
from ohio_lab.games.family import OHIO
from ohio_lab.games.ohio.view import VIEW, View

# A table, so that no machine's exp function can tip a bid.
ODDS_STEPS = 64
ODDS = np.array([round(2**30 * math.exp(-step / ODDS_STEPS)) for step in range(1024)], np.int32)

Rating = tuple[int, float, float]  # the best move, its worth, and that of the move asked about


class Survey(NamedTuple):
    """A hand, read once for a decision."""

    outlook: Outlook
    holdings: tuple[Holding, Holding, Holding, Holding]
    trump: Holding
    strength: float


@inline
def survey_of(view: View) -> Survey:
    outlook = features.outlook_of(view)
    holdings = (
        features.holding_of(view, outlook, 0),
        features.holding_of(view, outlook, 16),
        features.holding_of(view, outlook, 32),
        features.holding_of(view, outlook, 48),
    )
    trump = holdings[first_bit(view.trumps) >> 4] if view.trumps else Holding(0, 0.0, 0, 0, 0.0, 0)
    strength = (holdings[0].strength + holdings[1].strength) + (
        holdings[2].strength + holdings[3].strength
    )
    return Survey(outlook, holdings, trump, strength)


@inline
def suit_inputs(view: View, survey: Survey, suit: int) -> Vector:
    return features.suit_features(view, survey.outlook, survey.holdings[suit], 16 * suit)


@inline
def card_state_inputs(view: View, survey: Survey) -> Vector:
    return features.card_state_features(view, survey.outlook, survey.trump, survey.strength)


@inline
def card_inputs(view: View, survey: Survey, card: int) -> Vector:
    return features.card_option_features(view, survey.outlook, survey.holdings[card >> 4], card)


@inline
def bid_state_inputs(view: View, survey: Survey) -> Vector:
    return features.bid_state_features(view, survey.outlook, survey.trump, survey.strength)


@inline
def bid_inputs(view: View, survey: Survey, bid: int) -> Vector:
    return features.bid_option_features(view, survey.trump, survey.strength, bid)


@inline
def _context(network: Record, view: View, survey: Survey, state: Vector) -> Vector:
    suits = blank(network.suit)
    for suit in range(4):
        suits = add(suits, read_suit(network, suit_inputs(view, survey, suit)))
    return read_state(network, state, suits)


@inline
def _log_odds(outputs: Vector, bid: int, tricks: int) -> int:
    return lane(outputs, (tricks - bid) & (MISS_OUTPUTS - 1))


@inline
def _worth(view: View, outputs: Vector, bid: int, by_chance: bool) -> float:
    """Read a forecast of the tricks: the bid's expected score, or else its chance."""
    peak, total, points = _log_odds(outputs, bid, bid), 0, 0
    for tricks in range(view.cards + 1):
        peak = max(peak, _log_odds(outputs, bid, tricks))
    for tricks in range(view.cards + 1):
        steps = (peak - _log_odds(outputs, bid, tricks)) // (SUM_ONE // ODDS_STEPS)
        odds = ODDS[min(steps, len(ODDS) - 1)]
        total += odds
        points += odds * (int(tricks == bid) if by_chance else view.round_.points[bid, tricks])
    return points / total


@inline
def _rate_bids(
    network: Record, view: View, survey: Survey, bids: int, asked: int, by_chance: bool
) -> Rating:
    context = _context(network, view, survey, bid_state_inputs(view, survey))
    best, best_worth, asked_worth = first_bit(bids), -math.inf, -math.inf
    while bids:
        bid = first_bit(bids)
        bids &= bids - 1
        outputs = judge_option(network, context, bid_inputs(view, survey, bid))
        worth = _worth(view, outputs, bid, by_chance)
        asked_worth = worth if bid == asked else asked_worth
        if worth > best_worth:
            best, best_worth = bid, worth
    return best, best_worth, asked_worth


@inline
def _rate_cards(network: Record, view: View, survey: Survey, cards: int, asked: int) -> Rating:
    context = _context(network, view, survey, card_state_inputs(view, survey))
    best, best_worth, asked_worth = first_bit(cards), -(2**31), -(2**31)
    while cards:
        card = first_bit(cards)
        cards &= cards - 1
        worth = lane(judge_option(network, context, card_inputs(view, survey, card)), 0)
        asked_worth = worth if card == asked else asked_worth
        best, best_worth = (card, worth) if worth > best_worth else (best, best_worth)
    return best, best_worth / SUM_ONE, asked_worth / SUM_ONE


def _rate(brain: Record, view: View, options: int, asked: int, by_chance: bool) -> Rating:
    survey = survey_of(view)
    if view.bidding:
        return _rate_bids(brain.bid, view, survey, options, asked, by_chance)
    return _rate_cards(brain.card, view, survey, options, asked)


_RATING = types.Tuple((types.int64, types.float64, types.float64))
_call_rate, network_kernel = shared(
    _rate, _RATING(record_type(BRAINS[OHIO]), VIEW, types.int64, types.int64, types.boolean)
)


@inline
def rate(brain: Record, view: View, options: int, asked: int, by_chance: bool) -> Rating:
    """Rate a set of moves. Only a `network_kernel` may reach this.

    A card's worth is its log-odds of being played. A bid's is its expected score in hundredths,
    or with `by_chance` its chance of being made.
    """
    return _call_rate((brain, view, options, asked, by_chance))


@jit
def options_of(view: View) -> int:
    """Return the set of moves that are worth telling apart."""
    return sensible_bids(view) if view.bidding else distinct_cards(view)


@inline
def best_move(brain: Record, view: View) -> int:
    options = options_of(view)
    first = first_bit(options)
    return first if count(options) == 1 else rate(brain, view, options, first, False)[0]


@network_kernel
def move(view: View, address: int) -> int:
    settings = settings_at(address)
    if view.bidding and settings.likeliest:
        choice = rate(settings.brain, view, options_of(view), 0, True)[0]
    else:
        choice = best_move(settings.brain, view)
    return view.nearest_bid(choice + settings.shade) if view.bidding and settings.shade else choice
