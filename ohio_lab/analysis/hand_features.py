"""The features of a hand, by the names that patterns, groups, rows and studies all use."""

import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from functools import lru_cache
from types import MappingProxyType
from typing import Literal, NamedTuple

import numpy as np

from ohio_lab.base.errors import InputError, unknown
from ohio_lab.base.text import plain
from ohio_lab.bots.bot import Bot
from ohio_lab.cards.notation import RANKS, SUIT_NAMES, check_in_deck, parse_cards, show_cards
from ohio_lab.cards.sets import DECK, TWOS, suit_cards
from ohio_lab.core.game import Part, game_of
from ohio_lab.core.match import POINT, first_seat
from ohio_lab.core.rules import GameRules, rounds_of
from ohio_lab.engine.seating import Chunk
from ohio_lab.render.result import Column

SUITS = tuple(map(suit_cards, range(4)))
TENS, JACKS, QUEENS, KINGS, ACES = (TWOS << RANKS.index(rank) for rank in "TJQKA")
TRICKS = Column("mean_tricks", "Tricks taken", ".2f")
DEAL_POINTS = Column("mean_score", "Points a deal", ".1f")

Sets = np.ndarray | int  # of cards
# A game's `RESULT`s, or a dict of their fields, with the seats on the last axis.
Results = np.ndarray | Mapping[str, np.ndarray]

# Stricter than the reader of hands, to which the word "kings" is the king of spades.
# No group captures: under a possessive repeat, one that does can crash Python 3.11's re.
_RANK, _SUIT = "(?:10|[2-9tjqka])", "[♣♦♥♠♧♢♡♤]\ufe0f?"
_SUIT_WORD = "(?:club|diamond|heart|spade)s?"
_CARDS = re.compile(
    rf"(?:(?:{_RANK}(?:[cdhs]| ?{_SUIT})|{_SUIT} ?{_RANK}+|\w+ of {_SUIT_WORD}) *)++",
    re.IGNORECASE,
)


class Hands(NamedTuple):
    """Sets of cards as they were dealt, by game, round and seat, with their trumps and results."""

    held: np.ndarray
    trumps: np.ndarray
    results: Results = MappingProxyType({})


def dealing_positions(first_game: int, shape: tuple[int, ...]) -> np.ndarray:
    """Return the position to which each seat's cards are dealt, by game, round and seat."""
    game, round, seat = np.indices(shape, sparse=True)
    first = first_seat(first_game + game, round, shape[-1])  # type: ignore[arg-type]
    return np.asarray((seat - first) % shape[-1])


def hands_of(chunk: Chunk) -> Hands:
    """Return the hands of a logged chunk."""
    positions = dealing_positions(chunk.first_game, chunk.results.shape)
    held = np.take_along_axis(chunk.logs["dealt"], positions, axis=-1)
    return Hands(held, chunk.logs["trumps"][..., None], chunk.results)


def size(cards: Sets) -> np.ndarray:
    """Count the cards in each of an array of sets."""
    return np.asarray(np.bitwise_count(cards), np.int64)


@dataclass(frozen=True)
class CardFeature:
    """A count of some `cards`, or with `of_suit` a sum over their suits, and then any `finish`.

    That each adds up suit by suit is what lets the hands that fit a pattern be counted exactly.
    """

    label: str
    cards: int = DECK
    suits: Literal["all", "trump", "side"] = "all"
    of_suit: Callable[[np.ndarray], np.ndarray] | None = None
    finish: Callable[[np.ndarray], np.ndarray] = np.asarray

    def counted(self, trumps: Sets) -> Sets:
        """Return the set of cards that count."""
        return self.cards & {"all": DECK, "trump": trumps, "side": ~trumps}[self.suits]

    def total(self, held: np.ndarray, trumps: Sets, within: int = DECK) -> np.ndarray:
        """Return the sum over the suits `within`, before `finish`."""
        counted = self.counted(trumps) & within
        if self.of_suit is None:
            return np.asarray(size(held & counted))
        parts = [(counted & s != 0) * self.of_suit(held & s) for s in SUITS if s & within]
        return np.asarray(np.sum(parts, axis=0))

    def __call__(self, hands: Hands) -> np.ndarray:
        return self.finish(self.total(hands.held, hands.trumps))


@dataclass(frozen=True)
class PlayFeature:
    """A number from `least` to `most` that is known only once the hand has been played."""

    label: str
    of: Callable[[Results], np.ndarray]
    most: int
    least: int = 0
    words: tuple[tuple[str, int], ...] = ()  # that stand for some of its values

    def __call__(self, hands: Hands) -> np.ndarray:
        return np.asarray(self.of(hands.results), np.int64)


@dataclass(frozen=True)
class FeatureSum:
    """Features added up, each so many times: `2 * aces + kings`."""

    label: str
    terms: tuple[tuple[int, CardFeature | PlayFeature], ...]
    finish = staticmethod(np.asarray)

    def total(self, held: np.ndarray, trumps: Sets, within: int = DECK) -> np.ndarray:
        """As `CardFeature.total`, for a sum that `is_of_cards`."""
        cards = [(times, term) for times, term in self.terms if isinstance(term, CardFeature)]
        return np.asarray(sum(times * term.total(held, trumps, within) for times, term in cards))

    def __call__(self, hands: Hands) -> np.ndarray:
        return np.asarray(sum(times * term(hands) for times, term in self.terms))


Feature = CardFeature | PlayFeature | FeatureSum


def is_of_cards(feature: Feature) -> bool:
    """Say whether the cards dealt settle a feature, so that hands can be dealt to fit it."""
    if isinstance(feature, FeatureSum):
        return all(is_of_cards(term) for _, term in feature.terms)
    return isinstance(feature, CardFeature)


# A shape is a number in base five, whose digits say how many suits have each length.
LENGTH_CODES = 5 ** np.arange(len(RANKS) + 1)


def length_code(suit: np.ndarray) -> np.ndarray:
    return np.asarray(LENGTH_CODES[size(suit)])


def is_shape(feature: Feature) -> bool:
    if not isinstance(feature, CardFeature):
        return False
    return feature.of_suit is length_code and feature.finish is np.asarray


def written(feature: Feature, values: np.ndarray) -> np.ndarray:
    """Return a feature's values as people read them: a shape is `4-3-3-3`."""
    if not is_shape(feature):
        return values
    codes, places = np.unique(values, return_inverse=True)
    lengths = (np.repeat(range(len(LENGTH_CODES)), code // LENGTH_CODES % 5) for code in codes)
    return np.array(["-".join(map(str, each[::-1])) for each in lengths], object)[places]


def suits_of_length(label: str, length: int, suits: Literal["all", "side"] = "all") -> CardFeature:
    return CardFeature(label, suits=suits, of_suit=lambda suit: size(suit) == length)


def noted(label: str, field: str, most: int, least: int = 0) -> PlayFeature:
    """Return the feature that is one field of a game's `RESULT`."""
    return PlayFeature(label, lambda results: results[field], most, least)


SHARED_FEATURES = {
    "aces": CardFeature("Aces", ACES),
    "kings": CardFeature("Kings", KINGS),
    "queens": CardFeature("Queens", QUEENS),
    "jacks": CardFeature("Jacks", JACKS),
    "tens": CardFeature("Tens", TENS),
    **{name: CardFeature(name.title(), suit) for name, suit in zip(SUIT_NAMES, SUITS, strict=True)},
    "voids": suits_of_length("Voids", 0),
    "singletons": suits_of_length("Singletons", 1),
    "doubletons": suits_of_length("Doubletons", 2),
    "longest": CardFeature(
        "Longest suit",
        of_suit=length_code,
        finish=lambda code: LENGTH_CODES.searchsorted(code, "right") - 1,
    ),
    "shape": CardFeature("Shape", of_suit=length_code),
}


class HandFeatures(Part):
    """The features of any game's hands, and what is measured of them. A game may add its own."""

    home = "analysis.hand_features"

    def __init__(self, rules: GameRules) -> None:
        self.rules, self.deck = rules, int(rounds_of(rules)[0].deck)
        self.features: dict[str, CardFeature | PlayFeature] = {
            **SHARED_FEATURES,
            "position": noted("Position", "position", rules.players - 1),
            "tricks": noted("Tricks taken", "tricks", max(rules.hand_sizes)),
        }
        # The first measure is the one that is charted, and `outcome` the feature that is, in a
        # study with no groups.
        self.measures: dict[Column, Callable[[Results], np.ndarray]] = {
            TRICKS: lambda results: results["tricks"],
            DEAL_POINTS: lambda results: results["score"] / POINT,
        }
        self.outcome = "tricks"

    def trump_draws(self) -> list[tuple[int, int]]:
        """Return the first round's equally likely trump suits, each with the cards to turn up."""
        return [(0, 0)]

    def bidding(self, bot: Bot, bid: int) -> Bot:
        """Return a bot that makes one bid whenever it may, and plays its cards as `bot` does."""
        raise InputError(f"There are no bids in {self.rules.name}.")

    def name_of(self, word: object) -> str | None:
        """Return the name of the feature that a word spells, in the singular or the plural."""
        names = {plain(name).removesuffix("s"): name for name in self.features}
        return names.get(plain(word).replace("honor", "honour").removesuffix("s"))

    def find_all(self, by: object) -> dict[str, Feature]:
        """Return the features in a list, or typed in one string, by name."""
        listed = [] if by is None else by if isinstance(by, Iterable) else [by]
        words = re.split("[,;]", by) if isinstance(by, str) else listed
        return dict(self.find(word) for word in words if plain(word))

    def find(self, word: object) -> tuple[str, CardFeature | PlayFeature]:
        """Return a feature and its name. Cards stand for the number of them that are held."""
        if name := self.name_of(word):
            return name, self.features[name]
        if not _CARDS.fullmatch(str(word).strip()):
            raise unknown("feature", word, [*self.features, "or a card such as KS"])
        check_in_deck(cards := parse_cards(str(word)), self.deck)
        shown = show_cards(held := sum(1 << card for card in cards))
        return str(word).strip(), CardFeature(f"{shown} held", held)


@lru_cache(maxsize=32)
def hand_features_of(rules: GameRules) -> HandFeatures:
    return HandFeatures.class_for(game_of(rules))(rules)
