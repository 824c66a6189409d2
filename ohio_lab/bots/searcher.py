"""Setting search up: whom it takes the rivals to be, and who plays on in its own seat."""

from collections.abc import Sequence
from functools import cache
from itertools import cycle

import numpy as np

from ohio_lab.base.errors import whole_number
from ohio_lab.base.text import choose
from ohio_lab.bots import search
from ohio_lab.bots.bot import Bot, compiled_policies, seats_for
from ohio_lab.bots.policy import CompiledPolicy
from ohio_lab.bots.winning import GOALS
from ohio_lab.compiler.jit import records
from ohio_lab.core.game import CardGame

SAMPLES, MAX_SAMPLES = 400, 100_000

Mix = Sequence[tuple[Bot, float]]  # the bots that a player may be, with their shares


def searching_policy(
    game: CardGame, own: Bot, rivals: Sequence[Mix], goal: str, samples: int
) -> CompiledPolicy:
    """Return a policy that searches. `rivals` start with the next player, and repeat."""
    settings = records(search.SETTINGS)
    settings.samples = whole_number("samples", samples, 1, MAX_SAMPLES)
    settings.goal = GOALS.index(choose("goal", goal, GOALS))
    models = [(settings[0].own, own)]
    for row, mix in zip(settings[0].rivals[1:], cycle(rivals), strict=False):
        row["prior"][: len(mix)] = [share for _, share in mix]
        models += zip(row, [bot for bot, _ in mix], strict=False)

    @cache
    def link() -> None:
        seats = seats_for([bot for _, bot in models], game).view(np.ndarray)
        for (model, bot), seat in zip(models, seats, strict=True):
            bidder, player = compiled_policies(bot, game)
            is_judge = bidder is player and player.is_network
            model["seat"], model["judge"] = seat, player.settings.ctypes.data if is_judge else 0

    policies = tuple(policy for _, bot in models for policy in compiled_policies(bot, game))
    return CompiledPolicy(search.master_move, settings, rollout_policies=policies, link=link)
