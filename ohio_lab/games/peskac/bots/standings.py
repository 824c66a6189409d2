"""What the standings mean to a player at Peskac: whom to hurt, and whether to gamble."""

from typing import NamedTuple

from ohio_lab.bots.winning import WIN, approx_exp, inverse_temperature, margin_weight
from ohio_lab.compiler.bits import count
from ohio_lab.compiler.jit import inline, jit
from ohio_lab.core.match import POINT, has_standings
from ohio_lab.games.peskac.rules.dtypes import CARDS, PLAYERS
from ohio_lab.games.peskac.rules.sevens import WINNERS_POINTS
from ohio_lab.games.peskac.rules.view import PeskacView

UNSETTLED = 0.05  # the share of this deal's variance that is still allowed for at its last card


class Prospects(NamedTuple):
    """All but `whole` are 0 for a player who does not heed the standings."""

    threats: tuple[float, float, float, float]  # by seats on: a rival's share, from -1 to 2
    chance: float  # of winning, less an even one
    appetite: float  # for risk, from -1 to 1
    whole: float  # the worth of one standard deviation of this deal's score


class Situation(NamedTuple):
    seen: PeskacView
    prospects: Prospects


@inline
def _likely_total(view: PeskacView, offset: int) -> float:
    position = (view.position + offset) % PLAYERS
    points = float(view.points_of(position))
    if view.sevens and points == 0:  # the mean of the places that are left
        best = WINNERS_POINTS >> view.table_.finished
        points = (2 * best - (WINNERS_POINTS >> PLAYERS - 1)) / (PLAYERS - view.table_.finished)
    return view.table_.match.totals[position] + POINT * points


@jit
def prospects_of(view: PeskacView, goal: int) -> Prospects:
    match, spread = view.table_.match, float(view.round_.spread)
    if goal != WIN or not has_standings(match):
        return Prospects((0.0, 0.0, 0.0, 0.0), 0.0, 0.0, spread)
    to_come = spread**2 * (UNSETTLED + min(count(view.hand) / CARDS, 1.0))
    sharpness = inverse_temperature(match.variance_left + to_come)
    totals = _likely_total(view, 1), _likely_total(view, 2), _likely_total(view, 3)
    top = max(totals)
    first = approx_exp(sharpness * (totals[0] - top))
    second = approx_exp(sharpness * (totals[1] - top))
    third = approx_exp(sharpness * (totals[2] - top))
    rivals, lead = first + second + third, sharpness * (_likely_total(view, 0) - top)
    odds = (approx_exp(lead) if lead < 0 else 1 / approx_exp(-lead)) / rivals
    step = approx_exp(-sharpness * spread)
    chance, better, worse = odds / (odds + 1), odds / (odds + step), odds / (odds + 1 / step)
    whole = (better - worse) / 2 + margin_weight(match) * spread
    heed, scale = (better - worse) / 2 / whole, 3 / rivals  # a decided game leaves only the margin
    threats = (
        0.0,
        heed * (first * scale - 1),
        heed * (second * scale - 1),
        heed * (third * scale - 1),
    )
    appetite = ((better + worse) / 2 - chance) / whole
    return Prospects(threats, chance - 1 / PLAYERS, appetite, whole)


@inline
def threat_of(view: PeskacView, prospects: Prospects, position: int) -> float:
    return prospects.threats[(position - view.position) % PLAYERS]
