"""What Ctrl-C, or a notebook's Stop, does to games that are being played.

A script ends at once. A notebook's cell or a command first gets the finished games as a partial
result, to show and keep. It then plays nothing more, and ends as interrupted.
"""

import signal
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache
from typing import TYPE_CHECKING

from ohio_lab.base.progress import in_notebook

if TYPE_CHECKING:
    from IPython.core.interactiveshell import ExecutionResult


@dataclass
class Job:
    """A command or a cell."""

    keeps_games: bool = False
    is_stopped: bool = False


_jobs = [Job()]


@contextmanager
def keeping_games() -> Iterator[Job]:
    """Let an interrupt within the block give a partial result. The caller must then stop."""
    _jobs.append(job := Job(keeps_games=True))
    try:
        yield job
    finally:
        _jobs.pop()


def stop_with_result() -> bool:
    """Note an interrupt, and say whether the games so far may still be returned."""
    job = _jobs[-1]
    if not job.keeps_games and in_notebook():
        _watch_cells()
    elif not job.keeps_games:
        return False
    job.is_stopped = True
    return True


def fail_with_result() -> bool:
    """Say whether the games before a failure may be returned. A command then fails as partial."""
    return _jobs[-1].keeps_games or stop_with_result()


def check_not_stopped() -> None:
    """Refuse to start more games in a job that has been interrupted."""
    if _jobs[-1].is_stopped:
        raise KeyboardInterrupt


@cache
def _watch_cells() -> None:
    def begin_cell(_: object) -> None:
        _jobs[0].is_stopped = False

    def end_cell(result: "ExecutionResult | None") -> None:
        # Jupyter drops the queued cells after one that fails, and its output is on show by now.
        if _jobs[0].is_stopped and result and result.success:
            result.error_in_exec = KeyboardInterrupt()
        _jobs[0].is_stopped = False

    events = sys.modules["IPython"].get_ipython().events
    events.register("pre_run_cell", begin_cell)
    events.register("post_run_cell", end_cell)


@contextmanager
def uninterrupted() -> Iterator[None]:
    """Hold Ctrl-C back until the block ends."""
    if threading.current_thread() is not threading.main_thread():
        yield
        return
    heard: list[int] = []
    usual = signal.signal(signal.SIGINT, lambda number, _: heard.append(number))
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, usual)
    if heard:
        signal.raise_signal(signal.SIGINT)
