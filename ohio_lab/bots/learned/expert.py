"""`expert`: one network ranks its cards, and another forecasts the tricks that each bid brings."""

import math
from typing import NamedTuple

import numpy as np

from ohio_lab.bots.learned import features
from ohio_lab.bots.learned.features import Holding, Outlook
from ohio_lab.bots.learned.network import MISS_OUTPUTS, judge_option, read_state, read_suit
from ohio_lab.bots.learned.settings import settings_at
from ohio_lab.bots.reading import distinct_cards, sensible_bids
from ohio_lab.core.bits import count, first_bit
from ohio_lab.core.jit import Record, inline, jit, kernel
from ohio_lab.core.vectors import SUM_ONE, Vector, add, blank, lane
from ohio_lab.games.ohio.view import View

# A table, so that no machine's exp function can tip a bid.
ODDS_STEPS = 64
ODDS = np.array([round(2**30 * math.exp(-step / ODDS_STEPS)) for step in range(1024)], np.int32)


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
def bid_context(brain: Record, view: View, survey: Survey) -> Vector:
    return _context(brain.bid, view, survey, bid_state_inputs(view, survey))


@inline
def forecast(brain: Record, view: View, survey: Survey, context: Vector, bid: int) -> Vector:
    """Return the log-odds of each number of tricks, to be read with `odds_of`."""
    return judge_option(brain.bid, context, bid_inputs(view, survey, bid))


@inline
def _log_odds(outputs: Vector, bid: int, tricks: int) -> int:
    return lane(outputs, (tricks - bid) & (MISS_OUTPUTS - 1))


@inline
def peak_of(view: View, outputs: Vector, bid: int) -> int:
    peak = _log_odds(outputs, bid, bid)
    for tricks in range(view.cards + 1):
        peak = max(peak, _log_odds(outputs, bid, tricks))
    return peak


@inline
def odds_of(outputs: Vector, peak: int, bid: int, tricks: int) -> int:
    steps = (peak - _log_odds(outputs, bid, tricks)) // (SUM_ONE // ODDS_STEPS)
    return ODDS[min(steps, len(ODDS) - 1)]


@inline
def _expected_score(view: View, outputs: Vector, bid: int) -> float:
    peak, total, points = peak_of(view, outputs, bid), 0, 0
    for tricks in range(view.cards + 1):
        odds = odds_of(outputs, peak, bid, tricks)
        total += odds
        points += odds * view.round_.points[bid, tricks]
    return points / total


@jit
def rate_bids(brain: Record, view: View, bids: int, asked: int) -> tuple[int, float, float]:
    """Return the best of the set `bids`, its expected score, and that of the bid `asked`."""
    survey = survey_of(view)
    context = bid_context(brain, view, survey)
    best, best_worth, asked_worth = first_bit(bids), -math.inf, -math.inf
    while bids:
        bid = first_bit(bids)
        bids &= bids - 1
        worth = _expected_score(view, forecast(brain, view, survey, context, bid), bid)
        asked_worth = worth if bid == asked else asked_worth
        if worth > best_worth:
            best, best_worth = bid, worth
    return best, best_worth, asked_worth


@jit
def rate_cards(brain: Record, view: View, cards: int, asked: int) -> tuple[int, float, float]:
    """Return the best of the set `cards`, its log-odds of being played, and those of `asked`."""
    survey = survey_of(view)
    context = _context(brain.card, view, survey, card_state_inputs(view, survey))
    best, best_worth, asked_worth = first_bit(cards), -(2**31), -(2**31)
    while cards:
        card = first_bit(cards)
        cards &= cards - 1
        worth = lane(judge_option(brain.card, context, card_inputs(view, survey, card)), 0)
        asked_worth = worth if card == asked else asked_worth
        best, best_worth = (card, worth) if worth > best_worth else (best, best_worth)
    return best, best_worth / SUM_ONE, asked_worth / SUM_ONE


@inline
def options_of(view: View) -> int:
    """Return the set of moves that are worth telling apart."""
    return sensible_bids(view) if view.bidding else distinct_cards(view)


@inline
def rate(brain: Record, view: View, options: int, asked: int) -> tuple[int, float, float]:
    if view.bidding:
        return rate_bids(brain, view, options, asked)
    return rate_cards(brain, view, options, asked)


@inline
def best_move(brain: Record, view: View) -> int:
    options = options_of(view)
    first = first_bit(options)
    return first if count(options) == 1 else rate(brain, view, options, first)[0]


@jit
def likeliest_bid(brain: Record, view: View, bids: int) -> tuple[int, float]:
    """Return the one of the set `bids` that is most often made, and its chance."""
    survey = survey_of(view)
    context = bid_context(brain, view, survey)
    best, best_chance = -1, -1.0
    while bids:
        bid = first_bit(bids)
        bids &= bids - 1
        outputs = forecast(brain, view, survey, context, bid)
        peak, total = peak_of(view, outputs, bid), 0
        for tricks in range(view.cards + 1):
            total += odds_of(outputs, peak, bid, tricks)
        chance = odds_of(outputs, peak, bid, bid) / total
        if chance > best_chance:
            best, best_chance = bid, chance
    return best, best_chance


@kernel
def move(view: View, address: int) -> int:
    settings = settings_at(address)
    if view.bidding and settings.likeliest:
        choice = likeliest_bid(settings.brain, view, sensible_bids(view))[0]
    else:
        choice = best_move(settings.brain, view)
    return view.nearest_bid(choice + settings.shade) if view.bidding and settings.shade else choice
