"""Spreading games over threads or a cluster, in chunks short enough for progress and Ctrl-C."""

import os
import time
from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from functools import partial
from typing import TypeVar

import numpy as np

from ohio_lab.core.errors import whole_number
from ohio_lab.core.progress import progress_bar, wait_for_compiler
from ohio_lab.engine.cluster import Cluster
from ohio_lab.engine.seating import Chunk, Seating

Played = TypeVar("Played")
Work = Callable[[range, np.ndarray], Played]  # from game numbers and a flag that says to stop
Workers = int | Cluster | None  # a number of threads, a cluster, or all the cores

MAX_GAMES, MAX_THREADS = 10**11, 1024
CHUNK_SECONDS, CLUSTER_CHUNK_SECONDS = 0.05, 0.5  # a cluster's task costs about 12 ms


def checked_games(games: object) -> int:
    return whole_number("games", games, 1, MAX_GAMES)


def checked_threads(threads: int | None) -> int:
    """Return the number asked for, or else the cores that this process may use."""
    if threads is not None:
        return whole_number("threads", threads, 1, MAX_THREADS)
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def _timed(work: Work[Played], stop: np.ndarray, games: range) -> tuple[Played, float]:
    start = time.perf_counter()
    return work(games, stop), (time.perf_counter() - start) / max(len(games), 1)


@contextmanager
def in_chunks(
    work: Work[Played], games: range, workers: int | Cluster
) -> Iterator[Iterator[Played]]:
    """Compile `work`, and give its outcomes in order of game. Leaving the block stops the rest."""
    stop = np.zeros(1, np.int64)
    running: deque[Future[tuple[Played, float]]] = deque()
    job, pool = partial(_timed, work, stop), None
    if isinstance(workers, Cluster):
        submit, ahead, seconds = workers.submitter(job), 2 * workers.threads, CLUSTER_CHUNK_SECONDS
    else:
        pool = ThreadPoolExecutor(workers)
        # With one thread the caller takes turns with it, so that only one core is ever busy.
        submit, ahead = partial(pool.submit, job), 1 if workers == 1 else 3 * workers
        seconds = CHUNK_SECONDS

    def outcomes() -> Iterator[Played]:
        remaining, size = games, 1
        while remaining or running:
            while remaining and len(running) < ahead:
                size = max(1, min(size, max(len(remaining) // ahead, size // 8)))
                running.append(submit(remaining[:size]))
                remaining = remaining[size:]
            outcome, seconds_a_game = running.popleft().result()
            size = min(4 * size, int(seconds / seconds_a_game))
            yield outcome

    try:
        compiling = submit(games[:0])
        wait_for_compiler(compiling) if pool else compiling.result()
        yield outcomes()
    finally:
        stop[0] = 1
        for future in running:
            future.cancel()
        if pool:
            pool.shutdown(wait=False)


def threads_for(threads: Workers, *seatings: Seating) -> int | Cluster:
    """Plain Python gains nothing from threads, and a bot with a memory needs its games in order."""
    has_plain_python = any(seating.has_plain_python for seating in seatings)
    if isinstance(threads, Cluster):
        return threads
    wanted = checked_threads(threads)
    return 1 if has_plain_python else wanted


def play_all(
    seating: Seating, games: int, logged: bool = False, threads: int | None = None
) -> Chunk:
    """Play games into memory."""
    work, played = partial(seating.play, logged=logged), []
    with (
        in_chunks(work, range(games), threads_for(threads, seating)) as chunks,
        progress_bar(games, "games") as report,
    ):
        for chunk in chunks:
            played.append(chunk)
            report(chunk.first_game + len(chunk.results))
    _, results, logs = zip(*played, strict=True)
    return Chunk(0, np.concatenate(results), np.concatenate(logs))
