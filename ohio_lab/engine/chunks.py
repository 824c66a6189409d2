"""Spreading games over workers, in chunks short enough for progress and Ctrl-C."""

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
from ohio_lab.engine.workers import Gpu, Workers, fitted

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
