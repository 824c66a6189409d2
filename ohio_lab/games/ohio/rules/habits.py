"""What a finished round shows of how each player plays, once all their cards have been seen.

A plain player who still needs tricks takes each one that they can, and loses the others cheaply.
One who plans ahead often *waits*, and *sheds* a high card that would later win one trick too many.
A beginner who has enough tricks *hoards* high cards. One who plays to win *spoils*: they leave a
trick with a rival who does not want it.
"""

import numpy as np

from ohio_lab.cards.sets import DECK, above, below, masters
from ohio_lab.cards.tricks import following
from ohio_lab.compiler.bits import count, first_bit, last_bit, select, unsigned
from ohio_lab.compiler.jit import Record, inline
from ohio_lab.compiler.memory import record_maker
from ohio_lab.core import steps
from ohio_lab.core.match import MAX_PLAYERS
from ohio_lab.core.past_plays import PastPlay, play_reviewer
from ohio_lab.games.ohio.rules.dtypes import ROUND

# Each habit has two counts of 16 bits: the chances to show it, and those taken.
SHEDS, WAITS, HOARDS, SPOILS = range(4)

COUNTS = np.dtype([("by_position", "i8", (MAX_PLAYERS, 2))])
_new_counts = record_maker(COUNTS)


@inline
def _counted(habit: int, could: bool, did: bool) -> int:
    return could * (1 + did * (1 << 16)) << 32 * (habit & 1)


@inline
def seen_of(match: Record, position: int, habit: int) -> tuple[int, int]:
    """Return the chances that a player's rivals have had to show a habit, and those taken."""
    counts = match.habits[unsigned(position), habit >> 1]
    return counts >> 32 * (habit & 1) & 0xFFFF, counts >> 32 * (habit & 1) + 16 & 0xFFFF


@inline
def _note_play(counts: Record, table: Record, play: PastPlay) -> None:
    position, card = unsigned(play.position), play.card
    hand, need = table.played_by[position] & ~play.played, table.bids[position] - play.tricks
    legal, live = following(hand, play.led), DECK & ~(hand | play.played)
    needs_more, losers = (need > 0) & (need <= count(hand)), hand & play.led & ~play.winners
    passed = live & above(first_bit(losers) & 63)  # the live cards over the cheapest loser
    could_go_higher = (losers >> card & 1 != 0) & (passed & below(last_bit(losers | 1)) != 0)
    takers = select(play.led != 0, legal & play.winners, masters(hand, live) & ~table.trumps)
    has_choice = (takers != 0) & (takers != legal)
    went_higher, waited = passed & below(card) != 0, takers >> card & 1 == 0
    is_unwanted = (play.led != 0) & (table.bids[unsigned(play.winner)] == play.winners_tricks)
    counts.by_position[position, 0] += _counted(
        SHEDS, needs_more & could_go_higher, went_higher
    ) + _counted(WAITS, needs_more & has_choice, waited)
    counts.by_position[position, 1] += _counted(
        HOARDS, (need == 0) & could_go_higher, not went_higher
    ) + _counted(SPOILS, (need != 0) & (need != count(hand)) & is_unwanted & has_choice, waited)


_review = play_reviewer(_note_play)


@steps.note_habits.register(ROUND)
def note_habits(round: Record, table: Record, match: Record) -> None:
    notes = _new_counts()
    _review(notes, table, round.players, round.first_leader, table.trumps)
    for half in range(2):
        everyone = 0
        for position in range(round.players):
            everyone += notes.by_position[position, half]
        # As the totals do, they move down one position for the next round.
        carried = match.habits[0, half] + everyone - notes.by_position[0, half]
        for position in range(round.players - 1, -1, -1):
            theirs = match.habits[position, half] + everyone - notes.by_position[position, half]
            match.habits[position, half], carried = carried, theirs
