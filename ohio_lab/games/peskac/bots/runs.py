"""A suit of Sevens as two runs that grow from the seven.

A run is a small bit set whose lowest bit is the card next to the seven. A card is `blocked` by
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


class SuitRun(NamedTuple):
    mine: int
    theirs: int


@inline
def along(view: PeskacView, cards: int, suit: int, way: int) -> int:
    """Return the cards of one run. An ace that can go on either end is in both."""
    ranks = cards >> 16 * suit & ONE_SUIT
    ace = ranks >> ACE
    if way == DOWN:
        return _REVERSED[ranks & 31] | (ace << SEVEN if view.round_.ace & ACE_LOW else 0)
    return ranks >> SEVEN + 1 & (127 if view.round_.ace & ACE_HIGH else 63)


@inline
def run_of(view: PeskacView, suit: int, way: int) -> SuitRun:
    return SuitRun(along(view, view.hand, suit, way), along(view, view.unseen, suit, way))


@inline
def waits(mine: int, theirs: int) -> int:
    """Count the others' cards that must be laid before the farthest of `mine` can be."""
    return count(theirs & (1 << last_bit(mine | 1)) - 1)


@inline
def beyond(cards: int, bit: int) -> int:
    return cards & -2 * bit


@inline
def freed(run: SuitRun, bit: int) -> int:
    """Count the others' cards that follow `bit`, up to the player's next card."""
    next_own = beyond(run.mine, bit)
    return count(beyond(run.theirs, bit) & (next_own & -next_own) - 1)


@inline
def from_seven(card: int) -> int:
    return abs((card & 15) - SEVEN)


@inline
def blocked(run: SuitRun) -> int:
    """Count the others' cards that wait on the player's."""
    return count(run.theirs >> first_bit(run.mine)) if run.mine else 0


class CardInRun(NamedTuple):
    """What lies past a card, on both runs if it is a seven."""

    own_beyond: int
    theirs_beyond: int
    theirs_before: int
    own_before: int
    freed: int  # the others' cards that laying it would let out
    waits_beyond: int  # the others' cards that the player's later ones still need
    waits_saved: int  # by giving it away
    is_followed: bool  # by a card of the player's own


@inline
def place_in_run(view: PeskacView, card: int) -> CardInRun:
    own_beyond = theirs_beyond = theirs_before = own_before = frees = still = saved = 0
    is_seven, is_followed = card & 15 == SEVEN, False
    for way in (DOWN, UP):
        run, bit = run_of(view, card >> 4, way), along(view, 1 << card, card >> 4, way)
        if is_seven:
            run, bit = SuitRun(2 * run.mine + 1, 2 * run.theirs), 1
        if bit:
            own_beyond += count(beyond(run.mine, bit))
            theirs_beyond += count(beyond(run.theirs, bit))
            theirs_before += count(run.theirs & bit - 1)
            own_before += count(run.mine & bit - 1)
            frees += freed(run, bit)
            still += waits(beyond(run.mine, bit), beyond(run.theirs, bit))
            saved += waits(run.mine, run.theirs) - waits(run.mine ^ bit, run.theirs | bit)
            is_followed |= run.mine & 2 * bit != 0
    return CardInRun(
        own_beyond, theirs_beyond, theirs_before, own_before, frees, still, saved, is_followed
    )
