"""Bots in their seats on a GPU. What they play stays there, unless it is asked for."""

from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numba import cuda

from ohio_lab.bots.bot import machines_of
from ohio_lab.core.errors import BotError
from ohio_lab.engine import loop, tallying
from ohio_lab.engine.adapters import adapter_for, empty_tallies
from ohio_lab.engine.gpu import kernels
from ohio_lab.engine.gpu.launch import address_of, launch
from ohio_lab.engine.seating import Chunk, Seating
from ohio_lab.games.family import family_of
from ohio_lab.games.rulebook import rounds_of


class _Table(NamedTuple):
    kernel: Any
    seats: Any
    rounds: Any
    settings: dict[int, Any]  # owns the memory that `seats` point to


class GpuSeating(Seating):
    """Plays the same games as a `Seating`, which it asks to describe any fault."""

    @cached_property
    def _table(self) -> _Table:
        family = family_of(self.rules)
        pairs = [machines_of(bot, family) for bot in self.bots]
        machines = {id(machine): machine for pair in pairs for machine in pair}
        # In one order, so that a line-up compiles once however its seats are turned.
        functions = tuple(sorted({machine.function for machine in machines.values()}, key=id))
        settings = {
            key: cuda.to_device(np.frombuffer(bytearray(machine.settings.tobytes()), np.uint8))
            for key, machine in machines.items()
        }
        seats = np.zeros(len(pairs), loop.SEAT)
        for number, pair in enumerate(pairs):
            codes = ((functions.index(m.function), address_of(settings[id(m)])) for m in pair)
            seats[number] = (*codes, number == self.salted_seat)
        rounds = cuda.to_device(np.array(rounds_of(self.rules)))
        kernel = kernels.deal_kernel(family, functions)
        return _Table(kernel, cuda.to_device(seats), rounds, settings)

    def _played(self, games: range, stop: np.ndarray, logged: bool) -> tuple[Any, Any]:
        """Return the results and the logs, on the device."""
        (kernel, seats, rounds, _), adapter = self._table, adapter_for(self.rules)
        deals = (len(games), len(rounds))
        results = cuda.device_array((*deals, len(self.bots)), adapter.result)
        logs = cuda.device_array(deals if logged else (1, 1), adapter.log)
        endings = cuda.device_array(deals, np.uint8)
        launch(
            kernel, len(games) * len(rounds),
            seats, rounds, self.seed, games.start, results, logs, len(games) * logged, endings,
        )  # fmt: skip
        if (ended := endings.copy_to_host()).max() != loop.FINISHED:
            game = games[np.argwhere(ended != loop.FINISHED)[0, 0]]
            self.play(range(game, game + 1), stop)
            raise BotError(
                f"A bot failed on the GPU in game {game}, seed {self.seed}, but not on the CPU."
            )
        return results, logs

    def tallied(
        self, games: range, stop: np.ndarray, has_rows: bool, logged: bool
    ) -> tuple[Chunk | None, Any]:
        """Return the games themselves if they are wanted, and their tallies."""
        results, logs = self._played(games, stop, logged)
        empty = empty_tallies(self.rules)
        tallies = empty._make(map(cuda.to_device, empty))
        scale, *keys = tallying.keys_of(self.rules, [bot.name for bot in self.bots])
        keys = [cuda.to_device(key) for key in keys]
        launch(kernels.add_games, len(games), tallies, scale, *keys, games.start, results)
        counted = empty._make(tally.copy_to_host() for tally in tallies)
        if not (has_rows or logged):
            return None, counted
        return Chunk(games.start, results.copy_to_host(), logs.copy_to_host()), counted

    def game_sums(self, games: range, stop: np.ndarray) -> np.ndarray:
        results, _ = self._played(games, stop, False)
        sums = cuda.device_array(tallying.sums_shape(self.rules, len(games)), np.int64)
        launch(kernels.sum_games, len(games), results, sums)
        return np.asarray(sums.copy_to_host())
