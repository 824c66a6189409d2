"""A suit of Sevens as two arms that grow from the seven.

An arm is a small bit set whose lowest bit is the card next to the seven. A card is `blocked` by
the others' cards before it, and `blocks` those beyond it.
"""

from typing import NamedTuple

import numpy as np

from ohio_lab.cards.sets import ONE_SUIT
from ohio_lab.compiler.bits import count, first_bit, last_bit
from ohio_lab.compiler.jit import inline
from ohio_lab.games.peskac.rules.dtypes import ACE_HIGH, ACE_LOW
from ohio_lab.games.peskac.rules.sevens import ACE, SEVEN
from ohio_lab.games.peskac.rules.view import PeskacView

DOWN, UP = 0, 1
_REVERSED = np.array([int(f"{bits:05b}"[::-1], 2) for bits in range(1 << SEVEN)], np.int8)


class Arm(NamedTuple):
    mine: int
    theirs: int


@inline
def along(view: PeskacView, cards: int, suit: int, way: int) -> int:
    """Return the cards of one arm. An ace that can go on either end is in both."""
    ranks = cards >> 16 * suit & ONE_SUIT
    ace = ranks >> ACE
    if way == DOWN:
        return _REVERSED[ranks & 31] | (ace << SEVEN if view.round_.ace & ACE_LOW else 0)
    return ranks >> SEVEN + 1 & (127 if view.round_.ace & ACE_HIGH else 63)


@inline
def arm_of(view: PeskacView, suit: int, way: int) -> Arm:
    return Arm(along(view, view.hand, suit, way), along(view, view.unseen, suit, way))


@inline
def waits(mine: int, theirs: int) -> int:
    """Count the others' cards that must be laid before the farthest of `mine` can be."""
    return count(theirs & (1 << last_bit(mine | 1)) - 1)


@inline
def beyond(cards: int, bit: int) -> int:
    return cards & -2 * bit


@inline
def freed(arm: Arm, bit: int) -> int:
    """Count the others' cards that follow `bit`, up to the player's next card."""
    next_own = beyond(arm.mine, bit)
    return count(beyond(arm.theirs, bit) & (next_own & -next_own) - 1)


@inline
def from_seven(card: int) -> int:
    return abs((card & 15) - SEVEN)


@inline
def blocked(arm: Arm) -> int:
    """Count the others' cards that wait on the player's."""
    return count(arm.theirs >> first_bit(arm.mine)) if arm.mine else 0


class Outlook(NamedTuple):
    """What lies past a card, on both arms if it is a seven."""

    own_beyond: int
    theirs_beyond: int
    theirs_before: int
    own_before: int
    freed: int  # the others' cards that laying it would let out
    waits_beyond: int  # the others' cards that the player's later ones still need
    waits_saved: int  # by giving it away
    is_followed: bool  # by a card of the player's own


@inline
def outlook_of(view: PeskacView, card: int) -> Outlook:
    own_beyond = theirs_beyond = theirs_before = own_before = frees = still = saved = 0
    is_seven, is_followed = card & 15 == SEVEN, False
    for way in (DOWN, UP):
        arm, bit = arm_of(view, card >> 4, way), along(view, 1 << card, card >> 4, way)
        if is_seven:
            arm, bit = Arm(2 * arm.mine + 1, 2 * arm.theirs), 1
        if bit:
            own_beyond += count(beyond(arm.mine, bit))
            theirs_beyond += count(beyond(arm.theirs, bit))
            theirs_before += count(arm.theirs & bit - 1)
            own_before += count(arm.mine & bit - 1)
            frees += freed(arm, bit)
            still += waits(beyond(arm.mine, bit), beyond(arm.theirs, bit))
            saved += waits(arm.mine, arm.theirs) - waits(arm.mine ^ bit, arm.theirs | bit)
            is_followed |= arm.mine & 2 * bit != 0
    return Outlook(
        own_beyond, theirs_beyond, theirs_before, own_before, frees, still, saved, is_followed
    )
