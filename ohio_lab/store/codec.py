"""The fields of a deal's record.

`Codec` has those of a plain trick game, and a game with others has a subclass in its `records.py`.
"""

import json
from collections.abc import Iterator
from functools import cache, lru_cache
from typing import Annotated, Generic, TypeVar, cast

import numpy as np
from pydantic import AwareDatetime, BaseModel, Field

from ohio_lab.base.errors import MAX_SEED, InputError
from ohio_lab.cards.notation import CODES, card, code, parse_cards, trump_code
from ohio_lab.cards.sets import suit_cards
from ohio_lab.compiler.bits import count, members
from ohio_lab.core.game import CardGame, Part
from ohio_lab.core.match import MAX_GAMES, MAX_PLAYERS, POINT, as_points, first_seat
from ohio_lab.core.round import Deal, Round, by_seat
from ohio_lab.core.rules import MAX_ROUNDS, GameRules, Options

MAX_LINE_UP = 2_000  # characters


class DealPlace(BaseModel):
    game: Annotated[int, Field(ge=0, le=MAX_GAMES)] = 0
    round: Annotated[int, Field(ge=1, le=MAX_ROUNDS)]


class Line(DealPlace):
    """The fields that a line of any game may have."""

    kind: str
    players: list[Annotated[str, Field(max_length=MAX_LINE_UP)]] | None = None
    hands: Annotated[list[list[str] | str], Field(min_length=1, max_length=MAX_PLAYERS)]
    trump: str | None = None
    moves: list[str] | str
    scores: list[float] | None = None
    seed: Annotated[int, Field(ge=0, le=MAX_SEED)] = 0
    rules: Options = {}
    # From a simulation
    rounds: Annotated[int, Field(ge=1, le=MAX_ROUNDS)] | None = None
    # From a saved game
    unfinished: bool | None = None
    bots: list[str | None] | None = None
    game_rules: Options | None = None
    drill: bool = False  # if so, only the last move was the person's own
    started: AwareDatetime | None = None
    coach: bool = True


OwnLine = TypeVar("OwnLine", bound=Line)
OwnRules = TypeVar("OwnRules", bound=GameRules)


class Codec(Part, Generic[OwnLine, OwnRules]):
    """How one game's deals become fields, and its fields a deal again."""

    home = "records"

    line: type[Line] = Line
    lists_by_seat: tuple[str, ...] = ("players", "scores", "bots")

    def __init__(self, game: CardGame) -> None:
        self.game = game

    def fields(self, deals: np.ndarray, firsts: list[int], rules: GameRules) -> Iterator[dict]:
        """Write `DEAL`s, finished or not. `firsts` are their seats in position 0."""
        for deal, hands in zip(deals, hand_codes(deals, firsts, rules.players), strict=True):
            table, shown = deal["table"], trump_code(deal["trumps"], deal["turned"])
            trump = {"trump": shown} if shown else {}
            moves = card_codes(table["moves"][: count(table["played"])])
            yield {"hands": hands, **trump, "moves": moves}

    def rules_in(self, line: OwnLine, hands: list[list[int]]) -> OwnRules:
        """Return the rules of a line's round alone."""
        stated = self.rules_from(line.rules)
        rounds = [stated.round_alone(index) for index in range(len(stated.hand_sizes))]
        if not (alike := [rules for rules in rounds if rules.kind == line.kind]):
            other = stated.kind
            raise InputError(f"Its kind is {line.kind}, but its rules deal {other}.")
        return alike[0]

    def options_joining(self, rounds: list[OwnRules]) -> Options:
        """Return the options that make the first of these lone rounds a game of them all."""
        return {}

    def dealer_in(self, line: OwnLine) -> int:
        """Return the dealer's seat."""
        return (first_seat(line.game, line.round - 1, len(line.hands)) - 1) % len(line.hands)

    def moves_in(self, line: OwnLine, deal: Deal) -> list[int | str]:
        """Return each move in order, as `Round.code_of` writes it."""
        is_text = isinstance(line.moves, str)
        return list(map(code, parse_cards(line.moves) if is_text else map(card, line.moves)))

    def check_result(self, line: OwnLine, round: Round) -> None:
        """Refuse a line whose outcome is not that of its finished round."""
        scores = scores_of(round)
        pairs = zip(line.scores or [], scores, strict=False)
        if not line.scores or not all(abs(stated - due) < 0.5 / POINT for stated, due in pairs):
            raise InputError(f"The scores should be {scores}.")

    def rules_from(self, options: Options) -> OwnRules:
        """Return the game's usual rules with stored options changed."""
        return cast(OwnRules, _rules_from(self.game, json.dumps(options)))


@cache
def codec_of(game: CardGame) -> Codec:
    return Codec.class_for(game)(game)


@lru_cache(maxsize=256)
def _rules_from(game: CardGame, options: str) -> GameRules:
    try:
        rules = game.usual_rules.with_options(json.loads(options))
        hash(rules)
    except TypeError:
        raise InputError("The stored scoring is not a table of numbers.") from None
    return rules


def card_codes(cards: np.ndarray) -> list[str]:
    return [CODES[card] for card in cards.tolist()]


@cache
def _suit_codes(cards: int) -> list[str]:
    return [CODES[card] for card in reversed(members(cards))]


def hand_codes(deals: np.ndarray, firsts: list[int], players: int) -> Iterator[list[list[str]]]:
    """Write each deal's hands as they were dealt, by seat, from the highest spade down."""
    codes, (clubs, diamonds, hearts, spades) = _suit_codes, map(suit_cards, range(4))
    for hands, first in zip(deals["dealt"].tolist(), firsts, strict=True):
        yield [
            codes(hand & spades)
            + codes(hand & hearts)
            + codes(hand & diamonds)
            + codes(hand & clubs)
            for hand in by_seat(hands, first, players)
        ]


def scores_of(round: Round) -> list[float]:
    return [as_points(round.score_of(seat)) for seat in round.deal.seats]
