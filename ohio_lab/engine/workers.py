"""Where games are played: on threads, on a cluster or on a GPU."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from typing import Any

from ohio_lab.core.errors import InputError, whole_number
from ohio_lab.core.text import choose
from ohio_lab.engine.cluster import Cluster, connected
from ohio_lab.engine.gpu.moving import check_for_gpu
from ohio_lab.engine.seating import Seating

MAX_THREADS = 1024


@dataclass(frozen=True)
class Gpu:
    """A chunk has enough deals to fill the device, and few enough to fit in its memory."""

    rounds: int = 1
    fewest_deals: int = 2**16
    most_deals: int = 2**23

    @property
    def games_in_a_chunk(self) -> tuple[int, int]:
        return -(-self.fewest_deals // self.rounds), self.most_deals // self.rounds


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
