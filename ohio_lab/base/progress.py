"""Telling a waiting user what is going on: on standard error, or in a notebook's output."""

import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from concurrent.futures import Future, wait
from contextlib import ExitStack, contextmanager, nullcontext
from functools import cache
from html import escape
from threading import Thread
from typing import Any, TypeVar

QUIET_SECONDS = 0.5
COMPILER_SECONDS = 2.0
COMPILING = "Compiling. The built-in bots need this only once."

T = TypeVar("T")
Report = Callable[[int], None]  # is told how much has been done so far


def in_notebook() -> bool:
    ipython = sys.modules.get("IPython")
    return ipython is not None and hasattr(ipython.get_ipython(), "kernel")


@contextmanager
def _notebook_line() -> Iterator[Callable[[str], None]]:
    from IPython.display import display

    line: Any = display({"text/plain": ""}, raw=True, display_id=True)
    try:
        yield lambda html: line.update({"text/html": html, "text/plain": ""}, raw=True)
    finally:
        line.update({"text/plain": ""}, raw=True)


@contextmanager
def _notebook_bar(total: int, unit: str) -> Iterator[Report]:
    with _notebook_line() as show:
        yield lambda done: show(
            f'<progress value="{done}" max="{total}"></progress> '
            f"{done:,} of {total:,} {escape(unit)}"
        )


@contextmanager
def _terminal_bar(total: int, unit: str) -> Iterator[Report]:
    from rich.console import Console
    from rich.progress import BarColumn, Progress, TimeRemainingColumn

    console = Console(stderr=True)
    count = f"{{task.completed:,}} of {total:,} {unit}"
    with Progress(
        BarColumn(),
        count,
        TimeRemainingColumn(),
        console=console,
        transient=True,
        redirect_stdout=False,
        disable=not console.is_terminal,
    ) as bar:
        task = bar.add_task(unit, total=total)
        yield lambda done: bar.update(task, completed=done)


@contextmanager
def progress_bar(total: int, unit: str, shown: bool = True) -> Iterator[Report]:
    """Show a bar if the work turns out to be slow, and take it away afterwards."""
    with ExitStack() as stack:
        bar: Report | None = None
        due = time.monotonic() + QUIET_SECONDS

        def report(done: int) -> None:
            nonlocal bar, due
            if shown and time.monotonic() >= due:
                make = _notebook_bar if in_notebook() else _terminal_bar
                bar = bar or stack.enter_context(make(total, unit))
                bar(done)
                due = time.monotonic() + 0.2

        yield report


def in_background(call: Callable[[], T], turn: Any = None) -> Future[T]:
    """Start `call` on a new thread, which first waits for the lock `turn` if there is one.

    Python waits at exit for a `ThreadPoolExecutor`, so there a bot that loops would outlast Ctrl-C.
    """
    future: Future[T] = Future()

    def run() -> None:
        with turn or nullcontext():
            if future.set_running_or_notify_cancel():
                try:
                    future.set_result(call())
                except BaseException as error:
                    future.set_exception(error)

    Thread(target=run, daemon=True).start()
    return future


def in_another_process(script: str) -> None:
    """Start a Python script that only fills a cache. Nothing waits for it or hears of it."""
    command, nowhere = [sys.executable, "-P", "-c", script], subprocess.DEVNULL
    in_background(lambda: subprocess.run(command, stdin=nowhere, stdout=nowhere, stderr=nowhere))


def result_of(future: Future[T]) -> T:
    """Wait for a future in short spells, since on Windows Ctrl-C cannot break into a wait."""
    while wait([future], 0.2).not_done:
        pass
    return future.result()


@cache
def _say_once(notice: str) -> None:
    print(notice, file=sys.stderr)


def wait_for_compiler(compiling: Future[T], notice: str = COMPILING) -> T:
    """Wait for another thread to compile, and say so if that takes long."""
    if wait([compiling], COMPILER_SECONDS).not_done:
        if in_notebook():
            with _notebook_line() as show:
                show(notice)
                return result_of(compiling)
        _say_once(notice)
    return result_of(compiling)
