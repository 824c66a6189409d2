"""What the house rules of every game can do. Each game registers its own way of doing it."""

from functools import singledispatch
from html import escape
from typing import Any

import numpy as np

POINT = 100  # scores are whole hundredths, so that their sums are exact in any order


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
    raise NotImplementedError


@singledispatch
def as_options(rules: GameRules) -> dict[str, Any]:
    """Return every option as plain data, from which `with_options` makes the same game."""
    raise NotImplementedError


@singledispatch
def round_alone(rules: GameRules, index: int) -> Any:
    """Return one round of a game as a game of its own."""
    raise NotImplementedError


@singledispatch
def describe(rules: GameRules) -> dict[str, str]:
    """Put each house rule in words."""
    raise NotImplementedError


@singledispatch
def score_range(rules: GameRules) -> tuple[int, int, int]:
    """Return a step that divides every score, and a game's lowest and highest totals in steps."""
    raise NotImplementedError
