"""Ohio's bots, as shared code knows them."""

from types import MappingProxyType

from ohio_lab.bots.part import GameBots
from ohio_lab.games.ohio.bots import (
    belief,  # noqa: F401  (it registers the steps of search)
    counter,
    expert,
    novice,
)


class OhioBots(GameBots):
    kernels = MappingProxyType(
        {
            "novice": novice.move,
            "counter": counter.move,
            "casual": expert.casual_move,
            "expert": expert.move,
        }
    )
    networks = expert.SHAPES
