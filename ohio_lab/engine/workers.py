"""Where games are played: on threads, on a cluster or on a GPU."""

import os
import time
from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, TypeVar

import numpy as np

from ohio_lab.base.errors import InputError, whole_number
from ohio_lab.base.progress import progress_bar, wait_for_compiler
from ohio_lab.base.text import choose
from ohio_lab.engine.cluster import Cluster, connected
from ohio_lab.engine.gpu_moving import check_for_gpu
from ohio_lab.engine.seating import Chunk, Seating

MAX_THREADS = 1024


@dataclass(frozen=True)
class Gpu:
    """A chunk has enough games to fill the device, and few enough to fit in its memory."""

    rounds: int = 1
    fewest_games: int = 2**16
    most_deals: int = 2**23

    @property
    def games_in_a_chunk(self) -> tuple[int, int]:
        most = self.most_deals // self.rounds
        return min(self.fewest_games, most), most


Workers = int | Cluster | Gpu  # a number is of threads


def checked_threads(threads: int | None) -> int:
    """Return the number asked for, or else the cores that this process may use."""
    if threads is not None:
        return whole_number("threads", threads, 1, MAX_THREADS)
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


@contextmanager
def workers_for(threads: int | None, scheduler: Any, device: str) -> Iterator[Workers]:
    """Give what a user's three options ask for, or say why it cannot be had."""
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
    """Plain Python gains nothing from threads, and a bot with a memory needs its games in order."""
    if isinstance(workers, Gpu):
        return replace(workers, rounds=max(len(seating.rules.hand_sizes) for seating in seatings))
    if isinstance(workers, Cluster):
        return workers
    threads = checked_threads(workers)
    return 1 if any(seating.has_plain_python for seating in seatings) else threads


Played = TypeVar("Played")
Work = Callable[[range, np.ndarray], Played]  # from game numbers and a flag that says to stop

MAX_GAMES = 10**11
CHUNK_SECONDS = 0.05
CLUSTER_CHUNK_SECONDS, GPU_CHUNK_SECONDS = 0.5, 0.25  # where each costs about 10 ms to move
OVERHEADS_A_CHUNK = 10  # or else work with a high fixed cost would be cut into single games


def checked_games(games: object) -> int:
    return whole_number("games", games, 1, MAX_GAMES)


def _timed(work: Work[Played], stop: np.ndarray, games: range) -> tuple[Played, float]:
    start = time.perf_counter()
    return work(games, stop), (time.perf_counter() - start) / max(len(games), 1)


@contextmanager
def in_chunks(work: Work[Played], games: range, workers: Workers) -> Iterator[Iterator[Played]]:
    """Compile `work`, and give its outcomes in order of game. Leaving the block stops the rest."""
    stop = np.zeros(1, np.int64)
    running: deque[Future[tuple[Played, float]]] = deque()
    job, pool, fewest, most = partial(_timed, work, stop), None, 1, MAX_GAMES
    if isinstance(workers, Cluster):
        submit, ahead, seconds = workers.submitter(job), 2 * workers.threads, CLUSTER_CHUNK_SECONDS
    elif isinstance(workers, Gpu):
        pool = ThreadPoolExecutor(1)
        submit, ahead, seconds = partial(pool.submit, job), 2, GPU_CHUNK_SECONDS
        fewest, most = workers.games_in_a_chunk
    else:
        pool = ThreadPoolExecutor(workers)
        # With one thread the caller takes turns with it, so that only one core is ever busy.
        submit, ahead = partial(pool.submit, job), 1 if workers == 1 else 3 * workers
        seconds = CHUNK_SECONDS

    def outcomes() -> Iterator[Played]:
        remaining, size = games, 1
        while remaining or running:
            while remaining and len(running) < ahead:
                size = max(fewest, min(size, most, max(len(remaining) // ahead, size // 8)))
                running.append(submit(remaining[:size]))
                remaining = remaining[size:]
            outcome, seconds_a_game = running.popleft().result()
            size = min(4 * size, int(seconds / seconds_a_game))
            yield outcome

    try:
        if isinstance(workers, int):
            wait_for_compiler(submit(games[:0]))
            seconds = max(seconds, OVERHEADS_A_CHUNK * submit(games[:0]).result()[1])
        elif isinstance(workers, Cluster):
            submit(games[:0]).result()
        yield outcomes()
    finally:
        stop[0] = 1
        for future in running:
            future.cancel()
        if pool:
            pool.shutdown(wait=False)


def play_all(
    seating: Seating, games: int, logged: bool = False, threads: int | None = None
) -> Chunk:
    """Play games into memory."""
    work, played = partial(seating.play, logged=logged), []
    with (
        in_chunks(work, range(games), fitted(threads, seating)) as chunks,
        progress_bar(games, "games") as report,
    ):
        for chunk in chunks:
            played.append(chunk)
            report(chunk.first_game + len(chunk.results))
    _, results, logs = zip(*played, strict=True)
    return Chunk(0, np.concatenate(results), np.concatenate(logs))
