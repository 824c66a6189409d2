"""`master` at Peskac: `expert`, overruled when playing out likely worlds shows a better move."""

import numpy as np

from ohio_lab.bots.learned.settings import peskac_settings_at
from ohio_lab.bots.peskac.expert import network_kernel
from ohio_lab.bots.peskac.worlds import new_search
from ohio_lab.bots.search.race import race_options
from ohio_lab.bots.search.trials import count_outcomes
from ohio_lab.games.peskac.view import PeskacView, view_of


@network_kernel
def move(view: PeskacView, address: int) -> int:
    settings = peskac_settings_at(address)
    return race_options(view, settings.brain, new_search(), settings.samples)


@network_kernel
def sample_outcomes(
    settings: np.ndarray, rounds: np.ndarray, deals: np.ndarray, worlds: int, counts: np.ndarray
) -> None:
    count_outcomes(view_of(rounds[0], deals[0]), settings[0].brain, new_search(), worlds, counts)
