"""Playing games in chunks: on threads, on a Dask cluster or on a GPU."""

import os
import sys
import threading
import time
from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import partial
from typing import TYPE_CHECKING, Any, TypeAlias, TypeVar

import numpy as np

from ohio_lab.base.errors import InputError, whole_number
from ohio_lab.base.progress import (
    in_background,
    progress_bar,
    result_of,
    wait_for_compiler,
)
from ohio_lab.base.text import choose
from ohio_lab.bots.bot import compiled_policies
from ohio_lab.bots.user_errors import compiler_complaint
from ohio_lab.compiler.jit import CompileError, check_for_gpu
from ohio_lab.core.game import game_of
from ohio_lab.core.match import MAX_GAMES
from ohio_lab.engine.cluster import Cluster, ClusterLost, connected
from ohio_lab.engine.interrupts import (
    check_not_stopped,
    fail_with_result,
    stop_with_result,
    uninterrupted,
)
from ohio_lab.engine.seating import Chunk, ProgramStopped, Seating

if TYPE_CHECKING:
    from distributed import Client

    from ohio_lab.engine.gpu import GpuSeating

Scheduler: TypeAlias = "str | Client | None"

MAX_THREADS = 1024
CHUNK_SECONDS = 0.05
CLUSTER_CHUNK_SECONDS, GPU_CHUNK_SECONDS = 0.5, 0.25  # where each costs about 10 ms to move
OVERHEADS_A_CHUNK = 10  # or else work with a high fixed cost would be cut into single games

Played = TypeVar("Played")
Work = Callable[[range, np.ndarray], Played]  # from game numbers and a flag that says to stop


@dataclass(frozen=True)
class Gpu:
    """A GPU's limits: a chunk has enough games to fill it, and few enough to fit its memory."""

    rounds: int = 1
    fewest_games: int = 2**16
    most_deals: int = 2**23

    @property
    def games_in_a_chunk(self) -> tuple[int, int]:
        most = self.most_deals // self.rounds
        return min(self.fewest_games, most), most


@dataclass(frozen=True)
class OneThread:
    """For bots in Python, which gain nothing from more, and may remember the games before."""

    games_in_a_chunk: tuple[int, int]


Workers = int | OneThread | Cluster | Gpu  # a number is of threads


def checked_games(games: object) -> int:
    return whole_number("games", games, 1, MAX_GAMES)


def checked_threads(threads: int | None) -> int:
    """Return the number of threads asked for, or else of the cores that this process may use."""
    if threads is not None:
        return whole_number("threads", threads, 1, MAX_THREADS)
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


@contextmanager
def workers_for(threads: int | None, scheduler: Scheduler, device: str) -> Iterator[Workers]:
    """Give the threads, cluster or GPU that a user's options ask for."""
    if choose("device", device, ("cpu", "cuda")) == "cuda":
        if threads is not None or scheduler is not None:
            raise InputError("The device cuda goes with neither threads nor a scheduler.")
        check_for_gpu()
        yield Gpu()
    elif scheduler is None:
        yield checked_threads(threads)
    elif threads is not None:
        raise InputError("A cluster's workers set their own threads, so leave threads out.")
    else:
        with connected(scheduler) as cluster:
            yield cluster


def fitted(workers: Workers | None, *seatings: Seating) -> Workers:
    """Adjust `workers` to the games that they will play."""
    if isinstance(workers, Gpu):
        return replace(workers, rounds=max(len(seating.rules.hand_sizes) for seating in seatings))
    if isinstance(workers, Cluster | OneThread):
        return workers
    threads = checked_threads(workers)
    limits = [seating.games_in_a_chunk for seating in seatings if seating.has_plain_python]
    if not limits:
        return threads
    fewest, most = map(min, zip(*limits, strict=True))
    return OneThread((fewest, most))


def on_gpu(seating: Seating) -> "GpuSeating":
    """Move a seating to the GPU and compile it, so that any refusal comes before the work."""
    from ohio_lab.engine.gpu import GpuSeating

    for bot in seating.bots:
        for policy in compiled_policies(bot, game_of(seating.rules)):
            if policy.is_plain_python or policy.rollout_policies:
                cause = "searches" if policy.rollout_policies else "is plain Python"
                raise InputError(f"The bot {bot.name} {cause}, so it cannot run on a GPU.")
    moved = GpuSeating(
        seating.rules, seating.bots, seating.seed, seating.salted_seat, seating.source
    )
    try:
        trial = in_background(partial(moved.game_sums, range(1), np.zeros(1, np.int64)))
        wait_for_compiler(trial, "Compiling this line-up for the GPU.")
    except CompileError as error:
        names = ", ".join(dict.fromkeys(bot.name for bot in seating.bots))
        raise InputError(
            f"A bot among {names} does not compile for a GPU{compiler_complaint(error)}."
        ) from None
    return moved


def _timed(work: Work[Played], stop: np.ndarray, games: range) -> tuple[Played, float]:
    start = time.perf_counter()
    return work(games, stop), (time.perf_counter() - start) / max(len(games), 1)


@contextmanager
def in_chunks(work: Work[Played], games: range, workers: Workers) -> Iterator[Iterator[Played]]:
    """Compile `work`, and give its outcomes in order of game. Leaving the block stops the rest."""
    stop = np.zeros(1, np.int64)
    running: deque[Any] = deque()
    job, fewest, most = partial(_timed, work, stop), 1, MAX_GAMES
    threads = threading.Semaphore(workers if isinstance(workers, int) else 1)

    def on_a_thread(chunk: range) -> Future[tuple[Played, float]]:
        return in_background(partial(job, chunk), threads)

    submit: Callable[[range], Any] = on_a_thread
    result: Callable[[Any], tuple[Played, float]] = result_of
    if isinstance(workers, Cluster):
        submit, result = workers.submitter(job), workers.result
        ahead, seconds = 2 * workers.threads, CLUSTER_CHUNK_SECONDS
        result(submit(games[:0]))
    elif isinstance(workers, Gpu):
        ahead, seconds, (fewest, most) = 2, GPU_CHUNK_SECONDS, workers.games_in_a_chunk
    else:
        wait_for_compiler(submit(games[:0]))
        # With one thread the caller takes turns with it, so that only one core is ever busy.
        ahead = 3 * workers if isinstance(workers, int) and workers > 1 else 1
        if isinstance(workers, OneThread):
            fewest, most = workers.games_in_a_chunk
        seconds = max(CHUNK_SECONDS, OVERHEADS_A_CHUNK * result(submit(games[:0]))[1])

    def outcomes() -> Iterator[Played]:
        remaining, size = games, 1
        while remaining or running:
            while remaining and len(running) < ahead:
                size = max(fewest, min(size, most, max(len(remaining) // ahead, size // 8)))
                running.append(submit(remaining[:size]))
                remaining = remaining[size:]
            outcome, seconds_a_game = result(running.popleft())
            size = min(4 * size, int(seconds / seconds_a_game))
            yield outcome

    try:
        yield outcomes()
    finally:
        stop[0] = 1
        for future in running:
            future.cancel()


def _with_end(work: Work[Played], games: range, stop: np.ndarray) -> tuple[Played, int]:
    return work(games, stop), games.stop


def play_chunks(
    work: Work[Played],
    games: range,
    workers: Workers,
    keep: Callable[[Played], object],
    progress: bool = True,
    deals_a_game: int | None = None,
    when_compiled: Callable[[], object] = lambda: None,
) -> int:
    """Run `work` over `games` with a progress bar, and hand each chunk's outcome to `keep`.

    Return the number of the first game not kept. After an interrupt or the loss of a
    cluster that is less than `games.stop`, and the caller marks its result as partial. If it would
    be 0 there is no result, and the error is raised; games before `games.start` count as kept.
    Ctrl-C never breaks into `keep`. With `deals_a_game`, the bar counts deals. `when_compiled` is
    called once the workers have shown that they can run `work`.
    """
    reached, scale, unit = games.start, deals_a_game or 1, "deals" if deals_a_game else "games"
    check_not_stopped()
    try:
        with (
            in_chunks(partial(_with_end, work), games, workers) as chunks,
            progress_bar(games.stop * scale, unit, progress) as report,
        ):
            when_compiled()
            for played, end in chunks:
                with uninterrupted():
                    keep(played)
                    reached = end
                report(reached * scale)
    except (KeyboardInterrupt, ClusterLost, ProgramStopped) as error:
        may_return = stop_with_result if isinstance(error, KeyboardInterrupt) else fail_with_result
        if not reached or not (isinstance(error, ClusterLost) or may_return()):
            raise
        notice = f"{error} Stopped, with {reached:,} of {games.stop:,} games."
        print(notice.strip(), file=sys.stderr)
    return reached


def play_whole(work: Work[Played], games: int, workers: Workers) -> list[Played]:
    """Return the outcomes of `work` for the first `games` games: all of them, or none."""
    with in_chunks(work, range(games), workers) as chunks:
        return list(chunks)


def play_all(
    seating: Seating, games: int, logged: bool = False, threads: int | None = None
) -> Chunk:
    """Play the first `games` games into memory."""
    played = play_whole(partial(seating.play, logged=logged), games, fitted(threads, seating))
    _, results, logs = zip(*played, strict=True)
    return Chunk(0, np.concatenate(results), np.concatenate(logs))
