"""The features of a hand of Ohio, and a bidder whose bid is forced."""

from dataclasses import replace
from functools import cache

import numpy as np

from ohio_lab.analysis.hand_features import (
    ACES,
    DEAL_POINTS,
    JACKS,
    KINGS,
    QUEENS,
    SUITS,
    TENS,
    TRICKS,
    CardFeature,
    HandFeatures,
    PlayFeature,
    Results,
    length_code,
    noted,
    size,
    suits_of_length,
)
from ohio_lab.bots.bot import Bot, policies_of
from ohio_lab.bots.policy import CompiledPolicy, Policy
from ohio_lab.cards.notation import RANKS
from ohio_lab.cards.sets import TWOS
from ohio_lab.compiler.bits import first_bit
from ohio_lab.compiler.jit import kernel
from ohio_lab.compiler.memory import packed, tuple_reader
from ohio_lab.core.rules import rounds_of
from ohio_lab.games.ohio.rules.dtypes import NO_TRUMP, RANDOM_TRUMP, TURNED_TRUMP
from ohio_lab.games.ohio.rules.house_rules import Rules
from ohio_lab.games.ohio.rules.view import View
from ohio_lab.render.result import MADE, Column

RANK_NAMES = [rank.replace("T", "10") for rank in RANKS]
TEN, QUEEN = RANKS.index("T"), RANKS.index("Q")
HONOURS = ACES | KINGS | QUEENS
MEAN_BID = Column("mean_bid", "Bid", ".2f")


def first_middle_rank(deck: int) -> int:
    """Return the rank above the low cards, which are two fifths of a deck's ranks under the queen.

    In a full deck that is the six.
    """
    lowest = first_bit(deck)
    return min(lowest + (2 * (QUEEN - lowest) + 2) // 5, TEN)


@cache
def card_features(deck: int) -> dict[str, CardFeature]:
    """Return Ohio's own features of the cards. A side suit is any suit but trumps."""
    rank = first_middle_rank(deck)
    low, under = TWOS * ((1 << rank) - 1), f"under {RANK_NAMES[rank]}"
    middle = TWOS * ((1 << TEN) - 1) & ~low
    return {
        "trumps": CardFeature("Trumps held", suits="trump"),
        "top_trumps": CardFeature("Top trumps (A, K, Q)", HONOURS, "trump"),
        "trump_ace": CardFeature("Ace of trumps", ACES, "trump"),
        "trump_king": CardFeature("King of trumps", KINGS, "trump"),
        "trump_queen": CardFeature("Queen of trumps", QUEENS, "trump"),
        "high_trumps": CardFeature("High trumps (J, 10)", JACKS | TENS, "trump"),
        "middle_trumps": CardFeature("Middle trumps", middle, "trump"),
        "low_trumps": CardFeature(f"Trumps {under}", low, "trump"),
        "honours": CardFeature("Aces, kings and queens", HONOURS),
        "low_cards": CardFeature(f"Cards {under}", low),
        "side_aces": CardFeature("Side aces", ACES, "side"),
        "side_kings": CardFeature("Side kings", KINGS, "side"),
        "side_queens": CardFeature("Side queens", QUEENS, "side"),
        "side_high": CardFeature("Side jacks and tens", JACKS | TENS, "side"),
        "side_low": CardFeature(f"Side cards {under}", low, "side"),
        "side_voids": suits_of_length("Side voids", 0, "side"),
        "side_singletons": suits_of_length("Side singletons", 1, "side"),
        "side_shape": CardFeature("Side suits", suits="side", of_suit=length_code),
        "short_suits": CardFeature(
            "Side suits of one card or none", suits="side", of_suit=lambda suit: size(suit) <= 1
        ),
        "long_cards": CardFeature(
            "Side cards past the fourth",
            suits="side",
            of_suit=lambda suit: (size(suit) - 4).clip(0),
        ),
        "exposed_suits": CardFeature(
            f"Side suits held with no card {under}",
            suits="side",
            of_suit=lambda suit: (suit != 0) & (suit & low == 0),
        ),
    }


def _bid_before(results: Results) -> np.ndarray:
    """Return the sum of the bids made before each seat's."""
    bids, positions = results["bid"], results["position"]
    in_order = np.take_along_axis(bids, positions.argsort(), -1).cumsum(axis=-1)
    return np.asarray(np.take_along_axis(in_order, positions, -1) - bids)


def _total_bid(results: Results) -> np.ndarray:
    return np.broadcast_to(results["bid"].sum(axis=-1, keepdims=True), results["bid"].shape)


_bid_at = tuple_reader(float)


@kernel
def _bid_as_told(view: View, address: int) -> int:
    return view.nearest_bid(_bid_at(address)[0])


class OhioHandFeatures(HandFeatures):
    def __init__(self, rules: Rules) -> None:
        super().__init__(rules)
        first, cards, others = rounds_of(rules)[0], max(rules.hand_sizes), rules.players - 1
        is_heard = not first.simultaneous
        places = (("first", 0), ("last", others), ("dealer", rules.dealer_position))
        self.features = {
            **card_features(self.deck),
            **self.features,
            "position": replace(noted("Position (0 bids first)", "position", others), words=places),
            "bid": replace(noted("Bid", "bid", cards), words=(("nil", 0),)),
            "leads": PlayFeature("Leads first", lambda r: r["position"] == first.first_leader, 1),
            "bidders_heard": PlayFeature(
                "Bidders heard", lambda r: is_heard * r["position"], others
            ),
            "heard": PlayFeature(
                "Tricks in the bids heard", lambda r: is_heard * _bid_before(r), cards * others
            ),
            "total_bid": PlayFeature("Tricks bid by all", _total_bid, cards * rules.players),
        }
        self.measures = {
            TRICKS: self.measures[TRICKS],
            MEAN_BID: lambda results: results["bid"],
            MADE: lambda results: results["bid"] == results["tricks"],
            DEAL_POINTS: self.measures[DEAL_POINTS],
        }

    def trump_draws(self) -> list[tuple[int, int]]:
        rule = rounds_of(self.rules)[0].trump_rule
        if rule in (TURNED_TRUMP, RANDOM_TRUMP):
            return [(suit, suit & self.deck if rule == TURNED_TRUMP else 0) for suit in SUITS]
        return [(0 if rule == NO_TRUMP else SUITS[rule], 0)]

    def bidding(self, bot: Bot, bid: int) -> Bot:
        bidder = Policy(f"bid {bid}", lambda _: CompiledPolicy(_bid_as_told, packed(float(bid))))
        return Bot(bot.name, bidder, policies_of(bot)[1])
