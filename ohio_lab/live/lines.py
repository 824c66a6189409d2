"""Reading a JSON Lines file of deals, with its line's number on every complaint."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from ohio_lab.base.errors import InputError, first_problem

MAX_LINE = 1_000_000  # characters: a hundred rounds of a user's scoring function fit


@contextmanager
def at_line(path: Path, number: int) -> Iterator[None]:
    """Add the place to any complaint."""
    try:
        yield
    except ValidationError as error:
        raise InputError(f"{path}, line {number}: {first_problem(error)}.") from None
    except InputError as error:
        raise InputError(f"{path}, line {number}: {error}") from None


def read_lines(path: Path) -> Iterator[tuple[int, dict[str, Any]]]:
    """Give each line that is not blank, with its number, as a JSON object."""
    try:
        with path.open(encoding="utf-8-sig") as file:
            for number, line in enumerate(iter(lambda: file.readline(MAX_LINE + 1), ""), 1):
                if not line.isspace() or len(line) > MAX_LINE:
                    with at_line(path, number):
                        fields = _as_object(line)
                    yield number, fields
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from None
    except UnicodeDecodeError:
        raise InputError(f"{path} is not UTF-8 text. Save it as UTF-8.") from None


def _as_object(line: str) -> dict[str, Any]:
    if len(line) > MAX_LINE:
        raise InputError(f"It is longer than the limit of {MAX_LINE:,} characters.")
    text, fields = line.strip(), None
    try:
        fields = json.loads(text)
    except json.JSONDecodeError as error:
        if line.endswith("\n") and text.startswith(("{", "[")) and text.endswith(tuple("{[,")):
            raise InputError(
                "It goes on over several lines, as pretty-printed JSON does. A record has one "
                "whole deal on each line, which is how `jq -c` writes it."
            ) from None
        if text.startswith("{") and text.count("{") > text.count("}"):
            raise InputError("The deal is cut short. Each must be whole, on one line.") from None
        cause = f"{error.msg.removesuffix(' at')} at column {error.colno}"
        raise InputError(f"It is not a deal in JSON: {cause}.") from None
    except (RecursionError, ValueError):  # too deep, or a number with thousands of digits
        pass
    if not isinstance(fields, dict):
        raise InputError("It is not a deal: each line must be one JSON object.")
    return fields
