"""Racing a position's options against `expert`'s choice, in the same worlds.

One that falls clearly behind drops out, which leaves the effort for the close calls.
"""

import math
from typing import Any

import numpy as np

from ohio_lab.bots.search.trials import lay_out, options_of, try_move, usual_move
from ohio_lab.core.bits import count, first_bit
from ohio_lab.core.jit import Record, inline
from ohio_lab.core.memory import record_maker
from ohio_lab.games.family import score

WORLDS_A_CHAIN = 32
CERTAINTY = 0.7  # standard errors by which an option must lead to overrule expert
HOPE = 1.2  # an option races on while this many standard errors could put it ahead

# By move: the sum of its gains over expert's choice, and of their squares.
RACE = np.dtype([("gains", "f8", (64,)), ("squares", "f8", (64,))])
_new_race = record_maker(RACE)


@inline
def _gain(race: Record, option: int, worlds: int, errors: float) -> float:
    """Return an option's mean gain, moved by a number of standard errors."""
    mean = race.gains[option] / worlds
    return mean + errors * math.sqrt(max(race.squares[option] / worlds - mean**2, 0.0) / worlds)


@inline
def _leader(race: Record, rivals: int, usual: int, worlds: int) -> tuple[int, float]:
    best, best_gain = usual, 0.0
    for option in range(64):
        gain = _gain(race, option, worlds, -CERTAINTY)
        if rivals >> option & 1 and gain > best_gain:
            best, best_gain = option, gain
    return best, best_gain


@inline
def _still_hopeful(race: Record, rivals: int, usual: int, worlds: int) -> int:
    _, lead = _leader(race, rivals, usual, worlds)
    for option in range(64):
        # Having never differed is no proof of being the same, until several chains agree.
        is_untested = race.squares[option] == 0 and worlds < 3 * WORLDS_A_CHAIN
        if not is_untested and _gain(race, option, worlds, HOPE) <= lead:
            rivals &= ~(1 << option)
    return rivals


@inline
def race_options(view: Any, brain: Record, search: Record, most_worlds: float) -> int:
    usual = usual_move(view, brain)
    rivals, race, round = options_of(view) & ~(1 << usual), _new_race(), view.round_
    worlds = trials = 0
    # The cap on trials bounds the time of a move with many close options.
    while rivals and worlds < most_worlds and trials < 4 * most_worlds:
        lay_out(view, brain, search, worlds % WORLDS_A_CHAIN)
        try_move(view, brain, search, usual, False)
        par, untried = score(round, search.trial.table, view.position), rivals
        while untried:
            option = first_bit(untried)
            untried &= untried - 1
            try_move(view, brain, search, option, False)
            gain = score(round, search.trial.table, view.position) - par
            race.gains[option] += gain
            race.squares[option] += gain * gain
        worlds += 1
        trials += count(rivals) + 1
        if worlds % WORLDS_A_CHAIN == 0:
            rivals = _still_hopeful(race, rivals, usual, worlds)
    return _leader(race, rivals, usual, worlds)[0]
