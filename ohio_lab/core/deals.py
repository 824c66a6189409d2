"""Where deals come from: a seed's shuffle, with any cards that a caller has put in place."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from ohio_lab.cards.sets import NO_CARD, suit_of
from ohio_lab.cards.streams import draw, scale_below
from ohio_lab.compiler.bits import count, first_bit, nth_bit, unsigned
from ohio_lab.compiler.jit import Record, inline, jit, kernel
from ohio_lab.compiler.memory import copy_array
from ohio_lab.core.match import MAX_PLAYERS
from ohio_lab.core.steps import begin_round, pick_trump

# By position, the hands wanted, or 0 to leave one to chance; likewise the trumps, and the turned
# card as a set of one.
PLACEMENT = np.dtype([("hands", "i8", (MAX_PLAYERS,)), ("trumps", "i8"), ("turned", "i8")])

# From game numbers and the rounds in a game, to a `PLACEMENT` by game and round, or to none.
DealSource = Callable[[range, int], np.ndarray]


def shuffled(games: range, rounds: int) -> np.ndarray:
    """The source that leaves every card to the seed."""
    return np.zeros((0, rounds), PLACEMENT)


@dataclass(frozen=True)
class FixedHands:
    """The source that puts the same cards in place in every deal, and shuffles the rest."""

    hands: tuple[int, ...]  # by position
    trumps: int = 0
    turned: int = NO_CARD

    def __call__(self, games: range, rounds: int) -> np.ndarray:
        placed = np.zeros((len(games), rounds), PLACEMENT)
        placed["hands"][..., : len(self.hands)] = self.hands
        placed["trumps"] = self.trumps
        placed["turned"] = 0 if self.turned == NO_CARD else 1 << self.turned
        return placed


@inline
def next_card(round: Record, deal: Record, stream: int, dealt: int) -> int:
    """Return the card that follows the `dealt` cards: one step of a Fisher-Yates shuffle."""
    return _pick(deal, draw(stream, dealt), dealt, count(round.deck))


@inline
def _pick(deal: Record, bits: int, dealt: int, size: int) -> int:
    place = unsigned(dealt + scale_below(bits, size - dealt))
    card = deal.deck[place]
    deal.deck[place] = deal.deck[unsigned(dealt)]
    return int(card)


@jit
def shuffle(round: Record, deal: Record, stream: int) -> None:
    """Deal the hands, and settle the trump."""
    cards, size, dealt = round.cards, count(round.deck), 0
    copy_array(deal.deck, round.new_deck)
    for position in range(round.players):
        hand, end = 0, dealt + cards
        while dealt < end:
            hand |= 1 << _pick(deal, draw(stream, dealt), dealt, size)
            dealt += 1
        deal.hands[unsigned(position)] = hand
    deal.trumps, deal.turned = pick_trump(round, deal, stream)


@inline
def _relabelled(cards: int, old: int, new: int) -> int:
    """Turn each of `cards`, which are among `old`, into the card at its place among `new`."""
    result = 0
    while cards:
        result |= 1 << nth_bit(new, count(old & (cards & -cards) - 1))
        cards &= cards - 1
    return result


@jit
def place_cards(round: Record, deal: Record, wanted: Record) -> None:
    """Relabel a shuffled deck to put cards in place, which leaves the rest fairly shuffled."""
    turned = 0 if deal.turned == NO_CARD else 1 << deal.turned
    old, new = round.deck & ~(turned if wanted.turned else 0), round.deck & ~wanted.turned
    for position in range(round.players):
        old &= ~deal.hands[position] if wanted.hands[position] else -1
        new &= ~wanted.hands[position]
    for position in range(round.players):
        deal.hands[position] = wanted.hands[position] or _relabelled(deal.hands[position], old, new)
    if turned:
        deal.turned = first_bit(wanted.turned or _relabelled(turned, old, new))
        deal.trumps = suit_of(deal.turned)
    deal.trumps = wanted.trumps or deal.trumps


@inline
def start_play(round: Record, deal: Record, bots_stream: int) -> None:
    """Begin a round with the hands and the trump as they stand."""
    for position in range(round.players):
        deal.dealt[position] = deal.hands[position]
    deal.table.bots_stream, deal.table.draws = bots_stream, 0
    begin_round(round, deal)


@kernel
def deal_round(rounds: np.ndarray, deals: np.ndarray, stream: int, placed: np.ndarray) -> None:
    """Shuffle `deals[0]` from a cards stream, apply any `PLACEMENT`, and begin the round."""
    shuffle(rounds[0], deals[0], stream)
    if len(placed):
        place_cards(rounds[0], deals[0], placed[0])
    start_play(rounds[0], deals[0], deals[0].table.bots_stream)
