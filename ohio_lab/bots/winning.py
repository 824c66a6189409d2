"""What a bot plays for, and each player's chance of winning from the standings.

The chance is a softmax of the totals, at a temperature in proportion to the standard deviation of
the points still to come. After the last round that is zero, which leaves the true result.
"""

import math

import numpy as np

from ohio_lab.compiler.generics import generic
from ohio_lab.compiler.jit import Record, inline, jit
from ohio_lab.core.match import has_standings
from ohio_lab.core.steps import score

GOALS = ("win", "points")
WIN, OWN_POINTS = range(len(GOALS))

TEMPERATURE = 0.92  # for each standard deviation to come
# Beside the chance of winning, a margin of one standard deviation of the game counts this much. It
# keeps play sensible once the game is decided.
MARGIN_WEIGHT = 0.01
EVEN_SLOPE = 0.2  # of an even chance of winning, for each unit of temperature


@inline
def approx_exp(x: float) -> float:
    """Return about exp(x) for x <= 0, by arithmetic that every machine rounds alike.

    It is never under 5e-20, so a sum of these can always be divided by.
    """
    step = max(x / 64, -1.0)
    power = 1 + step * (1 + step / 2)
    for _ in range(6):
        power = power * power
    return power


@inline
def approx_log(number: float) -> float:
    """Return about the logarithm of a number from 0.002 to 500, as `approx_exp` does its work."""
    root = math.sqrt(math.sqrt(number))
    ratio = (root - 1) / (root + 1)
    square = ratio * ratio
    return 8 * ratio * (1 + square * (1 / 3 + square / 4))


@inline
def inverse_temperature(variance: float) -> float:
    """Return one over the temperature, for a variance to come in hundredths of a point."""
    return 1 / (TEMPERATURE * math.sqrt(variance) + 1e-2)


@inline
def margin_weight(match: Record) -> float:
    """Return what a hundredth of a point of margin is worth, where a win is worth 1."""
    return MARGIN_WEIGHT / math.sqrt(match.variance + 1)


@inline
def usual_stake(match: Record, goal: int) -> float:
    """Return the worth of one standard deviation of a usual round's score, in an even game."""
    spread = math.sqrt(match.variance / (match.index + match.rounds_left + 1)) + 1
    if goal == WIN and has_standings(match):
        return spread * EVEN_SLOPE * inverse_temperature(match.variance)
    return spread


@generic
def edge_to_come(round: Record, match: Record, position: int) -> float:
    """Return the points that `expert` can expect to gain on its rivals in the later rounds."""
    return 0.0


@jit
def stake_in_round(round: Record, match: Record, position: int, goal: int) -> float:
    """Return the worth of one standard deviation of a round's score to a player, as it begins."""
    if goal != WIN or not has_standings(match):
        return round.spread + 1.0
    sharpness, weights = inverse_temperature(match.variance_left + round.spread**2), 0.0
    top = own = match.totals[position] + edge_to_come(round, match, position)
    for other in range(round.players):
        top = max(top, match.totals[other])
    for other in range(round.players):
        weights += approx_exp(
            sharpness * ((own if other == position else match.totals[other]) - top)
        )
    chance = approx_exp(sharpness * (own - top)) / weights
    return (round.spread + 1) * (chance * (1 - chance) * sharpness + margin_weight(match))


@jit
def payoff(round: Record, table: Record, position: int, goal: int) -> float:
    """Return what a finished round is worth to a player.

    That is their points, or their chance of winning; in a lone round, their margin over the others.
    """
    own, match, others = score(round, table, position), table.match, 0
    if goal == OWN_POINTS:
        return float(own)
    top = total = match.totals[position] + own + edge_to_come(round, match, position)
    for other in range(round.players):
        top = max(top, match.totals[other] + score(round, table, other))
        others += score(round, table, other)
    margin = own - (others - own) / (round.players - 1)
    if not has_standings(match):
        return margin
    sharpness = inverse_temperature(match.variance_left)
    weights = weight = approx_exp(-sharpness * (top - total))
    for other in range(round.players):
        behind = top - match.totals[other] - score(round, table, other)
        weights += (other != position) * approx_exp(-sharpness * behind)
    return weight / weights + margin * margin_weight(match)


def win_chances(totals: np.ndarray, variance: float) -> np.ndarray:
    """Return each player's chance of winning, from totals in hundredths along the last axis.

    `variance` is that of a player's points still to come: a match's `variance_left`, once its
    round's scores are in the totals.
    """
    behind = totals.max(axis=-1, keepdims=True) - totals
    weights = np.exp(-inverse_temperature(variance) * behind)
    return np.asarray(weights / weights.sum(axis=-1, keepdims=True))
