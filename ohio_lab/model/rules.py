"""House rules: what those of every game can do, and reading the kinds that they share.

A game's rules are a frozen dataclass. It registers its own version of each function below whose
default does not suit it.
"""

import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import asdict, replace
from functools import singledispatch
from html import escape
from typing import Any, cast

import numpy as np

from ohio_lab.base.errors import InputError
from ohio_lab.base.text import choose


class GameRules:
    name: str
    players: int

    @property
    def hand_sizes(self) -> tuple[int, ...]:
        raise NotImplementedError

    @property
    def _rounds(self) -> np.recarray:
        raise NotImplementedError

    def __str__(self) -> str:
        return "\n".join(f"{label}: {text}" for label, text in describe(self).items())

    def _repr_html_(self) -> str:
        rows = (
            f'<tr><th>{label}</th><td style="text-align:left">{escape(text)}</td></tr>'
            for label, text in describe(self).items()
        )
        return f"<table>{''.join(rows)}</table>"


def rounds_of(rules: GameRules) -> np.recarray:
    """Return the rules as one `ROUND` record a round."""
    return rules._rounds


@singledispatch
def with_options(rules: GameRules, options: dict[str, Any]) -> Any:
    """Return `rules` with some options changed, after checking the result as a whole."""
    return replace(cast(Any, rules), **read_changes(options, {"name": str}))


@singledispatch
def with_typed_options(rules: GameRules, options: dict[str, Any]) -> Any:
    """As `with_options`, for options that a user gives and not those of a stored game."""
    return with_options(rules, options)


@singledispatch
def as_options(rules: GameRules) -> dict[str, Any]:
    """Return every option as plain data, from which `with_options` makes the same game."""
    return asdict(cast(Any, rules))


@singledispatch
def round_alone(rules: GameRules, index: int) -> Any:
    """Return one round of a game as a game of its own."""
    return rules


@singledispatch
def describe(rules: GameRules) -> dict[str, str]:
    """Put each house rule in words."""
    return {"Rules": rules.name}


@singledispatch
def score_range(rules: GameRules) -> tuple[int, int, int]:
    """Return a step that divides every score, and a game's lowest and highest totals in steps."""
    raise NotImplementedError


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
    return choose(f"value for {name}", value, (*YES, "1", *NO, "0")) in (*YES, "1")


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
