"""What the Minuses network is told. The order of each tuple is part of the weights format."""

from typing import NamedTuple

from ohio_lab.bots.inference import (
    LikelyHands,
    answers,
    denied_by_ducking,
    expected_count,
    hand_reader,
    lacks,
)
from ohio_lab.bots.network import depth, height, unbeaten_score
from ohio_lab.cards.sets import above, below, suit_cards, suit_of
from ohio_lab.compiler.bits import count, first_bit, last_bit, select
from ohio_lab.compiler.jit import Record, inline, jit
from ohio_lab.compiler.memory import item_at
from ohio_lab.compiler.vectors import Vector, vector
from ohio_lab.core.past_plays import PastPlay
from ohio_lab.games.peskac.bots.standings import Prospects, threat_of
from ohio_lab.games.peskac.rules.minuses import HEARTS, KING_OF_SPADES, QUEENS, SPADES, penalty
from ohio_lab.games.peskac.rules.view import PeskacView

SIZES = (38, 44, 44)  # the inputs for a suit, the state and a card
ACE_OF_SPADES = KING_OF_SPADES << 1


class MinusesChoice(NamedTuple):
    seen: PeskacView
    prospects: Prospects
    hands: LikelyHands


@inline
def _denied_by(table: Record, play: PastPlay) -> int:
    """A player who loses a trick does so as high as they can, and sheds K♠ if they may."""
    discards = (play.led != 0) & (play.led >> play.card & 1 == 0)
    loses = play.winners >> play.card & 1 == 0
    return select(loses, denied_by_ducking(play), 0) | select(discards, KING_OF_SPADES, 0)


_read_hands = hand_reader(_denied_by)


@inline
def minuses_choice(view: PeskacView, prospects: Prospects) -> MinusesChoice:
    return MinusesChoice(view, prospects, _read_hands(view, view.table_.opener, 0))


@jit
def _if_played(known: MinusesChoice, card: int) -> tuple[float, ...]:
    """Say how the others are likely to answer a card: in this trick, and in any."""
    holds = no_exit = 1.0
    discards = king_drops = traps = could_trap = 0.0
    for number in range(3):
        hand, threat = item_at(known.hands, number), item_at(known.prospects.threats, number + 1)
        must, _, void = answers(hand, card)
        holds, no_exit = holds * (1 - hand.is_later * must), no_exit * (1 - must)
        discards += hand.is_later * void
        king_drops += hand.is_later * void * expected_count(hand, KING_OF_SPADES)
        traps, could_trap = traps + hand.is_later * must * threat, could_trap + must * threat
    return 1 - no_exit, could_trap, holds, discards, 3 * king_drops, traps


@inline
def _voids(view: PeskacView, suit: int) -> tuple[bool, bool, bool]:
    """Say which of the next three players have shown out of `suit`."""
    at = view.position
    return (
        view.voids_of(at + 1) & suit != 0,
        view.voids_of(at + 2) & suit != 0,
        view.voids_of(at + 3) & suit != 0,
    )


@inline
def later_voids(view: PeskacView, suit: int) -> int:
    first, second, third = _voids(view, suit)
    after = view.players_after
    return (first & (after > 0)) + (second & (after > 1)) + (third & (after > 2))


@inline
def suit_inputs(known: MinusesChoice, number: int) -> Vector:
    view, hands, suit = known.seen, known.hands, suit_cards(number)
    mine, unseen = view.hand & suit, view.unseen & suit
    top, rest = height(mine, unseen, 1.0)
    second, rest = height(rest, unseen, 1.0)
    third, rest = height(rest, unseen, 1.0)
    bottom, rest = depth(mine, unseen, 1.0)
    second_bottom, rest = depth(rest, unseen, 1.0)
    third_bottom, rest = depth(rest, unseen, 1.0)
    fourth_bottom, rest = depth(rest, unseen, 1.0)
    exits, could_trap = _if_played(known, first_bit(mine | 1 << 16 * number + 12))[:2]
    under_queen = suit & (suit & QUEENS) - 1
    return vector((
        suit == HEARTS, suit == SPADES, suit == view.led,
        count(mine), mine == 0, count(mine) == 1, count(mine) == 2,
        count(unseen) / 4, unseen == 0, count(unseen) <= 3,
        top, second, third, bottom, second_bottom, third_bottom, fourth_bottom,
        count(mine & under_queen), count(unseen & under_queen) / 4,
        mine & QUEENS != 0, unseen & QUEENS != 0, mine & QUEENS << 1 != 0, mine & QUEENS << 2 != 0,
        unseen & QUEENS << 1 != 0, unseen & QUEENS << 2 != 0,
        mine & KING_OF_SPADES != 0, unseen & KING_OF_SPADES != 0,
        view.tricks_left / 8, penalty(view.unseen) / 32,
    ) + _voids(view, suit) + (
        lacks(hands[0], suit), lacks(hands[1], suit), lacks(hands[2], suit),
        (mine != 0) * exits, (mine != 0) * could_trap, count(mine & under_queen) == 1,
    ))  # fmt: skip


@inline
def state_inputs(known: MinusesChoice) -> Vector:
    view, prospects, hands = known
    hand, unseen, after, led = view.hand, view.unseen, view.players_after, view.led
    winning, has_king = max(view.winning, 0), hand & KING_OF_SPADES != 0
    winners_threat = (led != 0) * threat_of(view, prospects, view.winner)
    return vector((
        led == 0, after == 0, after == 1, after == 2, hand & led != 0, view.winners == view.legal,
        led == HEARTS, led == SPADES, view.trick_points / 6, view.trick_points > 0,
        view.trick & KING_OF_SPADES != 0,
        (led != 0) * unbeaten_score(count(unseen & below(winning)), 1),
        count(unseen & led) / 4, 2 * later_voids(view, led),
        view.tricks_left / 6, 1 / view.tricks_left, view.tricks_left == 2, view.tricks_left == 3,
        hand & KING_OF_SPADES != 0, unseen & KING_OF_SPADES != 0,
        hand & ACE_OF_SPADES != 0, unseen & ACE_OF_SPADES != 0,
        count(hand & SPADES), count(unseen & SPADES) / 4,
        count(hand & HEARTS), count(unseen & HEARTS) / 4,
        2 * count(hand & QUEENS), 2 * count(unseen & QUEENS), penalty(unseen) / 24,
        count(view.voids_of(view.position + 1)) / 26, count(view.voids_of(view.position + 2)) / 26,
        count(view.voids_of(view.position + 3)) / 26,
        prospects.threats[1], prospects.threats[2], prospects.threats[3], winners_threat,
        winners_threat * view.trick_points / 6, 2 * prospects.chance, 2 * prospects.appetite,
        2 * expected_count(hands[0], KING_OF_SPADES), 2 * expected_count(hands[1], KING_OF_SPADES),
        2 * expected_count(hands[2], KING_OF_SPADES),
        has_king * count(hand & SPADES & KING_OF_SPADES - 1),
        has_king & (count(hand & SPADES) == 2),
    ))  # fmt: skip


@inline
def option_inputs(known: MinusesChoice, card: int) -> Vector:
    view = known.seen
    suit, bit, wins = suit_of(card), 1 << card, view.winners >> card & 1 != 0
    mine, unseen = view.hand & suit, view.unseen & suit
    higher, lower = unseen & above(card), unseen & below(card)
    own_higher, own_lower = mine & above(card), mine & below(card)
    exposed = wins & (view.players_after > 0)
    exits, could_trap, holds, discards, king_drops, traps = _if_played(known, card)
    takes, cost = wins * holds, (penalty(bit) - view.trick_points) / 6
    hurts = (not wins) * threat_of(view, known.prospects, view.winner) + wins * traps
    bares_king = mine ^ bit == KING_OF_SPADES
    step_down = lower & -(1 << last_bit(own_lower | 1))
    return vector((
        wins, wins * view.trick_points / 6, wins * penalty(bit) / 6, penalty(bit) / 6,
        suit == HEARTS, suit == SPADES, suit == view.led, bit == KING_OF_SPADES, bit & QUEENS != 0,
        count(higher), count(lower), higher == 0, lower == 0,
        unbeaten_score(count(higher), 1), unbeaten_score(count(lower), 1),
        count(own_higher), count(own_lower), count(mine) == 1, count(mine) == 2, count(step_down),
        lower & QUEENS != 0, lower & KING_OF_SPADES != 0, higher & QUEENS != 0,
        higher & KING_OF_SPADES != 0, mine & KING_OF_SPADES != 0, own_higher & QUEENS != 0,
        exposed * 2 * later_voids(view, suit), exposed * unbeaten_score(count(unseen), 1),
        exposed * count(lower) / (count(unseen) + 0.01), count(unseen) / 4,
        depth(mine ^ bit, unseen, 1.0)[0], height(mine ^ bit, unseen, 1.0)[0],
        exits, could_trap, takes, takes * cost, takes * discards, takes * king_drops, hurts,
        hurts * cost, bares_king, bares_king * count(unseen) / 4,
        bares_king & (unseen & ACE_OF_SPADES != 0), takes * known.prospects.appetite,
    ))  # fmt: skip


INPUTS = suit_inputs, state_inputs, option_inputs
