"""Reading the kinds of house rule that every game has."""

import re
from collections.abc import Callable, Iterable, Mapping
from typing import Any

from ohio_lab.core.errors import InputError
from ohio_lab.core.text import choose

MAX_ROUNDS = 100
YES, NO = ("on", "yes", "true", "always"), ("off", "no", "false", "never", "none")


def read_items(name: str, value: Any) -> list[Any]:
    """Read a list, or a list typed as one string."""
    if isinstance(value, str):
        value = [item for item in re.split(r"[,;\s]+", value) if item]
    elif not isinstance(value, Iterable):
        value = [value]
    items = [item for _, item in zip(range(MAX_ROUNDS + 1), value, strict=False)]
    if not 1 <= len(items) <= MAX_ROUNDS:
        raise InputError(f"{name} must list from 1 to {MAX_ROUNDS} rounds.")
    return items


def read_switch(name: str, value: Any) -> bool:
    return choose(f"value for {name}", value, YES + NO) in YES


def read_changes(
    options: dict[str, Any], readers: Mapping[str, Callable[[Any], Any]]
) -> dict[str, Any]:
    changes = {}
    for key, value in options.items():
        option = choose("house rule", key, readers)
        if option in changes:
            raise InputError(f"The house rule {option} is given twice.")
        changes[option] = readers[option](value)
    return changes
