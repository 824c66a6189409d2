"""Bots that move in many games at once: arrays of observations and masks in, actions out."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np

from ohio_lab.base.errors import InputError, brief
from ohio_lab.bots.policy import CompiledPolicy, Policy
from ohio_lab.bots.user_bots import UsersFunction, defaults_of, name_of, python_policy
from ohio_lab.bots.user_source import Fingerprint
from ohio_lab.core.game import CardGame, game_of
from ohio_lab.core.observation import Encoding, encoding_of
from ohio_lab.core.presets import RulesSource, game_rules
from ohio_lab.core.view import SeatView


class IllegalAction(InputError):
    def __init__(self, message: str, row: int = 0) -> None:
        super().__init__(message)
        self.row = row


def encoding(rules: RulesSource = "ohio") -> Encoding:
    """Return the layout of the observations and actions of these rules' game."""
    return encoding_of(game_of(game_rules(rules, None)))


def moves_for(actions: object, legal: np.ndarray, layout: Encoding) -> np.ndarray:
    """Check an action for each row of a mask, and return the moves that they stand for."""
    chosen = np.asarray(actions)
    if chosen.shape != (len(legal),) or chosen.dtype.kind not in "iu":
        raise InputError(
            f"Actions must be whole numbers in an array of shape ({len(legal)},), as from "
            f"argmax(axis=1), not {chosen.dtype} of shape {chosen.shape}."
        )
    within = chosen.clip(0, layout.actions - 1)
    if not (is_legal := legal[np.arange(len(legal)), within] & (chosen == within)).all():
        row = int(is_legal.argmin())
        named = [f"{a} ({'bid ' * isinstance(m, int)}{m})" for a, m in enumerate(layout.moves)]
        given = named[chosen[row]] if chosen[row] == within[row] else brief(int(chosen[row]))
        allowed = ", ".join(named[action] for action in np.flatnonzero(legal[row]))
        raise IllegalAction(f"The action {given} is not legal. The legal ones are {allowed}.", row)
    return np.asarray(layout._numbers[chosen])


def _choose(
    function: Callable[..., object], layout: Encoding, observations: np.ndarray, legal: np.ndarray
) -> np.ndarray:
    return moves_for(function(observations, legal.copy()), legal, layout)  # it may write to its own


@dataclass(frozen=True)
class _BatchedBuilder:
    function: UsersFunction

    def __call__(self, game: CardGame, /, **parameters: object) -> CompiledPolicy:
        layout, function = encoding_of(game), self.function
        choose = partial(_choose, partial(function, **parameters), layout)

        def choose_one(view: SeatView) -> int:
            """Where games are not played side by side, as at a live table, a batch is of one."""
            return int(choose(*(numbers[None] for numbers in layout.observe(view)))[0])

        policy = python_policy(
            game, choose_one, lambda: Fingerprint(function, *parameters.values()).digest()
        )
        policy.choose_many = choose
        return policy


def batched_policy(function: UsersFunction) -> Policy:
    defaults = defaults_of(function, 2, "observations and legal masks")
    return Policy(f"{name_of(function)}, batched", _BatchedBuilder(function), defaults)
