"""Ratings from games in which one bot sits among copies of another.

Each bot has a strength, and wins with its share of the table's total strength (Luce's model, which
is Elo's for two players). The fit is a logistic regression.
"""

import numpy as np
from scipy.special import expit

from ohio_lab.stats.intervals import Estimate, game_mean

AVERAGE, POINTS_A_TENFOLD = 1500, 400
NEWTON_STEPS = 50


def ratings(wins: np.ndarray, pairs: list[tuple[int, int]], players: int, rated: int) -> Estimate:
    """Rate the bots numbered below `rated`, from shares of the win by game and pair.

    A pair is the number of a bot, and then that of the bot in the other seats.
    """
    # One made-up even game keeps the rating finite for a bot that wins always, or never.
    wins = np.vstack([wins, np.full(len(pairs), 1 / players)])
    bots = np.eye(np.max(pairs) + 1)
    design, logs = np.array([bots[one] - bots[other] for one, other in pairs]), np.zeros(len(bots))
    for _ in range(NEWTON_STEPS):
        chances = expit(design @ logs - np.log(players - 1))
        steps = design @ np.linalg.pinv((design.T * chances * (1 - chances)) @ design, 1e-10)
        logs += ((wins.mean(axis=0) - chances) @ steps).clip(-1, 1)
    # What each game alone says, to first order. These average to the fit, and give its interval.
    by_game = (logs + (wins - wins.mean(axis=0)) @ steps)[:, :rated]
    centred = by_game - by_game.mean(axis=1, keepdims=True)
    return game_mean(AVERAGE + centred * POINTS_A_TENFOLD / np.log(10))
