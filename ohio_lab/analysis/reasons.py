"""Why one move is better than another, in words counted from advice's own sampled deals.

A game's `Adviser` picks the subclass of `Reasons` that suits a position.
"""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from ohio_lab.cards.notation import show_cards
from ohio_lab.compiler.bits import count, members
from ohio_lab.core.game import Part, game_at
from ohio_lab.core.steps import Position
from ohio_lab.core.view import SeatView

Endings = dict[str, np.ndarray]  # what is kept of the tables as the sampled deals ended


class Trial(NamedTuple):
    """One move, played out in every sampled deal."""

    name: str
    option: Any  # its `Option`
    endings: Endings  # each by deal


def percent(chance: float) -> str:
    """Write a chance, keeping 0% and 100% for what never and always happened."""
    text = f"{chance:.0%}"
    if 1e-9 < chance < 1 - 1e-9:
        return {"0%": "under 1%", "100%": "over 99%"}.get(text, text)
    return text


def tenths(value: float) -> str:
    return f"{value:z.1f}"


def listed(words: Iterable[str]) -> str:
    *others, last = words
    return f"{', '.join(others)} and {last}" if others else last


def compared(
    trials: Sequence[Trial],
    figure: Callable[[Trial], Any],
    unit: str = " of the time",
    style: Callable[[float], str] = percent,
) -> str:
    """Write the mean of a figure for the best move, against that for the other if there is one."""
    first, *others = (style(np.mean(figure(trial))) for trial in trials)
    if not others:
        return first + unit
    other = trials[1].name
    return f"{first}{unit}, " + (
        f"as with {other}" if others == [first] else f"against {others[0]} with {other}"
    )


def is_among(cards: int) -> np.ndarray:
    """Return a set of cards as a row of flags, to be indexed by card."""
    return np.isin(np.arange(64), members(cards))


@dataclass(frozen=True)
class Reasons:
    """What can be said of a position in any game."""

    view: Any

    def kept(self, tables: np.ndarray) -> dict[str, np.ndarray]:
        """Return the fields that the words need: as views, not copies, of numbers that fit a byte.

        `tables` are by deal and move.
        """
        return {}

    def lines(self, trials: Sequence[Trial]) -> list[str]:
        """Explain the best move, which comes first, beside any other."""
        chance = compared(trials, lambda trial: trial.option.chance)
        score = compared(trials, lambda trial: trial.option.expected_score, " points", tenths)
        return [f"{trials[0].name} meets the round's aim {chance}.", f"You can expect {score}."]

    def trick_chances(self, trial: Trial) -> dict[int, float]:
        """Return how often each card in the hand takes a trick, where that explains the move."""
        return {}

    def seat_name(self, position: int) -> str:
        """Name another player by where they sit."""
        players = self.view.players
        places = (position - self.view.position) % players
        if 2 * places == players:
            return "across"
        side, places = ("left", places) if 2 * places < players else ("right", players - places)
        return side if places == 1 else f"{places} to the {side}"


class TrickReasons(Reasons):
    """For a card played to a trick."""

    def kept(self, tables: np.ndarray) -> dict[str, np.ndarray]:
        start = count(self.view.played & ~self.view.trick)
        trick_and_lead = tables["moves"][..., start : start + self.view.players + 1]
        return {"moves": trick_and_lead, "tricks": tables["tricks"][..., : self.view.players]}

    def takes_trick(self, trial: Trial) -> np.ndarray:
        """Say in which deals the player takes this trick, and so leads to any next one."""
        view = self.view
        if view.tricks_left == 1:
            return np.asarray(
                trial.endings["tricks"][:, view.position] > view.tricks_of(view.position)
            )
        return np.asarray(is_among(view.hand)[trial.endings["moves"][:, -1]])

    def trick_line(self, trials: Sequence[Trial]) -> str:
        return f"{trials[0].name} takes the trick {compared(trials, self.takes_trick)}."


class Adviser(Part):
    """What advice needs to know of a game, for the player whose `view` it is."""

    home = "analysis.reasons"

    def __init__(self, view: Any) -> None:
        self.view = view

    def reasons(self) -> Reasons:
        return Reasons(self.view)

    def describe_choice(self) -> tuple[str, str, str]:
        """Return the situation, the verb, and what a move's chance is of."""
        return f"Holding {show_cards(self.view.hand)}", "Play", "the round's top score"

    def score_limits(self, move: int) -> tuple[float, float]:
        """Return the least and the most points that the round can bring after a move."""
        return 0, self.view.round_.cards

    def exact_outcomes(self, position: Position) -> tuple[np.ndarray, np.ndarray] | None:
        """Return each legal move's expected score and chance of success, if they can be counted."""
        return None


def adviser_for(view: SeatView) -> Adviser:
    return Adviser.class_for(game_at(view.round_))(view)
