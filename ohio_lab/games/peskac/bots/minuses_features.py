"""What the Minuses network is told. The order of each tuple is part of the weights format."""

from ohio_lab.bots.network import depth, height, unbeaten_score
from ohio_lab.cards.sets import above, below, suit_cards, suit_of
from ohio_lab.compiler.bits import count, last_bit
from ohio_lab.compiler.jit import inline
from ohio_lab.compiler.vectors import Vector, vector
from ohio_lab.games.peskac.rules.minuses import HEARTS, KING_OF_SPADES, QUEENS, SPADES, penalty
from ohio_lab.games.peskac.rules.view import PeskacView

ACE_OF_SPADES = KING_OF_SPADES << 1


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
def _later_voids(view: PeskacView, suit: int) -> int:
    first, second, third = _voids(view, suit)
    after = view.players_after
    return (first & (after > 0)) + (second & (after > 1)) + (third & (after > 2))


@inline
def suit_features(view: PeskacView, number: int) -> Vector:
    suit = suit_cards(number)
    mine, unseen = view.hand & suit, view.unseen & suit
    top, rest = height(mine, unseen, 1.0)
    second, rest = height(rest, unseen, 1.0)
    third, rest = height(rest, unseen, 1.0)
    bottom, rest = depth(mine, unseen, 1.0)
    second_bottom, rest = depth(rest, unseen, 1.0)
    third_bottom, rest = depth(rest, unseen, 1.0)
    fourth_bottom, rest = depth(rest, unseen, 1.0)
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
    ) + _voids(view, suit))  # fmt: skip


@inline
def state_features(view: PeskacView) -> Vector:
    hand, unseen, after, led = view.hand, view.unseen, view.players_after, view.led
    winning = max(view.winning, 0)
    return vector((
        led == 0, after == 0, after == 1, after == 2, hand & led != 0, view.winners == view.legal,
        led == HEARTS, led == SPADES, view.trick_points / 6, view.trick_points > 0,
        view.trick & KING_OF_SPADES != 0,
        (led != 0) * unbeaten_score(count(unseen & below(winning)), 1),
        count(unseen & led) / 4, 2 * _later_voids(view, led),
        view.tricks_left / 6, 1 / view.tricks_left, view.tricks_left == 2, view.tricks_left == 3,
        hand & KING_OF_SPADES != 0, unseen & KING_OF_SPADES != 0,
        hand & ACE_OF_SPADES != 0, unseen & ACE_OF_SPADES != 0,
        count(hand & SPADES), count(unseen & SPADES) / 4,
        count(hand & HEARTS), count(unseen & HEARTS) / 4,
        2 * count(hand & QUEENS), 2 * count(unseen & QUEENS), penalty(unseen) / 24,
        count(view.voids_of(view.position + 1)) / 26, count(view.voids_of(view.position + 2)) / 26,
        count(view.voids_of(view.position + 3)) / 26,
    ))  # fmt: skip


@inline
def option_features(view: PeskacView, card: int) -> Vector:
    suit, bit, wins = suit_of(card), 1 << card, view.winners >> card & 1 != 0
    mine, unseen = view.hand & suit, view.unseen & suit
    higher, lower = unseen & above(card), unseen & below(card)
    own_higher, own_lower = mine & above(card), mine & below(card)
    exposed = wins & (view.players_after > 0)
    step_down = lower & -(1 << last_bit(own_lower | 1))
    return vector((
        wins, wins * view.trick_points / 6, wins * penalty(bit) / 6, penalty(bit) / 6,
        suit == HEARTS, suit == SPADES, suit == view.led, bit == KING_OF_SPADES, bit & QUEENS != 0,
        count(higher), count(lower), higher == 0, lower == 0,
        unbeaten_score(count(higher), 1), unbeaten_score(count(lower), 1),
        count(own_higher), count(own_lower), count(mine) == 1, count(mine) == 2, count(step_down),
        lower & QUEENS != 0, lower & KING_OF_SPADES != 0, higher & QUEENS != 0,
        higher & KING_OF_SPADES != 0, mine & KING_OF_SPADES != 0, own_higher & QUEENS != 0,
        exposed * 2 * _later_voids(view, suit), exposed * unbeaten_score(count(unseen), 1),
        exposed * count(lower) / (count(unseen) + 0.01), count(unseen) / 4,
        depth(mine ^ bit, unseen, 1.0)[0], height(mine ^ bit, unseen, 1.0)[0],
    ))  # fmt: skip
