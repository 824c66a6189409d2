"""How long a series of games must be for the better player to come out on top."""

import numpy as np

from ohio_lab.stats.intervals import Estimate, game_mean

CHANCE, LONGEST, SERIES = 0.9, 500, 20_000


def games_to_lead(leads: np.ndarray) -> Estimate:
    """Return the fewest games after which a player has the highest total nine times in ten.

    `leads` are the player's points less each rival's, by game. Series are drawn from those games,
    and the interval moves every lead to each end of the mean's own. Past `LONGEST` it is infinite.
    """
    mean = game_mean(leads.mean(axis=1))
    shifts = np.array([0, mean.high - mean.value, mean.low - mean.value])
    lengths = np.where(np.isnan(shifts), np.nan, np.inf)
    random, totals = np.random.default_rng(0), np.zeros((leads.shape[1], SERIES))
    by_rival = np.ascontiguousarray(leads.T)
    for games in range(1, LONGEST + 1):
        totals += by_rival.take(random.integers(len(leads), size=SERIES), axis=1)
        is_shown = (totals.min(axis=0) > -games * shifts[:, None]).mean(axis=1) >= CHANCE
        lengths[is_shown & np.isinf(lengths)] = games
        if not np.isinf(lengths).any():
            break
    return Estimate(*lengths)
