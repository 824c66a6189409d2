"""Setting search up: whom it takes the rivals to be, and who plays on in its own seat."""

from collections.abc import Sequence
from functools import cache
from itertools import cycle, islice

import numpy as np

from ohio_lab.base.errors import whole_number
from ohio_lab.base.text import choose
from ohio_lab.bots.bot import Bot, compiled_policies, seats_for
from ohio_lab.bots.evidence import MODEL
from ohio_lab.bots.master import master_move
from ohio_lab.bots.policy import CompiledPolicy
from ohio_lab.bots.sampler import MAX_MODELS, SETTINGS, play_world, search_dtype
from ohio_lab.bots.winning import GOALS
from ohio_lab.compiler.calls import address_of
from ohio_lab.compiler.jit import records
from ohio_lab.core.game import CardGame
from ohio_lab.core.match import MAX_PLAYERS

SAMPLES, MAX_SAMPLES = 250, 100_000
# The chance that a rival ignores their model: where they are known to follow it, and where not.
KNOWN_TREMBLE, USUAL_TREMBLE = 0.002, 0.05
# The chain's burn-in and thinning. Few hands fit a known rival, so there it is slow to mix; and
# advice's chances must be true, where a race need only rank the moves.
KNOWN_PACE, USUAL_PACE, RACING_PACE = (30.0, 0.6), (10.0, 0.3), (2.5, 0.13)
BURN_IN_A_SAMPLE, SHORT_BURN_IN = 0.025, 6.0  # at most, so that a small sample is quick

Mix = Sequence[tuple[Bot, float]]  # the bots that a player may be, with their shares


def _errs(policy: CompiledPolicy) -> bool:
    return policy.is_network and bool(policy.settings["card_noise"])


def _is_known(game: CardGame, mix: Mix) -> bool:
    """Say whether asking a rival again repeats their move.

    Plain Python may have its own dice, and a network is asked in more haste than it played in.
    """
    policies = compiled_policies(mix[0][0], game)
    return len(mix) == 1 and not any(each.is_network or each.is_plain_python for each in policies)


def _models(game: CardGame, mix: Mix) -> np.ndarray:
    """Compile the bots that a player may be, and return a `MODEL` for each."""
    models = np.zeros(MAX_MODELS, MODEL)
    models["tremble"] = KNOWN_TREMBLE if _is_known(game, mix) else USUAL_TREMBLE
    for model, (bot, prior) in zip(models, mix, strict=False):
        policies = compiled_policies(bot, game)
        model["seat"], model["prior"] = seats_for([bot], game).view(np.ndarray)[0], prior
        model["is_network"] = all(each.is_network for each in policies)
        model["networks"] = [each.settings.ctypes.data * _errs(each) for each in policies]
    return models


def searching_policy(
    game: CardGame,
    own: Bot,
    rivals: Sequence[Mix],
    goal: str,
    samples: int,
    usual: Bot | None = None,
) -> CompiledPolicy:
    """Return a policy that searches. `rivals` start with the next player, and repeat.

    For `master`, `usual` is the bot whose move stands unless another wins the race.
    """
    settings = records(SETTINGS)
    settings.samples = whole_number("samples", samples, 1, MAX_SAMPLES)
    settings.goal = GOALS.index(choose("goal", goal, GOALS))
    pace = KNOWN_PACE if any(_is_known(game, mix) for mix in rivals) else USUAL_PACE
    burn_in, settings.thinning = RACING_PACE if usual else pace
    settings.burn_in = min(burn_in, max(BURN_IN_A_SAMPLE * samples, SHORT_BURN_IN))

    @cache
    def link() -> None:
        fields = settings.view(np.ndarray)[0]
        others = cycle([_models(game, mix) for mix in rivals])
        fields["models"] = [_models(game, [(own, 1.0)]), *islice(others, MAX_PLAYERS - 1)]
        fields["usual"] = seats_for([usual or own], game).view(np.ndarray)[0]
        arguments = game.view, SETTINGS, search_dtype(game.view), int, int
        fields["play_world"] = address_of(play_world, arguments)

    bots = [own, usual or own, *(bot for mix in rivals for bot, _ in mix)]
    policies = tuple(policy for bot in bots for policy in compiled_policies(bot, game))
    return CompiledPolicy(master_move, settings, rollout_policies=policies, link=link)
