"""Playing chunks on a Dask cluster. A chunk follows from its game numbers, so it can be redone."""

import pickle
import sys
import time
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError, wait
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from functools import cache, lru_cache
from hashlib import sha256
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ohio_lab.base.errors import BotError, InputError, brief
from ohio_lab.base.progress import in_background

if TYPE_CHECKING:
    from distributed import Client, Future

WAIT_SECONDS = 10  # for a scheduler and its first worker
LOST_SECONDS = 30  # for a worker to come back during a run


class ClusterLost(InputError):
    """The scheduler, or all of its workers, went away during a run."""


@cache
def release_digest() -> str:
    """Return a digest of this installation's code and weights, which decide how a game goes."""
    package, digest = Path(__file__).parents[1], sha256()
    for path in sorted([*package.rglob("*.py"), *package.glob("games/**/*.npz")]):
        digest.update(path.read_bytes())
    return digest.hexdigest()


unpacked = lru_cache(maxsize=4)(pickle.loads)  # so that a worker compiles each job once


def _tasks() -> tuple[Callable[[], str | None], Callable[..., object]]:
    """Return functions that travel whole, so that a machine without ohio_lab can load them."""

    def installed() -> str | None:
        try:
            from ohio_lab.engine import cluster
        except ImportError:
            return None
        return cluster.release_digest()

    def play(release: str, job: bytes, games: range) -> object:
        if installed() != release:
            raise ImportError("it joined late, with a missing or different ohio_lab")
        from ohio_lab.engine import cluster

        try:
            work = cluster.unpacked(job)
        except (ImportError, AttributeError) as error:
            raise ImportError(f"{error}. Install what the bots import on every worker") from None
        return work(games)

    return installed, play


@dataclass(frozen=True)
class Cluster:
    """A Dask client, and how many threads its workers have."""

    client: "Client"
    threads: int

    def submitter(self, job: Callable[[range], object]) -> Callable[[range], "Future"]:
        """Return a function from game numbers to a future of what `job` makes of them."""
        import cloudpickle

        try:
            packed, (_, play) = cloudpickle.dumps(job), _tasks()
        except (TypeError, pickle.PicklingError) as error:
            raise InputError(f"A bot or rule cannot be sent to the workers: {error}.") from None

        def submit(games: range) -> "Future":
            with self._noticing_loss():
                return self.client.submit(play, release_digest(), packed, games, pure=False)

        return submit

    def result(self, future: "Future") -> Any:
        """Wait for a future, but not for ever if nothing is left that could finish it."""
        fetching, seen_at, has_said = in_background(future.result), time.monotonic(), False
        with self._noticing_loss():
            while wait([fetching], 1).not_done:
                if in_background(self.client.nthreads).result(LOST_SECONDS):
                    seen_at = time.monotonic()
                elif time.monotonic() > seen_at + LOST_SECONDS:
                    raise ClusterLost(f"The cluster has had no workers for {LOST_SECONDS} seconds.")
                elif not has_said:
                    has_said = True
                    print("The cluster has no workers left. Waiting for one.", file=sys.stderr)
            return fetching.result()

    @contextmanager
    def _noticing_loss(self) -> Iterator[None]:
        from distributed import KilledWorker

        try:
            yield
        except (InputError, BotError):
            raise
        except ImportError as error:
            raise ClusterLost(f"A worker cannot load the job: {error}.") from None
        except KilledWorker:
            raise ClusterLost("One chunk of games has killed several workers.") from None
        except Exception as error:
            # Dask has no one error for this, and raises a plain Exception for some.
            if isinstance(error, OSError | CancelledError) or self.client.status != "running":
                raise ClusterLost("The Dask scheduler has stopped answering.") from None
            raise


def _checked(client: "Client") -> Cluster:
    """Refuse a cluster that has no worker, or one whose Python or ohio_lab is not this one."""
    try:
        client.wait_for_workers(1, WAIT_SECONDS)
    except TimeoutError:
        raise InputError(f"The scheduler has had no workers for {WAIT_SECONDS} seconds.") from None
    # First, since a function that travels whole can crash a Python of another version.
    found, ours = client.get_versions(), "{}.{}".format(*sys.version_info)
    machines = {f"worker {name}": facts for name, facts in found["workers"].items()}
    for name, facts in ({"scheduler": found["scheduler"]} | machines).items():
        if (theirs := ".".join(facts["host"]["python"].split(".")[:2])) != ours:
            raise InputError(f"The {name} runs Python {theirs}. It needs {ours}, as here.")
    installed, _ = _tasks()
    for worker, release in client.run(installed).items():
        if release != release_digest():
            cause = "cannot import ohio_lab" if release is None else "has a different ohio_lab"
            raise InputError(f"The worker {worker} {cause}. Install this one on every worker.")
    return Cluster(client, sum(client.nthreads().values()))


@contextmanager
def connected(scheduler: "str | Client") -> Iterator[Cluster]:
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
