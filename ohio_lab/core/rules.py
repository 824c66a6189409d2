"""House rules: what those of every game can do, and reading the kinds that they share."""

import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import fields
from itertools import islice
from typing import Any, Self

import numpy as np
from markupsafe import Markup

from ohio_lab.base.errors import InputError
from ohio_lab.base.text import choose, printable

Options = dict[str, object]  # house rules by name, as plain data


class GameRules:
    """A game's house rules: a frozen dataclass that overrides whatever here does not suit it."""

    name: str
    players: int

    # Which of `cards`, `trump` and `dealer` a deal may be given.
    set_up_options: tuple[str, ...] = ()
    coefficients: tuple[str, ...] = ()  # the parts of a rule that a sweep can vary: `rule.part`
    has_fixed_total = False  # whether the players' scores always add up to the same

    @property
    def kind(self) -> str:
        """What records call the first round."""
        raise NotImplementedError

    @property
    def hand_sizes(self) -> tuple[int, ...]:
        raise NotImplementedError

    @property
    def dealer_position(self) -> int:
        """The dealer's place in the order of play, which starts from 0."""
        return self.players - 1

    @property
    def scoring_in_words(self) -> str:
        """Points can be compared between rules for which this is the same."""
        return self.kind

    @property
    def option_names(self) -> list[str]:
        return [field.name for field in fields(self)]  # type: ignore[arg-type]

    @property
    def _rounds(self) -> np.recarray:
        raise NotImplementedError

    def score_range(self) -> tuple[int, int, int]:
        """Return a step that divides every score, and the lowest and highest totals in steps."""
        raise NotImplementedError

    def with_options(self, options: Options) -> Self:
        """Return these rules with some options changed, after checking the result as a whole."""
        raise NotImplementedError

    def with_typed_options(self, options: Options) -> Self:
        """As `with_options`, for options that a user gives and not those of a stored game."""
        return self.with_options(options)

    def as_options(self) -> Options:
        """Return plain data from which the usual rules' `with_options` makes the same game."""
        return {name: getattr(self, name) for name in self.option_names}

    def round_alone(self, index: int) -> Self:
        """Return one round of a game as a game of its own."""
        return self

    def one_round(self, cards: int) -> Self:
        """Return a game of one round with `cards` in each hand."""
        raise InputError(f"The hand size cannot be chosen in {self.name}.")

    def set_up_round(self, cards: int, trump: str | None) -> Self:
        """Return the one round that a person has set up, with any `trump` as it was typed."""
        rounds = [self.round_alone(index) for index in range(len(self.hand_sizes))]
        if len(kinds := dict.fromkeys(round.kind for round in rounds)) > 1:
            raise InputError(f"One deal is set up, so the rules must be {' or '.join(kinds)}.")
        return rounds[0]

    def describe(self) -> dict[str, str]:
        """Put each house rule in words."""
        return {"Rules": self.name}

    def __str__(self) -> str:
        return "\n".join(f"{label}: {text}" for label, text in self.describe().items())

    def _repr_html_(self) -> str:
        row = Markup('<tr><th>%s</th><td style="text-align:left">%s</td></tr>')
        rows = Markup().join(row % words for words in self.describe().items())
        return Markup("<table>%s</table>") % rows


def rounds_of(rules: GameRules) -> np.recarray:
    """Return the rules as one `ROUND` record a round."""
    return rules._rounds


MAX_ROUNDS = 100
YES, NO = ("on", "yes", "true", "always"), ("off", "no", "false", "never", "none")


def read_items(name: str, value: object) -> list[object]:
    """Read a list, or a list typed as one string."""
    if isinstance(value, str):
        value = [item for item in re.split(r"[,;\s]+", value) if item]
    items = list(islice(value, MAX_ROUNDS + 1)) if isinstance(value, Iterable) else [value]
    if not 1 <= len(items) <= MAX_ROUNDS:
        raise InputError(f"{name} must list from 1 to {MAX_ROUNDS} rounds.")
    return items


def read_switch(name: str, value: object) -> bool:
    return choose(f"value for {name}", value, (*YES, "1", *NO, "0")) in (*YES, "1")


def read_changes(
    options: Options, readers: Mapping[str, Callable[[object], object]]
) -> dict[str, Any]:
    """Read each option by its reader, however its name is spelt. Any rules have a `name`."""
    changes, readers = {}, {"name": lambda name: printable(str(name)), **readers}
    for key, value in options.items():
        option = choose("house rule", key, readers)
        if option in changes:
            raise InputError(f"The house rule {option} is given twice.")
        try:
            changes[option] = readers[option](value)
        except InputError:
            raise
        except ValueError:  # Python will not write out a number of thousands of digits
            raise InputError(f"{option} has a number with too many digits.") from None
    return changes
