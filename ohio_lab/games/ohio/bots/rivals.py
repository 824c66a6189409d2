"""What kind of players the rivals seem to be, from their habits in the earlier rounds."""

import math

from ohio_lab.bots import winning
from ohio_lab.compiler.jit import Record, inline
from ohio_lab.games.ohio.rules.dtypes import ROUND
from ohio_lab.games.ohio.rules.habits import HOARDS, SHEDS, SPOILS, WAITS, seen_of
from ohio_lab.games.ohio.rules.view import View

# The shares of their chances that strong players take.
STRONG_SHEDS, STRONG_WAITS, STRONG_HOARDS, STRONG_SPOILS = 0.4, 0.35, 0.04, 0.47
EDGE = 0.5  # in standard deviations a round, by which `expert` outscores plain rivals


@inline
def plainness(match: Record, position: int) -> tuple[float, float, float]:
    """Return how plainly the rivals have played, by two habits, and how much there is to go on.

    Each is 1 for those who never show the habit. It is 0 for strong players, and for any who have
    not been seen to play, as in a position that was typed in.
    """
    could_shed, shed = seen_of(match, position, SHEDS)
    could_wait, waited = seen_of(match, position, WAITS)
    weight = 2 / (could_shed + could_wait + 12)
    by_shedding = (could_shed - shed * (1 / STRONG_SHEDS)) * weight
    by_waiting = (could_wait - waited * (1 / STRONG_WAITS)) * weight
    return by_shedding, by_waiting, (could_shed + could_wait) * weight / 2


@inline
def rivals_habits(view: View) -> tuple[float, float, float]:
    return plainness(view.table_.match, view.position)


@inline
def rivals_faults(view: View) -> tuple[float, float]:
    """Return how much more the rivals hoard than strong players, and how much less they spoil."""
    could_hoard, hoarded = seen_of(view.table_.match, view.position, HOARDS)
    could_spoil, spoiled = seen_of(view.table_.match, view.position, SPOILS)
    return (
        (hoarded - STRONG_HOARDS * could_hoard) / (could_hoard + 4),
        (could_spoil - spoiled * (1 / STRONG_SPOILS)) / (could_spoil + 8),
    )


@winning.edge_to_come.register(ROUND)
def edge_to_come(round: Record, match: Record, position: int) -> float:
    by_shedding, by_waiting, _ = plainness(match, position)
    share = min(max(2 * (by_shedding + by_waiting) - 0.8, 0.0), 1.0)
    return EDGE * share * math.sqrt(match.variance_left * match.rounds_left)
