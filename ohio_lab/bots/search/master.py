"""`master` at Ohio: `expert`, overruled when playing out likely worlds shows a better move."""

import numpy as np

from ohio_lab.bots.learned.expert import network_kernel
from ohio_lab.bots.learned.settings import settings_at
from ohio_lab.bots.search import one_card
from ohio_lab.bots.search.ohio_worlds import new_search
from ohio_lab.bots.search.race import race_options
from ohio_lab.bots.search.trials import count_outcomes
from ohio_lab.games.ohio.view import View, view_of

SAMPLES = 400
FULL_DEAL = 52  # a position with fewer cards left is cheaper, and gets more worlds
MOST_EXTRA_WORLDS = 2.0


@network_kernel
def move(view: View, address: int) -> int:
    if view.cards == 1 and view.bidding:
        return one_card.best_bid(view)
    settings = settings_at(address)
    extra = min(FULL_DEAL / (view.players * view.tricks_left), MOST_EXTRA_WORLDS)
    return race_options(view, settings.brain, new_search(), settings.samples * extra)


@network_kernel
def sample_outcomes(
    settings: np.ndarray, rounds: np.ndarray, deals: np.ndarray, worlds: int, counts: np.ndarray
) -> None:
    count_outcomes(view_of(rounds[0], deals[0]), settings[0].brain, new_search(), worlds, counts)
