"""What a finished round shows of how each player plays, once all their cards have been seen.

A plain player who still needs tricks takes each one that they can, and loses the others cheaply.
One who plans ahead often waits, and sheds a high card that would later win one trick too many.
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

# Where each count lies among a player's `habits`: the chances to shed and to wait, and those taken.
COULD_SHED, SHED, COULD_WAIT, WAITED = 0, 16, 32, 48

COUNTS = np.dtype([("by_position", "i8", (MAX_PLAYERS,))])
_new_counts = record_maker(COUNTS)


@inline
def _note_play(counts: Record, table: Record, play: PastPlay) -> None:
    position, card = unsigned(play.position), play.card
    hand = table.played_by[position] & ~play.played
    legal, live = following(hand, play.led), DECK & ~(hand | play.played)
    needs_more = (table.bids[position] > play.tricks) & (
        table.bids[position] - play.tricks <= count(hand)
    )
    losers = hand & play.led & ~play.winners
    passed = live & above(first_bit(losers) & 63)  # the live cards over the cheapest loser
    could_shed = (
        needs_more & (losers >> card & 1 != 0) & (passed & below(last_bit(losers | 1)) != 0)
    )
    takers = select(play.led != 0, legal & play.winners, masters(hand, live) & ~table.trumps)
    could_wait = needs_more & (takers != 0) & (takers != legal)
    shed, waited = passed & below(card) != 0, takers >> card & 1 == 0
    counts.by_position[position] += could_shed * ((1 << COULD_SHED) + shed * (1 << SHED))
    counts.by_position[position] += could_wait * ((1 << COULD_WAIT) + waited * (1 << WAITED))


_review = play_reviewer(_note_play)


@steps.note_habits.register(ROUND)
def note_habits(round: Record, table: Record, match: Record) -> None:
    counts = _new_counts()
    _review(counts, table, round.players, round.first_leader, table.trumps)
    for position in range(round.players):
        seat = (position + table.match.index) % round.players
        match.habits[seat] += counts.by_position[position]
