"""What an observation of Minuses or Sevens holds, beyond that of any game."""

import numpy as np

from ohio_lab.cards.sets import DECK_SIZE
from ohio_lab.compiler.jit import Record
from ohio_lab.core import observation
from ohio_lab.core.observation import POINTS_UNIT, put_cards, seats_on
from ohio_lab.games.peskac.rules.dtypes import PLAYERS
from ohio_lab.games.peskac.rules.view import PeskacView


class PeskacEncoding(observation.Encoding):
    def _dtype(self) -> np.dtype:
        return observation.observation_dtype(
            PLAYERS, sevens=1, receiver=1, held=PLAYERS, points=PLAYERS,
            fitting=DECK_SIZE, given=DECK_SIZE, lacked=PLAYERS * DECK_SIZE,
        )  # fmt: skip


@observation.observe_own.register(PeskacView)
def _observe(view: PeskacView, seen: Record) -> None:
    seen.sevens[0], seen.receiver[0] = view.sevens, seats_on(view, view.table_.stuck)
    put_cards(seen.fitting, 0, view.fitting if view.sevens else 0)
    put_cards(seen.given, 0, view.given)
    for step in range(PLAYERS):
        position = view.position + step
        seen.held[step] = view.cards_of(position)
        seen.points[step] = view.points_of(position) / POINTS_UNIT
        put_cards(seen.lacked, DECK_SIZE * step, view.lacked_by(position))
