"""Lines from a person at a terminal, or from a pipe."""

import io
import sys

from ohio_lab.cards.notation import MAX_TEXT


def prepare() -> bool:
    """Make ready to read, and say whether a person is typing."""
    if isinstance(sys.stdin, io.TextIOWrapper) and not sys.stdin.isatty():
        sys.stdin.reconfigure(encoding="utf-8-sig", errors="replace", newline=None)
    elif isinstance(sys.stdin, io.TextIOWrapper):
        sys.stdin.reconfigure(errors="replace")
    return sys.stdin is not None and sys.stdin.isatty()


def read_line() -> str:
    """Return the next line. Of one that is too long, just enough is kept to have it refused."""
    line = rest = sys.stdin.readline(MAX_TEXT + 1) if sys.stdin else ""
    if not line:
        raise EOFError
    while rest and not rest.endswith("\n"):
        rest = sys.stdin.readline(MAX_TEXT + 1) if len(rest) > MAX_TEXT else ""
    return line.strip() if len(line) <= MAX_TEXT else line


def drop_type_ahead() -> None:
    """Forget keys pressed too early, so that a second Enter cannot show the next player's hand."""
    if sys.platform != "win32":
        import termios

        termios.tcflush(sys.stdin, termios.TCIFLUSH)
