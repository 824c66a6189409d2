"""Deal records of live games, and reading any deal record back by replaying it."""

import json
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import lru_cache
from pathlib import Path
from typing import Annotated, Any, NamedTuple

from pydantic import BaseModel, Field, ValidationError

from ohio_lab.core.bits import members
from ohio_lab.core.errors import InputError, brief, first_problem, whole_number
from ohio_lab.core.notation import card, code, parse_cards
from ohio_lab.core.streams import MAX_SEED
from ohio_lab.core.text import plain
from ohio_lab.engine.chunks import MAX_GAMES
from ohio_lab.engine.ohio.positions import read_trump
from ohio_lab.engine.ohio.results import trump_code
from ohio_lab.engine.records import RECORD_FORMAT, as_points, round_options
from ohio_lab.games.ohio.rules import Rules
from ohio_lab.games.ohio.state import MAX_PLAYERS, MIN_PLAYERS
from ohio_lab.games.options import MAX_ROUNDS
from ohio_lab.games.rulebook import POINT, with_options
from ohio_lab.live.dealing import check_hands, round_with_trump
from ohio_lab.live.players import MAX_LINE_UP, is_built_in, labels_for
from ohio_lab.live.rounds import Deal, Round, move_name

MAX_LINE = 1_000_000  # characters: a hundred rounds of a user's scoring function fit


class Entry(NamedTuple):
    """A line of a record, replayed."""

    round: Round
    names: list[str]
    recipes: list[str | None]  # by seat: None for a person
    game_rules: Rules | None = None  # on the first line of a live game


class _Heading(BaseModel):
    game: Annotated[int, Field(ge=0, le=MAX_GAMES)] = 0


class _Line(_Heading):
    round: Annotated[int, Field(ge=1, le=MAX_ROUNDS)]
    dealer: int
    players: list[Annotated[str, Field(max_length=MAX_LINE_UP)]]
    hands: Annotated[list[list[str] | str], Field(min_length=MIN_PLAYERS, max_length=MAX_PLAYERS)]
    trump: str | None
    bids: list[int | None]
    moves: list[str] | str
    tricks: list[int] | None = None
    scores: list[float] | None = None
    unfinished: bool | None = None
    seed: Annotated[int, Field(ge=0, le=MAX_SEED)] = 0
    rules: dict[str, Any] = {}
    bots: list[str | None] | None = None
    game_rules: dict[str, Any] | None = None


def line_of(
    round: Round, names: Sequence[str], recipes: Sequence[str | None], **more: object
) -> str:
    """Write a round as a simulation would, with who the bots are and whether it is unfinished."""
    deal = round.deal
    ending: dict[str, Any] = {"unfinished": True}
    if round.is_over:
        ending = {
            "tricks": [round.tricks_of(seat) for seat in deal.seats],
            "scores": [as_points(round.score_of(seat)) for seat in deal.seats],
        }
    fields = {
        "format": RECORD_FORMAT,
        "kind": "ohio",
        "game": deal.game,
        "round": deal.number,
        "dealer": deal.dealer,
        "players": names,
        "hands": [[code(card) for card in members(hand)[::-1]] for hand in deal.hands],
        "trump": trump_code(round.table),
        "bids": [round.bid_of(seat) for seat in deal.seats],
        "moves": [code(move.value) for move in round.moves if not move.is_bid],
    }
    footing = {"seed": deal.seed, "rules": round_options(deal.rules, 0), "bots": recipes}
    return json.dumps(fields | ending | footing | more) + "\n"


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
        if text.startswith("{") and text.count("{") > text.count("}"):
            raise InputError("The deal is cut short. Each must be whole, on one line.") from None
        cause = f"{error.msg.removesuffix(' at')} at column {error.colno}"
        raise InputError(f"It is not a deal in JSON: {cause}.") from None
    except (RecursionError, ValueError):  # too deep, or a number with thousands of digits
        pass
    if not isinstance(fields, dict):
        raise InputError("It is not a deal: each line must be one JSON object.")
    return fields


def game_of(fields: dict[str, Any]) -> int:
    return _Heading.model_validate(fields).game


def read_entry(fields: dict[str, Any]) -> Entry:
    """Replay one line, and refuse it unless every move, trick count and score is right."""
    for key, known in (("format", RECORD_FORMAT), ("kind", "ohio")):
        if key not in fields:
            raise InputError(f"It is not a deal record: it has no {key}.")
        if plain(fields[key]).removesuffix(".0") != str(known):
            raise InputError(f"This release reads {key} {known}, not {brief(fields[key])}.")
    line = _Line.model_validate(fields)
    for key in ("players", "bids", "tricks", "scores", "bots"):
        if (values := getattr(line, key)) is not None and len(values) != len(line.hands):
            raise InputError(f"There are {len(line.hands)} hands, but {len(values)} {key}.")
    round = _replayed(line, _deal_of(line))
    _check_ending(line, round)
    recipes = line.bots or [name if is_built_in(name) else None for name in line.players]
    game_rules = None if line.game_rules is None else _rules_from(json.dumps(line.game_rules))
    return Entry(round, line.players, recipes, game_rules)


@lru_cache(maxsize=256)
def _rules_from(options: str) -> Rules:
    try:
        rules = with_options(Rules(), json.loads(options))
        hash(rules)
    except TypeError:
        raise InputError("The stored scoring is not a table of numbers.") from None
    return rules


def _deal_of(line: _Line) -> Deal:
    hands, (trumps, turned) = [parse_cards(hand) for hand in line.hands], read_trump(line.trump)
    sizes = [len(hand) for hand in hands]
    cards = max(sizes, key=sizes.count)
    check_hands(dict(enumerate(hands)), cards, turned)
    stated = _rules_from(json.dumps({"players": len(hands)} | line.rules))
    if stated.players != len(hands):
        raise InputError(f"The rules seat {stated.players}, but there are {len(hands)} hands.")
    rules = round_with_trump(stated, cards, line.trump)
    if len(stated.hand_sizes) == 1:
        if stated.hand_sizes != (cards,):
            raise InputError(f"The rules deal {stated.hand_sizes[0]} cards, not {cards}.")
        is_drawn = stated.trump == "random" and rules.trump not in ("turned", "none")
        if stated.trump not in (rules.trump, "ohio") and not is_drawn:
            raise InputError(f"The trump {brief(line.trump)} breaks the rule {stated.trump!r}.")
        rules = stated
    dealer = whole_number("dealer", line.dealer, 0, len(hands) - 1)
    sets = tuple(sum(1 << card for card in hand) for hand in hands)
    return Deal(rules, sets, trumps, turned, dealer, line.round, line.game, line.seed)


def _replayed(line: _Line, deal: Deal) -> Round:
    bids = [line.bids[deal.seat_at(position)] for position in deal.seats]
    made = [bid for bid in bids if bid is not None]
    cards = parse_cards(line.moves) if isinstance(line.moves, str) else list(map(card, line.moves))
    if None in bids[: len(bids) if cards else len(made)]:
        raise InputError(f"The bid of seat {deal.seat_at(bids.index(None))} is missing.")
    round = Round(deal)
    for move in made + cards:
        if round.is_over:
            raise InputError(f"There are {len(cards)} moves, which is more cards than were dealt.")
        try:
            round.make(move)
        except InputError as error:
            number = len(round.moves) - len(made) + 1
            what = "The bid" if round.is_bidding else f"Move {number},"
            who = labels_for(line.players)[round.turn]
            by = f"{move_name(move, round.is_bidding)} by {who}{'' if round.is_bidding else ','}"
            raise InputError(f"{what} {by} is illegal. {error}") from None
    return round


def _check_ending(line: _Line, round: Round) -> None:
    deal = round.deal
    if not round.is_over:
        if line.unfinished:
            return
        played, dealt = round.table.cards_played, deal.cards * len(deal.hands)
        raise InputError(f"The deal is cut short: {played} of its {dealt} cards are played.")
    tricks = [round.tricks_of(seat) for seat in deal.seats]
    if line.tricks != tricks:
        raise InputError(f"The moves give tricks {tricks}, but the record has {line.tricks}.")
    scores = [as_points(round.score_of(seat)) for seat in deal.seats]
    stated = zip(line.scores or [], scores, strict=False)
    if not line.scores or not all(abs(given - due) < 0.5 / POINT for given, due in stated):
        raise InputError(f"The scores should be {scores}.")
