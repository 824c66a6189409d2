"""Looking back on a finished round: what an average deal pays, and what open cards show."""

from collections.abc import Sequence

import numpy as np

from ohio_lab.analysis.chances import SEED, simulated_scores
from ohio_lab.bots.bot import Bot
from ohio_lab.bots.built_in import rival_models, rollout_bot
from ohio_lab.core.game import Part, game_of
from ohio_lab.core.match import POINT, first_seat
from ohio_lab.core.round import Round
from ohio_lab.core.rules import GameRules
from ohio_lab.engine.seating import Seating

PAR_DEALS = 500  # in each position


class Hindsight(Part):
    """What a game can say of a finished round, now that every card has been seen."""

    home = "analysis.hindsight"

    def remark(self, round: Round, seat: int) -> str:
        return ""


def par_scores(rules: GameRules, rivals: Sequence[Bot | None], goal: str) -> list[float]:
    """Return by position what `expert` averages in a lone round, among `rivals` from its left.

    Unnamed rivals are the usual mix: each of its bots has their seats in its share of the deals.
    """
    game, players = game_of(rules), rules.players
    own, mixes = rollout_bot(game, None, goal), [rival_models(game, bot, None) for bot in rivals]
    par = np.zeros(players)
    widest = max(mixes, key=len)
    for number, (_, share) in enumerate(widest):
        others = (mix[number % len(mix)][0] for mix in mixes)
        seating = Seating(rules, (own, *others), SEED + number)
        games = players * max(round(PAR_DEALS * share), 1)
        scores = simulated_scores(seating, games)[:, 0, 0].reshape(-1, players).mean(axis=0)
        for game_number, score in enumerate(scores):
            par[-first_seat(game_number, 0, players) % players] += share * score / POINT
    return list(map(float, par))
