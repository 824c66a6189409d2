"""The rules of play that a game hands over, and the registry of games.

A game is a folder of `ohio_lab/games/` whose `rules/part.py` registers a `CardGame`. With its house
rules (`core.rules`) and compiled steps (`core.steps`), that is enough to simulate it and step it.
Anything more, such as its bots or its look at a table, is a `Part`.
"""

import pkgutil
from collections.abc import Mapping, Sequence
from functools import cache
from importlib import import_module
from pathlib import Path
from typing import Any, ClassVar, NamedTuple, Self, cast

import numpy as np

from ohio_lab.base.errors import InputError, finite_number, whole_number
from ohio_lab.cards.notation import Cards, code
from ohio_lab.compiler.bits import count, members
from ohio_lab.compiler.generics import belong_together
from ohio_lab.compiler.jit import Record
from ohio_lab.core.match import POINT, match_before
from ohio_lab.core.rules import GameRules, Options, rounds_of
from ohio_lab.core.steps import RESULT, Position
from ohio_lab.core.view import SeatView

RowColumn = np.ndarray | tuple[np.ndarray, Sequence[str]]  # numbers, or codes and their labels


class Results:
    """What a run keeps of a game's deals."""

    dtype: np.dtype = RESULT  # of one seat in one deal
    rates: tuple[str, ...] = ()  # what `engine.tallies.add_to_sums` counts beside the points

    def tally_shapes(self, rules: GameRules) -> dict[str, tuple[int, ...]]:
        """Return the game's own tallies, which `engine.tallies.add_round_tallies` fills."""
        return {}

    def round_groups(self, rules: GameRules) -> list[int]:
        """Return the group in which the tallies count each round."""
        return [0] * len(rules.hand_sizes)

    def row_columns(self, rules: GameRules, results: np.ndarray) -> dict[str, RowColumn]:
        """Return the game's own columns of a run's rows, by game, round and seat."""
        return {"tricks": results["tricks"]}


class CardGame:
    name: str
    kinds: tuple[str, ...]  # of round, as records call them
    usual_rules: GameRules
    presets: Mapping[str, Options]  # each as its changes to the usual rules
    round: np.dtype
    table: np.dtype
    deal: np.dtype
    view: type  # a `SeatView`
    results = Results()
    has_bids = False

    def read_position(self, rules: Any, typed: "TypedPosition") -> Position:
        """Check a position that a user has typed, by replaying it."""
        raise InputError(f"A position of {rules.name} cannot be typed.")

    def first_position(self, view: SeatView) -> int:
        """Return the position with which a typed position's lists of players start."""
        return 0

    def position_of(self, view: Any) -> dict[str, object]:
        """Return a view as a line of the engine protocol has it."""
        played = view.table_.moves[: count(view.played)]
        return {"hand": list(map(code, members(view.hand))), "moves": list(map(code, played))}


class Part:
    """A class of shared code that a game may subclass, in the module `home` of its own folder.

    That module is imported when first needed. A game without it gets the shared class as it is.
    """

    home: ClassVar[str]
    serves: ClassVar[str | None] = None  # the one kind of round that a subclass is for

    @classmethod
    def class_for(cls, game: CardGame, kind: str | None = None) -> type[Self]:
        """Return a game's own subclass, for one `kind` of round if it has several."""
        return cast(type[Self], _part_class(cast(type, cls), game, kind))


@cache
def _part_class(shared: type[Part], game: CardGame, kind: str | None) -> type[Part]:
    name = f"ohio_lab.games.{game.name}.{shared.home}"
    try:
        found = vars(import_module(name)).values()
    except ModuleNotFoundError as error:
        if not f"{name}.".startswith(f"{error.name}."):
            raise
        return shared
    own = [c for c in found if isinstance(c, type) and issubclass(c, shared)]
    return [shared, *(c for c in own if c.__module__ == name and c.serves in (None, kind))][-1]


NOT_GIVEN = ""  # a trump that was left out, which is not the same as no trump


class TypedPosition(NamedTuple):
    """A position as it is given to advice or to the engine protocol."""

    hand: Cards
    trump: object = NOT_GIVEN
    bids: Sequence[int] = ()
    moves: Cards = ()
    seen: Cards = ()  # other players' cards that are in sight
    round: int | None = None  # from 1
    scores: Sequence[float] | None = None  # by position, before this round


_REGISTERED: dict[str, CardGame] = {}


def register(game: CardGame) -> None:
    """Make a game known by its name, its presets and its rules."""
    if any(other.round == game.round for other in _REGISTERED.values() if other.name != game.name):
        raise ValueError(f"{game.name} needs a ROUND of its own, since that picks its steps.")
    own_result = () if game.results.dtype is RESULT else (game.results.dtype,)
    belong_together(game.round, game.table, game.deal, game.view, *own_result)
    _REGISTERED[game.name] = game


@cache
def _import_shipped_games() -> None:
    for folder in pkgutil.iter_modules([str(Path(__file__).parents[1] / "games")]):
        import_module(f"ohio_lab.games.{folder.name}.rules.part")


def games() -> dict[str, CardGame]:
    """Return every game by name."""
    _import_shipped_games()
    return _REGISTERED


def game_of(rules: GameRules) -> CardGame:
    return next(game for game in games().values() if type(rules) is type(game.usual_rules))


def game_at(rounds: Record) -> CardGame:
    """Return the game of a `ROUND` record, or of an array of them."""
    return next(game for game in games().values() if rounds.dtype.descr == game.round.descr)


def read_position(rules: GameRules, typed: TypedPosition) -> Position:
    """Check a position, and set it in its match. Without scores it is a lone round."""
    rounds = rounds_of(rules)
    if typed.round is not None:
        typed = typed._replace(round=whole_number("round", typed.round, 1, len(rounds)))
    position = game_of(rules).read_position(rules, typed)
    match = match_before(position.rounds.view(np.recarray), 0, ())
    if typed.scores is not None:
        if typed.round is None:
            raise InputError("Scores need the number of the round too.")
        if len(typed.scores) != rules.players:
            raise InputError(f"There are {rules.players} players, but {len(typed.scores)} scores.")
        totals = [round(finite_number("A score", score, 10**7) * POINT) for score in typed.scores]
        match = match_before(rounds, typed.round - 1, totals)
    position.deals["table"]["match"] = match
    return position
