"""Spreading games over threads, in chunks short enough for progress and Ctrl-C."""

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
from ohio_lab.engine.seating import Chunk, Seating

Played = TypeVar("Played")
Work = Callable[[range, np.ndarray], Played]  # from game numbers and a flag that says to stop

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
def in_chunks(work: Work[Played], games: range, threads: int) -> Iterator[Iterator[Played]]:
    """Compile `work`, and give its outcomes in order of game. Leaving the block stops the rest."""
    stop, pool = np.zeros(1, np.int64), ThreadPoolExecutor(threads)

    def timed(chunk: range) -> tuple[Played, float]:
        start = time.perf_counter()
        return work(chunk, stop), (time.perf_counter() - start) / len(chunk)

    def outcomes() -> Iterator[Played]:
        running: deque[Future[tuple[Played, float]]] = deque()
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


def threads_for(threads: int | None, *seatings: Seating) -> int:
    """Plain Python gains nothing from threads, and a bot with a memory needs its games in order."""
    wanted = checked_threads(threads)
    return 1 if any(seating.has_plain_python for seating in seatings) else wanted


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
