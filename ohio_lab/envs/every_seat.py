"""PettingZoo: every seat is an agent."""

import numpy as np
from gymnasium import spaces
from pettingzoo import AECEnv
from pettingzoo.utils.wrappers import OrderEnforcingWrapper

from ohio_lab.core.presets import RulesSource, game_rules
from ohio_lab.envs.episodes import RENDER_MODES, Episodes, checked_render_mode


class TableEnv(AECEnv):
    """The agents are `player_0` onwards, by seat. Each is rewarded with its score for a round."""

    metadata = {"name": "ohio_lab_v0", "render_modes": RENDER_MODES, "is_parallelizable": False}  # noqa: RUF012

    def __init__(self, rules: RulesSource, cards: int | None, render_mode: str | None) -> None:
        super().__init__()
        self.rules, self.render_mode = game_rules(rules, cards), checked_render_mode(render_mode)
        self._games = Episodes(self.rules, None)
        self.encoding = self._games.encoding
        self.possible_agents = [f"player_{seat}" for seat in range(self.rules.players)]
        self.action_spaces = {
            a: spaces.Discrete(self.encoding.actions) for a in self.possible_agents
        }
        self.observation_spaces = {
            agent: spaces.Dict(
                observation=self._games.observation_space(),
                action_mask=spaces.Box(0, 1, (self.encoding.actions,), np.int8),
            )
            for agent in self.possible_agents
        }

    def observation_space(self, agent: str) -> spaces.Space:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> spaces.Space:
        return self.action_spaces[agent]

    def observe(self, agent: str) -> dict[str, np.ndarray]:
        """Return what an agent saw at its latest turn. Only the one to move has legal actions."""
        mask = self._games.batch.legal[0] * (agent == self.agent_selection)
        return {"observation": self._latest[agent].copy(), "action_mask": mask.astype(np.int8)}

    def reset(self, seed: int | None = None, options: object = None) -> None:
        self._games.reset(seed)
        self.agents = list(self.possible_agents)
        self._cumulative_rewards = dict.fromkeys(self.agents, 0.0)
        self._latest = dict.fromkeys(self.agents, self.encoding.blank(1)[0][0])
        self._totals = np.zeros(len(self.agents))
        self._note()

    def step(self, action: int | None) -> None:
        if self.terminations[self.agent_selection]:
            self._was_dead_step(action)
            return
        self._games.step_one(action)
        self._cumulative_rewards[self.agent_selection] = 0.0
        self._note()

    def _note(self) -> None:
        """Take in where the game now stands."""
        games, agents = self._games, self.agents
        totals, is_over = games.totals(slice(len(agents)))[0], bool(games.are_over[0])
        self.rewards = dict(zip(agents, (totals - self._totals).tolist(), strict=True))
        self.infos = {a: {"score": total} for a, total in zip(agents, totals.tolist(), strict=True)}
        self.terminations = dict.fromkeys(agents, is_over)
        self.truncations, self._totals = dict.fromkeys(agents, False), totals
        self.agent_selection: str = agents[0 if is_over else games.batch.turns["seat"][0]]
        if not is_over:
            self._latest[self.agent_selection] = games.batch.observations[0].copy()
        self._accumulate_rewards()

    def render(self) -> str | None:
        return self.render_mode and self._games.text()

    def close(self) -> None:
        self._games.close()


def aec(
    rules: RulesSource = "ohio", *, cards: int | None = None, render_mode: str | None = None
) -> AECEnv:
    """Return a PettingZoo environment. `cards` makes a game one round of that size."""
    return OrderEnforcingWrapper(TableEnv(rules, cards, render_mode))
