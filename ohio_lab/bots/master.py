"""`master`: a race between all the distinct legal moves, played out in the same sampled worlds.

Each move is measured by its gain over `expert`'s choice. After every heat, a move drops out if even
the top of its confidence interval would not put it usefully ahead. So most of the time goes on
close calls on which much hangs.
"""

import math

import numpy as np

from ohio_lab.bots.sampler import SETTINGS, new_search
from ohio_lab.bots.search import options_of, solved_move
from ohio_lab.bots.winning import (
    WIN,
    approx_exp,
    inverse_temperature,
    payoff,
    stake_in_round,
    usual_stake,
)
from ohio_lab.cards.sets import DECK_SIZE
from ohio_lab.compiler.bits import count, first_bit
from ohio_lab.compiler.calls import call_at
from ohio_lab.compiler.jit import Record, inline, jit, kernel
from ohio_lab.compiler.memory import copy_record, record_maker, record_reader
from ohio_lab.core.match import has_standings
from ohio_lab.core.steps import whole_numbers
from ohio_lab.core.view import SeatView, ask
from ohio_lab.core.worlds import WORLD

WORLDS_A_HEAT = 8
LEAST_EFFORT, MOST_EFFORT = 0.5, 2.0  # times the samples
LONG_GAME_STAKE = 0.055  # in a usual round of sixteen: a short game's last round is no less weighty
# Worlds along a chain are alike, so several chains take turns: more, the more that is at stake.
FEWEST_CHAINS, MOST_CHAINS, ALIKE_WORLDS = 2, 16, 2
CARE = 1.8  # the more moves that a world must explain, the more slowly a chain mixes
PROOF = 96  # after so many worlds, an outcome that has not been seen is too rare to matter
# The standard errors by which a move must lead to overrule expert. One of many moves may lead on
# a few worlds by luck, so that takes one more for each time that the worlds go into `FEW_WORLDS`.
CERTAINTY, FEW_WORLDS = 1.0, 64
HOPE = 1.3  # a move races on while this many standard errors, and more at first, could put it ahead
# A gain too small to race for: in the chance of winning, or else in standard deviations of a score.
TRIFLING_CHANCE, TRIFLING_SCORE = 0.0025, 0.02

RACE = np.dtype(
    [
        ("gains", "f8", (64, MOST_CHAINS)),  # their sums, by move and chain
        ("squares", "f8", (64,)),  # the sums of the gains' squares, by move
        ("par", "f8"),  # the sum of what expert's move is worth
        *whole_numbers("worlds", "chains"),
        ("latest", WORLD, (MOST_CHAINS,)),  # by chain
    ]
)
_new_race, _settings_at = record_maker(RACE), record_reader(SETTINGS)


@jit
def _bound(race: Record, move: int, errors: float) -> float:
    """Return a move's mean gain, moved by a number of standard errors.

    Chains that stay among worlds of one kind differ by more than single worlds would suggest.
    """
    total = between = 0.0
    for chain in range(race.chains):
        total += race.gains[move, chain]
    mean = total / race.worlds
    for chain in range(race.chains):
        worlds = (race.worlds - chain - 1) // race.chains + 1
        between += (race.gains[move, chain] - worlds * mean) ** 2
    return mean + errors * math.sqrt(max(race.squares[move] - total * mean, between)) / race.worlds


@inline
def _sure_gain(race: Record, move: int) -> float:
    return _bound(race, move, -CERTAINTY - FEW_WORLDS / race.worlds)


@jit
def _leader(race: Record, challengers: int, usual: int) -> int:
    best, lead = usual, 0.0
    for move in range(64):
        if challengers >> move & 1 and _sure_gain(race, move) > lead:
            best, lead = move, _sure_gain(race, move)
    return best


@inline
def _allowance(view: SeatView, goal: int, race: Record) -> float:
    """Return what a move may gain by an outcome that has not been seen yet, less a trifle."""
    match, rarity = view.table_.match, ALIKE_WORLDS * max(1 / race.worlds - 1 / PROOF, 0.0)
    swing = 2.0 * view.round_.spread  # about what a bid made or missed is worth
    if goal != WIN or not has_standings(match):
        return swing * rarity - TRIFLING_SCORE * view.round_.spread
    chance = race.par / race.worlds
    slim = max(min(chance, 1 - chance), TRIFLING_CHANCE)
    against = (1 - slim) * approx_exp(-swing * inverse_temperature(match.variance_left))
    return (slim / (slim + against) - slim) * rarity - TRIFLING_CHANCE


@inline
def _survivors(race: Record, challengers: int, leader: int, allowance: float, proof: float) -> int:
    """Return the moves that race on: none, once the leader is safe."""
    hope, lead = HOPE + WORLDS_A_HEAT / race.worlds, _sure_gain(race, leader)
    for move in range(64):
        is_behind = challengers >> move & 1 and move != leader
        if is_behind and _bound(race, move, hope) + allowance <= lead:
            challengers &= ~(1 << move)
    is_safe = challengers == 1 << leader and _bound(race, leader, -hope) >= allowance
    is_safe &= race.worlds >= proof  # the chains may be stuck among worlds that suit it
    return 0 if is_safe else challengers


@inline
def _effort(view: SeatView, goal: int) -> float:
    """Return how hard to search, by what hangs on this round beside a usual one."""
    match = view.table_.match
    if not has_standings(match):
        return 1.0
    usual = usual_stake(match, goal)
    if goal == WIN and not view.rounds_left:
        usual = min(usual, LONG_GAME_STAKE)
    weight = stake_in_round(view.round_, match, view.position, goal) / usual
    return min(max(math.sqrt(weight), LEAST_EFFORT), MOST_EFFORT)


@kernel
def master_move(view: SeatView, address: int) -> int:
    settings = _settings_at(address)
    solved = solved_move(view, settings.goal)
    if solved >= 0:
        return solved
    search, race = new_search(view), _new_race()
    leader = usual = ask(settings.usual, view)
    challengers = options_of(view) & ~(1 << usual)
    # A position with fewer cards left is cheaper, and gets more worlds. So does a weightier one.
    effort = _effort(view, settings.goal)
    most_worlds = effort * settings.samples * min(DECK_SIZE / (view.players * view.tricks_left), 2)
    rollouts_left = 2.5 * most_worlds
    race.chains = max(int(MOST_CHAINS * (effort / MOST_EFFORT) ** 2), FEWEST_CHAINS)
    search.care = CARE * effort
    while challengers and race.worlds < most_worlds and rollouts_left > 0:
        moves, chain = challengers | 1 << usual, race.worlds % race.chains
        copy_record(search.world, race.latest[chain])
        call_at(settings.play_world, (view, settings, search, race.worlds // race.chains, moves))
        copy_record(race.latest[chain], search.world)
        par = payoff(view.round_, search.endings[usual].table, view.position, settings.goal)
        race.worlds, race.par = race.worlds + 1, race.par + par
        rollouts_left -= count(moves)
        while moves:
            move = first_bit(moves)
            moves &= moves - 1
            worth = payoff(view.round_, search.endings[move].table, view.position, settings.goal)
            race.gains[move, chain] += worth - par
            race.squares[move] += (worth - par) * (worth - par)
        if race.worlds % WORLDS_A_HEAT == 0:
            leader, proof = _leader(race, challengers, usual), max(PROOF, most_worlds / 4)
            allowance = _allowance(view, settings.goal, race)
            challengers = _survivors(race, challengers, leader, allowance, proof)
    return _leader(race, challengers, usual) if challengers else leader
