"""Playing chunks on a Dask cluster. A chunk follows from its game numbers, so it can be redone."""

import pickle
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from functools import cache, lru_cache
from hashlib import sha256
from pathlib import Path
from typing import Any

from ohio_lab.base.errors import InputError, brief

WAIT_SECONDS = 10


class ClusterLost(InputError):
    """The scheduler, or all of its workers, went away during a run."""


@cache
def release_digest() -> str:
    """Identify all that decides how a game goes: the code and the shipped weights."""
    package, digest = Path(__file__).parents[1], sha256()
    for path in sorted([*package.rglob("*.py"), *package.glob("games/*/*.npz")]):
        digest.update(path.read_bytes())
    return digest.hexdigest()


unpacked = lru_cache(maxsize=4)(pickle.loads)  # so that a worker compiles each job once


def _tasks() -> tuple[Callable[[], str | None], Callable[..., Any]]:
    """Return functions that travel whole, so that a machine without ohio_lab can load them."""

    def installed() -> str | None:
        try:
            from ohio_lab.engine import cluster
        except ImportError:
            return None
        return cluster.release_digest()

    def play(release: str, job: bytes, games: range) -> Any:
        if installed() != release:
            raise RuntimeError("A worker that joined late has a missing or different ohio_lab.")
        from ohio_lab.engine import cluster

        return cluster.unpacked(job)(games)

    return installed, play


@dataclass(frozen=True)
class Cluster:
    client: Any
    threads: int

    def submitter(self, job: Callable[[range], Any]) -> Callable[[range], Any]:
        """Return a function from game numbers to a future of what `job` makes of them."""
        import cloudpickle

        try:
            packed, (_, play) = cloudpickle.dumps(job), _tasks()
        except (TypeError, pickle.PicklingError) as error:
            raise InputError(f"A bot or rule cannot be sent to the workers: {error}.") from None
        return lambda games: self.client.submit(play, release_digest(), packed, games, pure=False)

    def result(self, future: Any) -> Any:
        return future.result()


def _checked(client: Any) -> Cluster:
    try:
        client.wait_for_workers(1, WAIT_SECONDS)
    except TimeoutError:
        raise InputError(f"The scheduler has had no workers for {WAIT_SECONDS} seconds.") from None
    installed, _ = _tasks()
    for worker, release in client.run(installed).items():
        if release != release_digest():
            cause = "cannot import ohio_lab" if release is None else "has a different ohio_lab"
            raise InputError(f"The worker {worker} {cause}. Install this one on every worker.")
    return Cluster(client, sum(client.nthreads().values()))


@contextmanager
def connected(scheduler: Any) -> Iterator[Cluster]:
    """Give the cluster of an address or a Dask client."""
    try:
        from distributed import Client
    except ImportError:
        raise InputError("A scheduler needs Dask. Install ohio-lab with its dask extra.") from None
    with ExitStack() as stack:
        if not isinstance(scheduler, Client):
            address = scheduler.strip() if isinstance(scheduler, str) else scheduler
            try:
                scheduler = stack.enter_context(
                    Client(address, timeout=WAIT_SECONDS, set_as_default=False)
                )
            except (OSError, ValueError, TypeError):
                raise InputError(f"No Dask scheduler answers at {brief(address)}.") from None
        yield _checked(scheduler)
