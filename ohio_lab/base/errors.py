"""The errors that users see, and the checks that most input shares."""

import linecache
import secrets
import sys
import sysconfig
import traceback
from collections.abc import Iterable
from difflib import get_close_matches
from numbers import Integral, Real
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from pydantic import ValidationError

MAX_SEED = 2**63 - 1


class _ShownBriefly(Exception):
    def _render_traceback_(self) -> list[str]:
        """Return what IPython shows: the user's own lines and the message, with none of ours."""
        frames = users_frames(self) + (users_frames(self.__cause__) if self.__cause__ else [])
        lines = [f"{where_in_code(f.filename, f.lineno)}\n    {f.line}" for f in frames]
        return [*lines, f"\x1b[31m{type(self).__name__}\x1b[0m: {self}"]


class InputError(_ShownBriefly, ValueError):
    """Input that cannot be used. The message names the cause in one line."""


class BotError(_ShownBriefly, RuntimeError):
    """A bot made an illegal move or raised an exception."""


def is_users_file(filename: str) -> bool:
    """Say whether code is a user's own, and not part of Python, a library or this package."""
    path = Path(filename)
    return not (
        filename.startswith("<frozen")
        or {"site-packages", "dist-packages"} & set(path.parts)
        or path.is_relative_to(sysconfig.get_path("stdlib"))
        or path.is_relative_to(Path(__file__).parents[1])
    )


def users_frames(error: BaseException) -> list[traceback.FrameSummary]:
    """Return the frames of an error's traceback that are in a user's code, outermost first."""
    frames = traceback.extract_tb(error.__traceback__)
    return [frame for frame in frames if frame.line and is_users_file(frame.filename)]


def where_in_code(filename: str, line: int | None) -> str:
    """Name a line of a file, or of a notebook's cell: `Cell In[3], line 2`."""
    shell = sys.modules["IPython"].get_ipython() if "IPython" in sys.modules else None
    name_cell = getattr(getattr(shell, "compile", None), "format_code_name", None)
    cell = name_cell(filename) if name_cell else None
    return f"{' '.join(cell) if cell else filename}, line {line}"


def quote_code(filename: str, line: int) -> str:
    """Name a line of code, and quote it if it can be read."""
    linecache.checkcache(filename)
    code = linecache.getline(filename, line).strip()
    return where_in_code(filename, line) + (f", `{code}`" if code else "")


def unknown(kind: str, name: object, valid: Iterable[str]) -> InputError:
    """Return the error for a misspelt name, with the nearest valid names."""
    choices = list(valid)
    nearest = get_close_matches(brief(name).strip("'").lower(), choices, n=3)
    hint = f" Did you mean {' or '.join(map(repr, nearest))}?" if nearest else ""
    listing = f" Choose from: {', '.join(choices)}." if choices else " There are none."
    return InputError(f"Unknown {kind} {brief(name)}.{hint}{listing}")


def brief(value: object) -> str:
    """Quote a value for a message, cut short if it is long."""
    try:
        text = repr(value)
    except ValueError:  # Python's own limit on the digits of a whole number
        return "a number of thousands of digits"
    return text if len(text) <= 60 else text[:57] + "..."


def whole_number(name: str, value: object, least: int, most: int) -> int:
    """Return `value` as an int within limits. A float such as 1e6 will do if it is whole."""
    whole = isinstance(value, Integral) or (isinstance(value, Real) and float(value).is_integer())
    if whole and not isinstance(value, bool):
        number = int(value)  # type: ignore[call-overload]
        if least <= number <= most:
            return int(number)
    raise InputError(
        f"{name} must be a whole number from {least:,} to {most:,}, not {brief(value)}."
    )


def finite_number(name: str, value: object, limit: float = 1e300) -> float:
    """Return `value` as a float no further than `limit` from zero."""
    if not isinstance(value, Real) or not -limit <= value <= limit:  # type: ignore[operator]
        within = f" from -{limit:,} to {limit:,}" if limit < 1e300 else ""
        raise InputError(f"{name} must be a number{within}, not {brief(value)}.")
    return float(value)


def seed_or_fresh(seed: int | None) -> int:
    """Check a user's seed, or draw one that is short enough to type again."""
    if seed is None:
        return secrets.randbelow(10**9)
    return whole_number("seed", seed, 0, MAX_SEED)


def first_problem(error: "ValidationError") -> str:
    """Put a pydantic `ValidationError` in one line."""
    problem = error.errors()[0]
    where = ".".join(map(str, problem["loc"]))
    return f"{where}: {problem['msg']}" if where else problem["msg"]
