"""Spreading games over threads, in chunks short enough for progress and Ctrl-C."""

import os
import time
from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from typing import TypeVar

import numpy as np

from ohio_lab.core.errors import whole_number
from ohio_lab.core.progress import wait_for_compiler

Outcome = TypeVar("Outcome")
Work = Callable[[range, np.ndarray], Outcome]  # from game numbers and a flag that says to stop

MAX_GAMES, MAX_THREADS = 10**11, 1024
CHUNK_SECONDS = 0.05


def checked_games(games: object) -> int:
    return whole_number("games", games, 1, MAX_GAMES)


def checked_threads(threads: int | None) -> int:
    """Return the number asked for, or else the cores that this process may use."""
    if threads is not None:
        return whole_number("threads", threads, 1, MAX_THREADS)
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


@contextmanager
def in_chunks(work: Work[Outcome], games: range, threads: int) -> Iterator[Iterator[Outcome]]:
    """Compile `work`, and give its outcomes in order of game. Leaving the block stops the rest."""
    stop, pool = np.zeros(1, np.int64), ThreadPoolExecutor(threads)

    def timed(chunk: range) -> tuple[Outcome, float]:
        start = time.perf_counter()
        return work(chunk, stop), (time.perf_counter() - start) / len(chunk)

    def outcomes() -> Iterator[Outcome]:
        running: deque[Future[tuple[Outcome, float]]] = deque()
        # With one thread the caller takes turns with it, so that only one core is ever busy.
        remaining, size, ahead = games, 1, 1 if threads == 1 else 3 * threads
        while remaining or running:
            while remaining and len(running) < ahead:
                size = max(1, min(size, max(len(remaining) // ahead, size // 8)))
                running.append(pool.submit(timed, remaining[:size]))
                remaining = remaining[size:]
            outcome, seconds_a_game = running.popleft().result()
            size = min(4 * size, int(CHUNK_SECONDS / seconds_a_game))
            yield outcome

    try:
        wait_for_compiler(pool.submit(work, games[:0], stop))
        yield outcomes()
    finally:
        stop[0] = 1
        pool.shutdown(wait=False, cancel_futures=True)
