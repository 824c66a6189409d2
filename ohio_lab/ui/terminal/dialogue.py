"""Asking and answering in a terminal, whether a person types or a pipe does."""

import io
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext

from rich.console import Console
from rich.text import Text

from ohio_lab.base.text import allow_any_output, printable
from ohio_lab.cards.notation import MAX_TEXT
from ohio_lab.ui.terminal.drawing import BAD

LEAVING = ("quit", "exit")


def new_console() -> Console:
    allow_any_output()  # ol.play in a script does not pass through the command
    return Console(markup=False, emoji=False, highlight=False, force_jupyter=False)


def _prepare_input() -> bool:
    """Make ready to read, and say whether a person is typing."""
    if isinstance(sys.stdin, io.TextIOWrapper) and not sys.stdin.isatty():
        sys.stdin.reconfigure(encoding="utf-8-sig", errors="replace", newline=None)
    elif isinstance(sys.stdin, io.TextIOWrapper):
        sys.stdin.reconfigure(errors="replace")
    return sys.stdin is not None and sys.stdin.isatty()


def _read_line() -> str:
    """Return the next line. Of one that is too long, just enough is kept to have it refused."""
    line = rest = sys.stdin.readline(MAX_TEXT + 1) if sys.stdin else ""
    if not line:
        raise EOFError
    while rest and not rest.endswith("\n"):
        rest = sys.stdin.readline(MAX_TEXT + 1) if len(rest) > MAX_TEXT else ""
    return line.strip() if len(line) <= MAX_TEXT else line


def drop_type_ahead() -> None:
    """Forget keys pressed too early, so that a second Enter cannot show the next player's hand."""
    if sys.platform == "win32":
        import msvcrt

        while msvcrt.kbhit():
            msvcrt.getwch()
    else:
        import termios

        termios.tcflush(sys.stdin, termios.TCIFLUSH)


class Dialogue:
    def __init__(self) -> None:
        self.console = new_console()
        self.is_live = _prepare_input()
        is_capable = self.console.is_terminal and not self.console.is_dumb_terminal
        self.redraws = self.is_live and is_capable
        self.in_colour = self.console.color_system is not None and not self.console.no_color
        self.complaint = ""

    def _say(self, words: str, style: str = "", end: str = "\n") -> None:
        self.console.print(Text(words, style), end=end, soft_wrap=True)

    def _ask(self, prompt: str, is_secret: bool = False) -> str:
        self._complain()
        self._say(f"{prompt} > ", "bold", end="")
        try:
            line = _read_line()
        except (EOFError, KeyboardInterrupt):
            self._say("")
            raise
        if not self.is_live:
            self._say("" if is_secret else printable(line[:60]))
        return line

    def _complain(self) -> None:
        if self.complaint:
            self._say(self.complaint, f"bold {BAD}")
        self.complaint = ""

    @contextmanager
    def _thinking(self) -> Iterator[None]:
        with self.console.status("The coach is thinking") if self.redraws else nullcontext():
            yield

    def _clear(self) -> None:
        if self.console.legacy_windows:  # for which rich draws no erasing, and no second screen
            os.system("cls")
        else:
            self.console.clear()
