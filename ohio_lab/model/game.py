"""The contract that a game fills in, and the registry of games.

A game is a folder of `ohio_lab/games/` whose `game.py` registers a `CardGame`. Shared code reaches
a game only through this class, its house rules (`model.rules`) and its compiled steps
(`model.steps`, and for search and tallies `ai.search` and `engine.tallies`). Whatever has a default
here may be left out.
"""

import pkgutil
from collections.abc import Mapping, Sequence
from functools import cache
from importlib import import_module
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from ohio_lab.base.errors import InputError, finite_number, whole_number
from ohio_lab.cards.notation import Cards, code, show_cards
from ohio_lab.compiler.bits import members
from ohio_lab.compiler.generics import belong_together
from ohio_lab.model.match import POINT, match_before
from ohio_lab.model.rules import GameRules, round_alone, rounds_of
from ohio_lab.model.steps import RESULT, Position


class CardGame:
    # The rules of play
    name: str
    usual_rules: GameRules
    presets: Mapping[str, dict[str, Any]]  # each as its changes to the usual rules
    round: np.dtype
    table: np.dtype
    deal: np.dtype
    view: type
    has_bids = False

    def one_round(self, rules: Any, cards: int) -> GameRules:
        """Return a game of one round with `cards` in each hand."""
        raise InputError(f"The hand size cannot be chosen in {rules.name}.")

    # Positions, as one player knows them

    def read_position(self, rules: Any, typed: "TypedPosition") -> Position:
        """Check a position that a user has typed, by replaying it."""
        raise InputError(f"A position of {rules.name} cannot be typed.")

    def position_of(self, view: Any) -> dict[str, Any]:
        """Return a view as a line of the engine protocol has it."""
        played = view.table_.moves[: view.moves_made]
        return {"hand": list(map(code, members(view.hand))), "moves": list(map(code, played))}

    def describe_choice(self, view: Any) -> tuple[str, str, str]:
        """Return advice's words: the situation, the verb, and what a move's chance is of."""
        return f"Holding {show_cards(view.hand)}", "Play", "the round's top score"

    def score_limits(self, view: Any, move: int) -> tuple[float, float]:
        """Return the least and the most points that the round can bring after a move."""
        return 0, view.round_.cards

    def exact_outcomes(self, position: Position) -> tuple[np.ndarray, np.ndarray] | None:
        """Return each legal move's expected score and chance of success, if they can be counted."""
        return None

    # Bots

    bots: Mapping[str, Any] = {}  # the kernels of `novice`, `counter`, `casual` and `expert`
    networks: Mapping[str, Any] = {}  # the `Shape` of each of expert's networks

    # The built-in bots that `master` takes its rivals to be, with their shares. Empty for itself.
    rivals: Mapping[str, float] = {}

    @property
    def trainer(self) -> Any:
        """The module with the `curriculum` and `LOSSES`, and its steps of `ai.episodes`."""
        raise InputError(f"There is no network to train for {self.name}.")

    # What a run keeps

    result: np.dtype = RESULT
    game_sums = 1  # how many numbers `engine.tallies.add_to_sums` keeps for a seat

    def tally_shapes(self, rules: Any) -> dict[str, tuple[int, ...]]:
        """Return the game's own tallies, which `engine.tallies.add_round_tallies` fills."""
        return {}

    def round_groups(self, rules: Any) -> list[int]:
        """Return the group in which the tallies count each round."""
        return [0] * len(rules.hand_sizes)

    def row_columns(self, rules: Any, results: np.ndarray) -> dict[str, Any]:
        """Return the game's own columns of a run's rows, by game, round and seat."""
        return {"tricks": results["tricks"]}

    # Records and live play. Where a class is None, the one that is named suits the game as it is.

    @property
    def kinds(self) -> tuple[str, ...]:
        """What records call the game's kinds of round."""
        return (self.name,)

    def kind_of(self, rules: Any) -> str:
        """Return the kind of the first round."""
        return self.name

    @property
    def codec(self) -> Any:
        """The game's subclass of `store.records.Codec`, for its own fields of a record."""
        return None

    def replay(self, kind: str) -> Any:
        """Return the subclass of `store.replay.Round` that steps a kind of round."""
        return None

    def look(self, kind: str) -> Any:
        """Return the subclass of `live.look.Look` that tells and shows a kind of round."""
        return None

    set_up_options: tuple[str, ...] = ()  # which of `cards`, `trump` and `dealer` play may be given

    def set_up_round(self, rules: Any, cards: int, trump: str | None) -> GameRules:
        """Return the one round that a person has set up, with any `trump` as it was typed."""
        rounds = [round_alone(rules, index) for index in range(len(rules.hand_sizes))]
        if len(kinds := dict.fromkeys(map(self.kind_of, rounds))) > 1:
            raise InputError(f"One deal is set up, so the rules must be {' or '.join(kinds)}.")
        return rounds[0]

    # Analysis. The properties import their modules when asked, which keeps a short run quick.

    coefficients: Sequence[str] = ()  # the parts of a house rule that a sweep can vary: `rule.part`
    has_reference_run = False  # whether a whole run is shipped, with its `_reference_tables`

    @property
    def run_class(self) -> Any:
        """The game's own subclass of `analysis.run.Run`, with its measures, tables and charts."""
        return None

    @property
    def vocabulary_class(self) -> Any:
        """The game's own subclass of `analysis.vocabulary.Vocabulary`, with its hands' features."""
        return None

    @property
    def topics(self) -> Mapping[str, Any]:
        """The game's own studies by name: see `analysis.topic`. Each `CountedTopic` is shipped."""
        return {}

    def skill_variants(self, rules: Any) -> dict[str, GameRules]:
        """Return, by label, the rules that the study of skill sets side by side."""
        return {"these rules": rules}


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
    own_result = () if game.result is RESULT else (game.result,)
    belong_together(game.round, game.table, game.deal, game.view, *own_result)
    _REGISTERED[game.name] = game


@cache
def _import_shipped_games() -> None:
    for folder in pkgutil.iter_modules([str(Path(__file__).parents[1] / "games")]):
        import_module(f"ohio_lab.games.{folder.name}.game")


def games() -> dict[str, CardGame]:
    """Return every game by name."""
    _import_shipped_games()
    return _REGISTERED


def game_of(rules: GameRules) -> CardGame:
    return next(game for game in games().values() if type(rules) is type(game.usual_rules))


def game_at(rounds: Any) -> CardGame:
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
