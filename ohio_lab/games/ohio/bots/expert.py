"""`expert` at Ohio. It does not search: each move is one pass through a small network.

A card comes from a policy network, which scores each distinct card; the highest is played. For a
bid, a second network forecasts the distribution of tricks that each bid would lead to, and its
effect on the rivals. The bid with the highest expected utility, under the round's scoring and the
standings, is made. Each network has a distilled quick one in front of it, as a cascade: `rate`
keeps the quick answer if it is sure enough for what is at stake, and else calls `rate_fully`.
"""

import math

import numpy as np

from ohio_lab.bots import search
from ohio_lab.bots.network import (
    Rating,
    errors_of,
    forget_cards,
    log_odds,
    network_shape,
    rater,
    settings_dtype,
)
from ohio_lab.bots.quick import UNORDERED, quick_rater
from ohio_lab.bots.winning import usual_stake
from ohio_lab.compiler.bits import count, first_bit, unsigned
from ohio_lab.compiler.calls import compiled_once
from ohio_lab.compiler.jit import Record, inline, jit, kernel
from ohio_lab.compiler.memory import record_maker, record_reader
from ohio_lab.compiler.vectors import LANES, SUM_ONE
from ohio_lab.games.ohio.bots import bid_inputs, card_inputs, quick_inputs
from ohio_lab.games.ohio.bots.bid_importance import (
    is_final,
    new_importance,
    points_off_by,
    utility,
    weigh_standing,
)
from ohio_lab.games.ohio.bots.blunders import usual_cards, without_blunders
from ohio_lab.games.ohio.bots.card_sense import distinct_cards, sensible_bids
from ohio_lab.games.ohio.bots.hidden_card import hidden_chance
from ohio_lab.games.ohio.rules.dtypes import MAX_CARDS, TABLE
from ohio_lab.games.ohio.rules.view import View

# The bid network has an output for each difference between tricks and bid, modulo `MISS_OUTPUTS`.
# The next is what the bid does to the rivals, in a `Standing`'s units.
MISS_OUTPUTS = RIVALS_OUTPUT = 32
SHAPES = {
    "card": network_shape(card_inputs.SIZES, 32, 64, 64, 32, LANES),
    "bid": network_shape(bid_inputs.SIZES, 64, 96, 64, 32, MISS_OUTPUTS + LANES),
    "quick_card": quick_inputs.CARD_SHAPE,
    "quick_bid": quick_inputs.BID_SHAPE,
}
SETTINGS = settings_dtype(SHAPES)
settings_at = record_reader(SETTINGS)
_new_table = record_maker(TABLE)

# What `rate` gives: a move's worth, a bid's chance, or its worth as the player misjudges it.
WORTH, CHANCE, MISJUDGED = range(3)

BID_UNIT = 0.04  # of a bid's worth, for each step in a quick network's log-odds
# What one move may throw away: a part of a bid's unit of worth, or of all that hangs on the play.
BID_RISK, CARD_RISK = 0.22, 0.2
NARROW_UNDER = 1.0  # with less need for caution than this, only the usual cards are rated
RARE_BID = 9  # a quick network meets too few bids this high to know its uncertainty about them
SMALL_SHARE = 0.6  # the tricks a player, up to which a casual's bid_bias counts in full
REACH_ALLOWED = 1.25  # times the forecast chance of reaching a bid, which has its errors

# A table, so that no machine's exp function can tip a bid.
ODDS_STEPS = 64
ODDS = np.array([round(2**30 * math.exp(-step / ODDS_STEPS)) for step in range(1024)], np.int32)


@inline
def _odds(shortfall: int) -> int:
    step = unsigned(shortfall) // unsigned(SUM_ONE // ODDS_STEPS)
    return ODDS[min(step, unsigned(len(ODDS) - 1))]


@inline
def _own_worth(known: bid_inputs.BidChoice, chance: float, made: float, missed: float) -> float:
    view, standing = known.summary.seen, known.standing
    worth = chance * utility(view, standing, made) + (1 - chance) * utility(view, standing, missed)
    return worth / standing.unit


@inline
def _bid_worth(
    known: bid_inputs.BidChoice, outputs: np.ndarray, bid: int, bid_bias: float
) -> tuple[float, float]:
    """Return a bid's worth, and the most that a higher one could be worth."""
    round, peak, total, enough, points = known.summary.seen.round_, outputs[0], 0, 0, 0
    cards = min(round.cards, MAX_CARDS)  # told that a loop is short, LLVM keeps it plain
    if bid_bias:
        # A big hand's forecast is wide, and the whole tilt would move it by more than a near miss.
        tilt = int(bid_bias * SUM_ONE * min(SMALL_SHARE * round.players / cards, 1.0))
        for tricks in range(cards + 1):
            outputs[tricks - bid & MISS_OUTPUTS - 1] += tilt * max(min(tricks - bid, 1), -1)
    for tricks in range(cards + 1):
        peak = max(peak, outputs[tricks - bid & MISS_OUTPUTS - 1])
    for tricks in range(cards + 1):
        odds = _odds(peak - outputs[tricks - bid & MISS_OUTPUTS - 1])
        total += odds
        enough += odds * (tricks >= bid)
        points += odds * round.points[unsigned(bid), tricks]
    odds, made = _odds(peak - outputs[0]), round.points[unsigned(bid), unsigned(bid)]
    chance, missed = odds / total, (points - odds * made) / (total - odds)
    # A player who cannot reach this bid will not reach a higher one.
    reach = REACH_ALLOWED * enough / total
    if known.by_chance:
        return chance, reach
    effect, ceiling = known.heeds_rivals * outputs[RIVALS_OUTPUT] / SUM_ONE, math.inf
    if reach < 0.5 and round.points[cards, 0] <= round.points[bid, 0] <= made:
        most = max(made, round.points[cards, cards])
        ceiling = _own_worth(known, reach, most, missed) + effect
    return _own_worth(known, chance, made, missed) + effect, ceiling


_rate_bids, _rate_cards = rater(bid_inputs.INPUTS, _bid_worth), rater(card_inputs.INPUTS, log_odds)


def _rate_fully(settings: Record, view: View, options: int, asked: int, wanted: int) -> Rating:
    importance, errs = new_importance(), wanted == MISJUDGED
    if view.bidding:
        bidder = bid_inputs.bid_choice(view, settings.goal, importance, wanted == CHANCE)
        errors = errors_of(view, 0.0, settings.optimism, errs * settings.bid_noise)
        return _rate_bids(settings.networks.bid, bidder, options, asked, errors)
    player = card_inputs.card_choice(view, settings.goal, importance)
    errors = errors_of(view, errs * settings.card_noise, 0.0)
    options = without_blunders(view, settings.goal, player.targets, options)
    return _rate_cards(settings.networks.card, player, options, asked, errors)


_SIGNATURE = (SETTINGS, View, int, int, int), (int, float, float)
_call_fully = compiled_once(_rate_fully, *_SIGNATURE)
_rate_bids_quickly = quick_rater(quick_inputs.BID, BID_UNIT)
_rate_cards_quickly = quick_rater(quick_inputs.CARD)


@inline
def rate_fully(settings: Record, view: View, options: int, asked: int, wanted: int) -> Rating:
    """As `rate`, without asking a quick network."""
    return _call_fully((settings, view, options, asked, wanted))


@inline
def suits_quick_network(view: View) -> bool:
    """Say whether it has learned this scoring. For a card, any will do in which a miss costs."""
    if view.round_.is_familiar or view.bidding:
        return view.round_.is_familiar != 0
    misses = (
        points_off_by(view, view.bid, -1 if view.bid else 1),
        points_off_by(view, view.bid, 1 if view.bid < view.cards else -1),
    )
    return points_off_by(view, view.bid, 0) > max(misses)


def _rate(settings: Record, view: View, options: int, asked: int, wanted: int) -> Rating:
    importance, networks = new_importance(), settings.networks
    # A quick network has no forecast of tricks: to give a chance from, or for a casual to misjudge.
    needs_forecast = view.bidding and (wanted == CHANCE or settings.optimism or settings.bid_noise)
    if settings.has_quick and suits_quick_network(view) and not needs_forecast:
        errors = errors_of(view, (wanted == MISJUDGED) * settings.card_noise, 0.0)
        # The more that hangs on a move, the surer the quick network must be.
        allowed = settings.risk_tolerance * usual_stake(view.table_.match, settings.goal)
        if view.bidding:
            bidder = quick_inputs.bid_features(view, settings.goal, importance)
            caution, fair = BID_RISK * bidder.standing.unit / allowed, view.cards // view.players
            rating, close = _rate_bids_quickly(
                networks.quick_bid, bidder, options, asked, errors, caution, fair + 2
            )
            close = options if rating[0] >= RARE_BID or is_final(view, bidder.standing) else close
        else:
            player = quick_inputs.card_features(view, settings.goal, importance)
            options = without_blunders(view, settings.goal, player.targets, options)
            caution = CARD_RISK * importance.whole / allowed
            if caution < NARROW_UNDER and wanted == MISJUDGED and not settings.forgetting:
                options = usual_cards(view, player.targets, options)
            if count(options) == 1 and wanted == MISJUDGED:
                return first_bit(options), 0.0, 0.0
            rating, close = _rate_cards_quickly(
                networks.quick_card, player, options, asked, errors, caution, UNORDERED
            )
        if close == 0:
            return rating
        options = close
    return rate_fully(settings, view, options, asked, wanted)


_call_rate = compiled_once(_rate, *_SIGNATURE)


@inline
def rate(settings: Record, view: View, options: int, asked: int, wanted: int) -> Rating:
    """Return the best of a set of moves, its worth, and that of the move `asked` about.

    A card's worth is its log-odds of being played, and a bid's is in a `Standing`'s units.
    """
    return _call_rate((settings, view, options, asked, wanted))


@inline
def chance_of_bid(settings: Record, view: View, bid: int) -> float:
    """Return the chance that `expert` gives a bid of being made."""
    if view.hand == 0:
        return hidden_chance(view, True) if bid else 1 - hidden_chance(view, True)
    return rate_fully(settings, view, 1 << bid, bid, CHANCE)[1]


@search.options_of.register(View)
def options_of(view: View) -> int:
    """Return the set of moves that are worth telling apart."""
    return sensible_bids(view) if view.bidding else distinct_cards(view)


@jit
def hidden_bid(view: View, goal: int) -> int:
    """Bid on a card that cannot be seen, whose chance is counted and not forecast."""
    chance, standing = hidden_chance(view, True), weigh_standing(view, goal, new_importance())
    points, gain = view.round_.points, 0.0
    for tricks, odds in enumerate((1 - chance, chance)):
        gain += odds * (
            utility(view, standing, points[1, tricks]) - utility(view, standing, points[0, tricks])
        )
    return view.nearest_bid(1.0 if gain > 0 else 0.0)


@kernel
def move(view: View, address: int) -> int:
    settings, options = settings_at(address), options_of(view)
    if count(options) == 1:
        choice = first_bit(options)
    elif view.hand == 0:
        choice = hidden_bid(view, settings.goal)
    else:
        wanted = CHANCE if view.bidding and settings.likeliest else MISJUDGED
        choice = rate(settings, view, options, 0, wanted)[0]
    return view.nearest_bid(choice + settings.shade) if view.bidding and settings.shade else choice


@kernel
def casual_move(view: View, address: int) -> int:
    table = _new_table()
    forget_cards(view, settings_at(address).forgetting, table)
    return int(move(View(view.hand, view.legal, view.faces_, view.round_, table), address))
