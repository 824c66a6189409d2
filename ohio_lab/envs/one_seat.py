"""Gymnasium: one seat against bots, in one game or in thousands at once."""

from typing import ClassVar

import numpy as np
from gymnasium import Env, spaces
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space

from ohio_lab.base.errors import InputError, whole_number
from ohio_lab.core.presets import RulesSource, game_rules
from ohio_lab.engine.workers import checked_threads
from ohio_lab.envs.episodes import RENDER_MODES, Episodes, Opponents, checked_render_mode

MAX_ENVS = 2**20
Info = dict[str, object]
Options = dict[str, object] | None


class _Sampled(np.int64):
    """An action that stands for "any legal one".

    Gymnasium's checker draws one, resets, and only then plays it. It is drawn again if need be.
    """


class LegalActions(spaces.Discrete):
    """`sample()` draws from the actions that are legal now."""

    legal: np.ndarray | None = None

    def sample(
        self, mask: np.ndarray | None = None, probability: np.ndarray | None = None
    ) -> np.int64:
        if mask is None and probability is None and self.legal is not None:
            return _Sampled(super().sample(self.legal.astype(np.int8)))
        return super().sample(mask if mask is None else np.asarray(mask, np.int8), probability)


class LegalActionsOfEach(spaces.MultiDiscrete):
    """`sample()` draws from the actions that are legal now in each game."""

    legal: np.ndarray | None = None

    def sample(self, mask: object = None, probability: object = None) -> np.ndarray:
        if probability is not None or (mask is None and self.legal is None):
            return super().sample(mask, probability)  # type: ignore[arg-type]
        counts = np.asarray(self.legal if mask is None else mask).cumsum(axis=1, dtype=np.int8)
        return np.asarray((counts > self.np_random.integers(counts[:, -1:].clip(1))).argmax(axis=1))


class SeatEnv(Env):
    """Seat 0 of a game. `opponents` is one bot, or one for each other seat from its left.

    A step's reward is what the seat scored in any round that has just ended.
    """

    metadata = {"render_modes": RENDER_MODES, "render_fps": 1}  # noqa: RUF012
    action_space: LegalActions

    def __init__(
        self,
        rules: RulesSource = "ohio",
        opponents: Opponents = "expert",
        cards: int | None = None,
        render_mode: str | None = None,
    ) -> None:
        self.rules, self.render_mode = game_rules(rules, cards), checked_render_mode(render_mode)
        self._games = Episodes(self.rules, opponents)
        self.encoding = self._games.encoding
        self.observation_space = self._games.observation_space()
        self.action_space = LegalActions(self.encoding.actions)

    def action_masks(self) -> np.ndarray:
        """Return which actions are legal, as sb3-contrib's MaskablePPO asks."""
        return np.array(self._games.batch.legal[0])

    def _seen(self) -> tuple[np.ndarray, Info]:
        games, self.action_space.legal = self._games, self.action_masks()
        info: Info = {"action_mask": self.action_masks(), "score": float(games.totals(0)[0])}
        return games.batch.observations[0].copy(), info

    def reset(self, *, seed: int | None = None, options: Options = None) -> tuple[np.ndarray, Info]:
        super().reset(seed=seed)
        self._games.reset(seed)
        return self._seen()

    def step(self, action: int) -> tuple[np.ndarray, float, bool, bool, Info]:
        games, legal = self._games, np.flatnonzero(self._games.batch.legal[0])
        if isinstance(action, _Sampled) and len(legal) and action not in legal:
            action = legal[action % len(legal)]
        before = games.totals(0)[0]
        games.step_one(action)
        observation, info = self._seen()
        return observation, float(games.totals(0)[0] - before), bool(games.are_over[0]), False, info

    def render(self) -> str | None:
        return self.render_mode and self._games.text()


class SeatVectorEnv(VectorEnv):
    """`num_envs` of `SeatEnv`, stepped in compiled code on all cores or on `threads`."""

    action_space: LegalActionsOfEach
    _AUTORESETS: ClassVar = (AutoresetMode.NEXT_STEP, AutoresetMode.SAME_STEP)

    def __init__(
        self,
        num_envs: int = 1,
        rules: RulesSource = "ohio",
        opponents: Opponents = "expert",
        cards: int | None = None,
        threads: int | None = None,
        autoreset_mode: AutoresetMode | str = AutoresetMode.NEXT_STEP,
    ) -> None:
        modes = [mode for mode in self._AUTORESETS if autoreset_mode in (mode, mode.value)]
        if not modes:
            raise InputError('autoreset_mode must be "NextStep" or "SameStep".')
        self.metadata = {"autoreset_mode": modes[0], "render_modes": []}
        self.num_envs = whole_number("num_envs", num_envs, 1, MAX_ENVS)
        self.rules = game_rules(rules, cards)
        self._games = Episodes(self.rules, opponents, self.num_envs, checked_threads(threads))
        self.encoding = self._games.encoding
        self.single_observation_space = self._games.observation_space()
        self.single_action_space = spaces.Discrete(self.encoding.actions)
        self.observation_space = batch_space(self.single_observation_space, self.num_envs)
        self.action_space = LegalActionsOfEach(np.full(self.num_envs, self.encoding.actions))

    def action_masks(self) -> np.ndarray:
        """Return which actions are legal. Any will do where a game has ended: it is ignored."""
        masks = self._games.batch.legal.copy()
        masks[self._games.are_over] = True
        return masks

    def _seen(self) -> tuple[np.ndarray, Info]:
        masks = self.action_space.legal = self.action_masks()
        info: Info = {"action_mask": masks, "score": self._games.totals(0)}
        info |= {f"_{key}": np.ones(self.num_envs, bool) for key in info}
        return self._games.batch.observations.copy(), info

    def reset(self, *, seed: int | None = None, options: Options = None) -> tuple[np.ndarray, Info]:
        if options and "reset_mask" in options:
            raise InputError("The games are reset all together, or each as it ends.")
        self._games.reset(seed)
        super().reset(seed=seed)
        return self._seen()

    def step(
        self, actions: np.ndarray
    ) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray, Info]:
        games, ended = self._games, self._games.are_over
        before = np.where(ended, 0, games.totals(0))
        games.give(actions, ~ended if ended.any() else slice(None))
        games.batch.restart(ended)
        games.run(ended)
        scores, terminated, final = games.totals(0), games.are_over, {}
        if self.metadata["autoreset_mode"] == AutoresetMode.SAME_STEP and terminated.any():
            lasts = np.full(self.num_envs, None)
            for row in np.flatnonzero(terminated):
                lasts[row] = games.batch.observations[row].copy()
            final = {"final_obs": lasts, "final_info": {"score": scores, "_score": terminated}}
            final |= {f"_{key}": terminated.copy() for key in final}
            games.batch.restart(terminated)
            games.run(terminated)
        observations, info = self._seen()
        return observations, scores - before, terminated, np.zeros_like(terminated), info | final

    def close_extras(self, **_: object) -> None:
        self._games.close()
