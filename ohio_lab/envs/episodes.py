"""Games side by side, as every environment plays them. An episode is one game."""

from collections.abc import Collection, Iterable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import numpy as np
from gymnasium import spaces

from ohio_lab.base.errors import InputError, brief, seed_or_fresh
from ohio_lab.base.text import choose
from ohio_lab.bots.batched import IllegalAction, moves_for
from ohio_lab.bots.naming import BotSource, find_bot, find_bots
from ohio_lab.bots.user_view import user_view
from ohio_lab.core.game import game_of
from ohio_lab.core.match import POINT
from ohio_lab.core.observation import encoding_of
from ohio_lab.core.rules import GameRules, rounds_of
from ohio_lab.core.steps import view_of
from ohio_lab.engine.batch import OVER, GameBatch
from ohio_lab.engine.seating import Seating

Opponents = BotSource | Iterable[BotSource]
FEWEST_GAMES_A_THREAD = 256  # or else handing them over costs more than playing them
LARGEST = 1e7  # of any number in an observation
RENDER_MODES = ["ansi"]
_NEVER = np.zeros(1, np.int64)


def checked_render_mode(mode: str | None) -> str | None:
    return mode and choose("render_mode", mode, RENDER_MODES)


class Episodes:
    """Game `i` of a seed is played in row `i`, and then games `i + size`, `i + 2 * size`..."""

    def __init__(
        self, rules: GameRules, opponents: Opponents | None, size: int = 1, threads: int = 1
    ) -> None:
        """The caller moves for seat 0, or without `opponents` for every seat."""
        others = find_bots("random" if opponents is None else opponents)
        if len(others) not in (1, rules.players - 1):
            raise InputError(
                f"These rules seat {rules.players} players, but {len(others)} opponents were "
                f"named. Name {rules.players - 1}, or one to fill every other seat."
            )
        bots = (find_bot("random"), *others * ((rules.players - 1) // len(others)))
        self.encoding, self.size, self._seating = (
            encoding_of(game_of(rules)),
            size,
            Seating(rules, bots, 0),
        )
        self._open: Collection[int] = range(rules.players) if opponents is None else (0,)
        self._parts = (
            1 if self._seating.has_plain_python else min(threads, -(-size // FEWEST_GAMES_A_THREAD))
        )
        self._pool = ThreadPoolExecutor(self._parts) if self._parts > 1 else None
        self._batch: GameBatch | None = None

    @property
    def batch(self) -> GameBatch:
        if self._batch is None:
            raise InputError("Call reset first.")
        return self._batch

    @property
    def are_over(self) -> np.ndarray:
        return np.asarray(self.batch.turns["stage"] == OVER)

    def totals(self, seats: int | slice) -> np.ndarray:
        """Return the points of the finished rounds, by row."""
        return np.asarray(self.batch.turns["totals"][:, seats] / POINT)

    def observation_space(self) -> spaces.Box:
        return spaces.Box(-LARGEST, LARGEST, (self.encoding.features,), np.float32)

    def reset(self, seed: int | None) -> None:
        """Begin a seed's first games. With no seed, go on to the next games of the last one."""
        if seed is None and self._batch:
            self._batch.restart(np.ones(self.size, bool))
        else:
            seating = replace(self._seating, seed=seed_or_fresh(seed))
            self._batch = seating.batch(range(self.size), open_seats=self._open)
        self.run(np.ones(self.size, bool))

    def give(self, actions: object, rows: np.ndarray | slice = slice(None)) -> None:
        """Take the actions of some rows, or refuse them all and change nothing."""
        given, batch = np.asarray(actions), self.batch
        try:
            wanted = given[rows] if given.shape == (self.size,) else given
            batch.give(rows, moves_for(wanted, batch.legal[rows], self.encoding))
        except IllegalAction as error:
            where = f"In environment {np.arange(self.size)[rows][error.row]}: " * (self.size > 1)
            raise InputError(f"{where}{error}") from None

    def run(self, fresh: np.ndarray | None = None) -> None:
        """Play on to the next decisions. The rows that are `fresh` have just begun."""
        batch = self.batch
        try:
            batch.run(_NEVER, self._pool, self._parts)
            # In Sevens a seat may, very rarely, have no decision to make in a whole game.
            while fresh is not None and (empty := fresh & self.are_over).any():
                batch.restart(empty)
                batch.run(_NEVER, self._pool, self._parts)
        except BaseException:
            self._batch = None
            raise

    def step_one(self, action: object) -> None:
        """Make the move of the only game."""
        if self.are_over[0]:
            raise InputError("The game is over. Call reset.")
        chosen = np.reshape(np.asarray(action), -1)
        if chosen.size != 1 or chosen.dtype.kind not in "iu":
            raise InputError(
                f"An action is one whole number, not {brief(action)}. "
                "ol.encoding(rules).moves lists the card or bid of each."
            )
        self.give(chosen)
        self.run()

    def text(self) -> str:
        """Describe what the player to move sees in the first game."""
        rules, deal = self._seating.rules, self.batch.cursors[0].deal
        if self.are_over[0]:
            return f"The game is over. Scores: {self.totals(slice(rules.players))[0].tolist()}"
        view = user_view(view_of(rounds_of(rules)[deal.table.match.index], deal))
        return f"Round {view.round}. Hand: {view.hand}. Trick: {view.trick}. Legal: {view.legal}."

    def close(self) -> None:
        if self._pool:
            self._pool.shutdown()
            self._pool = None
