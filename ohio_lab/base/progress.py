"""Telling a waiting user what is going on: on standard error, or in a notebook's output."""

import subprocess
import sys
from collections.abc import Callable, Iterator
from concurrent.futures import Future, wait
from contextlib import AbstractContextManager, ExitStack, contextmanager, nullcontext
from functools import cache
from threading import Event, Thread
from types import SimpleNamespace
from typing import TypeVar

QUIET_SECONDS = 0.5
COMPILER_SECONDS = 2.0
COMPILING = "Compiling. The built-in bots need this only once."
COMPILER_STARTED = Event()  # set by `compiler.notice`

T = TypeVar("T")
Report = Callable[[int], object]  # is told how much has been done so far


def in_notebook() -> bool:
    ipython = sys.modules.get("IPython")
    return ipython is not None and hasattr(ipython.get_ipython(), "kernel")


@contextmanager
def _notebook_line() -> Iterator[Callable[[str], None]]:
    from IPython.display import display

    line = display({"text/plain": ""}, raw=True, display_id=True)
    try:
        yield lambda text: line.update({"text/plain": text.strip()}, raw=True)
    finally:
        line.update({"text/plain": ""}, raw=True)


@contextmanager
def progress_bar(total: int, unit: str, shown: bool = True) -> Iterator[Report]:
    """Show a bar if the work turns out to be slow, and take it away afterwards."""
    if not (shown and (in_notebook() or sys.stderr.isatty())):
        yield lambda _: None
        return
    from tqdm import tqdm

    with ExitStack() as stack:
        # A notebook would keep what goes to standard error, and a widget is lost when it is saved.
        line = cache(lambda: stack.enter_context(_notebook_line()))
        output = SimpleNamespace(write=lambda text: text.strip() and line()(text), flush=list)
        bar = tqdm(
            total=total, **({"file": output, "ascii": False} if in_notebook() else {}),
            delay=QUIET_SECONDS, mininterval=0.2, leave=False,
            bar_format=f"{{bar:30}} {{n:,}} of {total:,} {unit}, {{remaining}} left",
        )  # fmt: skip
        with bar:
            yield lambda done: bar.update(done - bar.n)


def in_background(call: Callable[[], T], turn: AbstractContextManager | None = None) -> Future[T]:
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
    """Wait for another thread to compile. Say so if that takes long, and is not just loading."""
    COMPILER_STARTED.clear()
    while wait([compiling], COMPILER_SECONDS).not_done:
        if COMPILER_STARTED.is_set() or notice != COMPILING:
            if in_notebook():
                with _notebook_line() as show:
                    show(notice)
                    return result_of(compiling)
            _say_once(notice)
            break
    return result_of(compiling)
