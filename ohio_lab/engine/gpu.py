"""Games on an NVIDIA GPU. This holds no rule: each thread runs the CPU's own loop for one game."""

from collections.abc import Callable
from functools import cached_property, lru_cache
from typing import Any, NamedTuple

import numpy as np

from ohio_lab.base.errors import BotError
from ohio_lab.bots.bot import compiled_policies
from ohio_lab.compiler.gpu import Parts, cuda, device_address, launch
from ohio_lab.compiler.jit import Kernel, Record, inline
from ohio_lab.compiler.memory import record_maker
from ohio_lab.core.deals import PLACEMENT
from ohio_lab.core.game import CardGame, game_of
from ohio_lab.core.rules import rounds_of
from ohio_lab.core.view import SEAT, SeatView, policy_for
from ohio_lab.engine import loop, tallies
from ohio_lab.engine.seating import Chunk, Seating
from ohio_lab.engine.tallies import SCRATCH, Counts, Scale, add_game, empty_tallies, sum_game


def _asking(functions: tuple[Kernel, ...]) -> Callable[..., int]:
    """A GPU cannot call through an address, so a policy is known by its place among `functions`."""
    *earlier, last = functions
    if not earlier:
        return inline(lambda seat, view: last(view, policy_for(seat, view)[1]))
    place, ask_earlier = len(earlier), _asking(tuple(earlier))

    @inline
    def ask_last(seat: Record, view: SeatView) -> int:
        function, settings = policy_for(seat, view)
        return int(last(view, settings) if function == place else ask_earlier(seat, view))

    return ask_last


@lru_cache(maxsize=64)
def _game_kernel(game: CardGame, functions: tuple[Kernel, ...]) -> Callable[..., None]:
    """Return the kernel that plays a game in each thread, for a line-up made of `functions`."""
    play_game = loop.game_player(_asking(functions))
    new_cursor = record_maker(loop.cursor_dtype(game.deal))

    def play_games(
        seats: np.ndarray, rounds: np.ndarray, seed: int, first_game: int, placed: np.ndarray,
        placed_games: int, results: np.ndarray, logs: np.ndarray, logged_games: int,
        tables: np.ndarray, failures: np.ndarray,
    ) -> None:  # fmt: skip
        index = cuda.grid(1)
        if index < len(results):
            failures[index] = True  # all that a bot's exception leaves behind
            ending = play_game(
                seats, rounds, seed, first_game, index, placed[:placed_games],
                results, logs[:logged_games], tables[:0], new_cursor(), (0,),
            )  # fmt: skip
            failures[index] = ending != loop.FINISHED

    return play_games


def _add_games(
    counts: Counts,
    scale: Scale,
    groups: np.ndarray,
    bots: np.ndarray,
    first: int,
    results: np.ndarray,
) -> None:
    index = cuda.grid(1)
    if index < len(results):
        scratch = cuda.local.array(SCRATCH, np.int64)
        add_game(results[index], counts, scale, groups, bots, first + index, scratch)


def _sum_games(results: np.ndarray, sums: np.ndarray) -> None:
    index = cuda.grid(1)
    if index < len(results):
        sum_game(results[index], sums[index])


class _Table(NamedTuple):
    kernel: Callable[..., None]
    parts: Parts
    seats: Any
    rounds: Any
    settings: dict[int, Any]  # owns the memory that `seats` point to


class GpuSeating(Seating):
    """Plays the same games as a `Seating`, which it asks to describe any fault.

    What it plays stays on the device, unless it is asked for.
    """

    @cached_property
    def _table(self) -> _Table:
        game = game_of(self.rules)
        pairs = [compiled_policies(bot, game) for bot in self.bots]
        policies = {id(policy): policy for pair in pairs for policy in pair}
        # In one order, so that a line-up compiles once however its seats are turned.
        distinct = {policy.function for policy in policies.values()}
        functions = tuple(sorted(distinct, key=lambda f: (f.__module__, f.__name__, id(f))))
        parts = None if any(policy.source_digest() for policy in policies.values()) else functions
        settings = {
            key: cuda.to_device(np.frombuffer(bytearray(policy.settings.tobytes()), np.uint8))
            for key, policy in policies.items()
        }
        seats = np.zeros(len(pairs), SEAT)
        notes_habits = any(policy.is_network for policy in policies.values())
        for number, pair in enumerate(pairs):
            codes = ((functions.index(p.function), device_address(settings[id(p)])) for p in pair)
            seats[number] = (*codes, number == self.salted_seat, notes_habits)
        rounds = cuda.to_device(np.array(rounds_of(self.rules)))
        return _Table(_game_kernel(game, functions), parts, cuda.to_device(seats), rounds, settings)

    def _played(self, games: range, stop: np.ndarray, logged: bool) -> tuple[Any, Any]:
        """Return the results and the logs, on the device."""
        (kernel, parts, seats, rounds, _), game = self._table, game_of(self.rules)
        deals, placed = (len(games), len(rounds)), self.source(games, len(rounds))
        results = cuda.device_array((*deals, len(self.bots)), game.results.dtype)
        # A device has no empty arrays, so one that is not wanted has a single item.
        logs = cuda.device_array(deals if logged else (1, 1), game.deal)
        placements = cuda.to_device(placed if len(placed) else np.zeros((1, 1), PLACEMENT))
        failures = cuda.device_array(len(games), np.uint8)
        launch(
            kernel, len(games), seats, rounds, self.seed, games.start, placements, len(placed),
            results, logs, len(games) if logged else 0, cuda.device_array(1, game.table), failures,
            parts=parts,
        )  # fmt: skip
        if (failed := np.flatnonzero(failures.copy_to_host())).size:
            number = games[failed[0]]
            self.play(range(number, number + 1), stop)
            raise BotError(
                f"A bot failed on the GPU in game {number}, seed {self.seed}, but not on the CPU."
            )
        return results, logs

    def tallied(
        self, games: range, stop: np.ndarray, has_rows: bool, logged: bool
    ) -> tuple[Chunk | None, Any]:
        """Return the games themselves if they are wanted, and their tallies."""
        results, logs = self._played(games, stop, logged)
        empty = empty_tallies(self.rules)
        counts = tuple(map(cuda.to_device, empty))
        scale, *keys = tallies.keys_of(self.rules, [bot.name for bot in self.bots])
        keys = [cuda.to_device(key) for key in keys]
        launch(_add_games, len(games), counts, scale, *keys, games.start, results)
        counted = empty._make(tally.copy_to_host() for tally in counts)
        if not (has_rows or logged):
            return None, counted
        return Chunk(games.start, results.copy_to_host(), logs.copy_to_host()), counted

    def game_sums(self, games: range, stop: np.ndarray) -> np.ndarray:
        results, _ = self._played(games, stop, False)
        sums = cuda.device_array(tallies.sums_shape(self.rules, len(games)), np.int64)
        launch(_sum_games, len(games), results, sums)
        return np.asarray(sums.copy_to_host())
