"""Deal records and saved games, written and read. Both are JSON Lines, with a whole deal a line.

A line is read by replaying it, so one that is accepted is legal and rightly scored.
"""

import json
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from datetime import datetime
from itertools import chain
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from pydantic import ValidationError

from ohio_lab.base.errors import InputError, brief, first_problem
from ohio_lab.base.text import choose, labels_for, plain
from ohio_lab.cards.notation import card, parse_cards, read_trump, show
from ohio_lab.compiler.bits import count
from ohio_lab.core.game import CardGame, game_of, games
from ohio_lab.core.match import as_points, first_seat
from ohio_lab.core.round import Deal, Round, as_set, begin, check_cards
from ohio_lab.core.rules import GameRules, Options, rounds_of
from ohio_lab.store.codec import Codec, DealPlace, Line, codec_of, scores_of

RECORD_FORMAT = 1
MAX_LINE = 1_000_000  # characters: a hundred rounds of a user's scoring function fit
CHECKED_LINES = 500  # of a longer record, only these and the game asked for are replayed
OWN_BOT = "own"  # what a record says of a bot that it cannot bring back


# Writing


def _changes_in(rules: GameRules) -> Options:
    usual = game_of(rules).usual_rules.as_options()
    return {key: value for key, value in rules.as_options().items() if value != usual.get(key)}


def _written(
    rules: GameRules,
    number: int,
    names: Sequence[str],
    seed: int,
    played: Sequence[tuple[int, int, list[float] | None]],
    deals: np.ndarray,
) -> Iterator[dict[str, object]]:
    """Make the fields of each time that one round was played.

    `played` has the game's number, the seat in position 0 and, if the deal is over, the scores.
    """
    game, changes = game_of(rules), _changes_in(rules)
    heading = {"format": RECORD_FORMAT, "kind": rules.kind}
    own_fields = codec_of(game).fields(deals, [first for _, first, _ in played], rules)
    for (game_number, _, scores), own in zip(played, own_fields, strict=True):
        place = {"game": game_number, "round": number, "players": names}
        ending = {"unfinished": True} if scores is None else {"scores": scores}
        yield {**heading, **place, **own, **ending, "seed": seed, "rules": changes}


def record_lines(rules: GameRules, names: Sequence[str], seed: int, chunk: Any) -> Iterator[str]:
    """Write each deal of an `engine.seating.Chunk` of simulated games."""
    rounds, by_round = len(rules.hand_sizes), []
    for index in range(rounds):
        played = [
            (game, first_seat(game, index, rules.players), [*map(as_points, scores)])
            for game, scores in enumerate(
                chunk.results["score"][:, index].tolist(), chunk.first_game
            )
        ]
        alone, deals = rules.round_alone(index), chunk.logs[:, index]
        by_round.append(_written(alone, index + 1, names, seed, played, deals))
    for fields in chain.from_iterable(zip(*by_round, strict=True)):
        fields["rounds"] = rounds
        yield json.dumps(fields) + "\n"


def saved_line(
    round: Round,
    names: Sequence[str],
    bots: Sequence[str | None],
    game_rules: GameRules | None,
    started: datetime | None = None,
    has_coach: bool = True,
) -> str:
    """Write a round of a live game, with who the bots are and, on the first, the game's rules.

    A drill's answer belongs to no game.
    """
    deal, scores = round.deal, scores_of(round) if round.is_over else None
    played = [(deal.game, deal.seat_at(0), scores)]
    (fields,) = _written(deal.rules, deal.number, names, deal.seed, played, round.position.deals)
    fields["bots"] = bots
    if game_rules is None:
        fields["drill"] = True
    elif deal.number == 1:
        fields["game_rules"] = game_rules.as_options()
    if started and (game_rules is None or deal.number == 1):
        fields["started"] = started.isoformat()
    if not has_coach:
        fields["coach"] = False
    leading = (key for key in ("format", "kind", "game", "round", "dealer") if key in fields)
    return json.dumps(dict.fromkeys(leading) | fields) + "\n"


# Reading one line


class RecordedDeal(NamedTuple):
    """A line, and its replay as a lone round."""

    line: Line
    round: Round
    names: list[str]


def _kind_in(fields: dict[str, object]) -> tuple[str, CardGame]:
    if "kind" not in fields:
        raise InputError("It is not a deal record: it has no kind.")
    kinds = {kind: game for game in games().values() for kind in game.kinds}
    kind = choose("kind", fields["kind"], kinds)
    return kind, kinds[kind]


def _numbered(fields: dict[str, object], earlier: int) -> dict[str, object]:
    """Give a deal that has no round the place that follows from the `earlier` deals in its file."""
    if "round" in fields:
        return fields
    game, index = divmod(earlier, len(_kind_in(fields)[1].usual_rules.hand_sizes))
    return {"game": game, "round": index + 1} | fields


def _checked_line(fields: dict[str, object]) -> tuple[Line, Codec, list[str]]:
    version = fields.get("format", RECORD_FORMAT)
    if plain(version).removesuffix(".0") != str(RECORD_FORMAT):
        raise InputError(f"This release reads format {RECORD_FORMAT}, not {brief(version)}.")
    kind, game = _kind_in(fields)
    codec = codec_of(game)
    line = codec.line.model_validate(fields | {"kind": kind})
    for key in codec.lists_by_seat:
        if (values := getattr(line, key)) is not None and len(values) != len(line.hands):
            raise InputError(f"There are {len(line.hands)} hands, but {len(values)} {key}.")
    return line, codec, line.players or [f"Seat {seat}" for seat in range(len(line.hands))]


def read_deal(fields: dict[str, object]) -> RecordedDeal:
    """Replay one line, and refuse it unless every move and score is right."""
    line, codec, names = _checked_line(fields)
    round = begin(_deal_in(line, codec))
    _replay(round, codec.moves_in(line, round.deal), names)
    if round.is_over:
        codec.check_result(line, round)
    elif not line.unfinished:
        played, dealt = count(round.table.played), round.deal.cards * len(names)
        raise InputError(f"The deal is cut short: {played} of its {dealt} cards are played.")
    return RecordedDeal(line, round, names)


def _deal_in(line: Line, codec: Codec) -> Deal:
    hands, (trumps, turned) = list(map(parse_cards, line.hands)), read_trump(line.trump)
    rules = codec.rules_in(line, hands)
    if rules.players != len(hands):
        raise InputError(f"The rules seat {rules.players}, but there are {len(hands)} hands.")
    check_cards(rules, dict(enumerate(hands)), turned)
    sets, dealer = tuple(map(as_set, hands)), codec.dealer_in(line)
    return Deal(rules, sets, dealer, line.round, line.game, line.seed, trumps, turned)


def _replay(round: Round, moves: list[int | str], names: list[str]) -> None:
    for made, move in enumerate(moves):
        if round.is_over:
            raise InputError(f"There are moves after those that end the deal: {len(moves) - made}.")
        try:
            if (due := round.code_of(value := round.read_move(move))) != move:
                raise InputError(f"A gift is due, as in {due}.")
            round.make(value)
        except InputError as error:
            shown = move if round.is_bidding else show(card(str(move)[-2:]))
            deed = f"{shown} by {labels_for(names)[round.turn]}"
            number = 1 + sum(not move.is_bid for move in round.moves)
            which = f"The bid {deed}" if round.is_bidding else f"Move {number}, {deed},"
            raise InputError(f"{which} is illegal. {error}") from None


# Reading a file


class RecordedGame(NamedTuple):
    """The rounds of one game. Where they make a whole, each has the standings before it."""

    rounds: list[Round]
    names: list[str]
    bots: list[str | None] | None  # by seat, None for a person; a simulation does not say
    started: datetime | None = None
    has_coach: bool = True


@contextmanager
def _at_line(path: Path, number: int) -> Iterator[None]:
    """Add the place to any complaint."""
    try:
        yield
    except ValidationError as error:
        raise InputError(f"{path}, line {number}: {first_problem(error)}.") from None
    except InputError as error:
        raise InputError(f"{path}, line {number}: {error}") from None


def _lines_in(path: Path) -> Iterator[tuple[int, dict[str, object]]]:
    """Give the number and the fields of each line that is not blank."""
    deals = 0
    try:
        with path.open(encoding="utf-8-sig") as file:
            for number, line in enumerate(iter(lambda: file.readline(MAX_LINE + 1), ""), 1):
                if not line.isspace() or len(line) > MAX_LINE:
                    with _at_line(path, number):
                        fields = _numbered(_as_object(line), deals)
                    deals += 1
                    yield number, fields
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from None
    except UnicodeDecodeError:
        raise InputError(f"{path} is not UTF-8 text. Save it as UTF-8.") from None
    if not deals:
        raise InputError(f"{path} holds no deals.")


def _as_object(line: str) -> dict[str, object]:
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


def _game_rules_in(deal: RecordedDeal) -> GameRules | None:
    options = deal.line.game_rules
    return None if options is None else codec_of(deal.round.game).rules_from(options)


def read_results(path: Path) -> Iterator[tuple[int, Any, list[str], GameRules]]:
    """Give each line's number, fields, players and round's rules, without replaying its moves."""
    for number, fields in _lines_in(path):
        with _at_line(path, number):
            line, codec, names = _checked_line(fields)
            rules = codec.rules_in(line, list(map(parse_cards, line.hands)))
        yield number, line, names, rules


def _as_game(deals: list[RecordedDeal], rules: GameRules | None) -> RecordedGame:
    """Give the standings to each round that has all the earlier ones of the game before it."""
    rounds: list[Round] = []
    length, is_unbroken = len(rules.hand_sizes) if rules else 0, True
    for index, (line, round, _) in enumerate(deals):
        previous = rounds[-1] if rounds else None
        is_unbroken = is_unbroken and line.round == index + 1 <= length
        rounds.append(round.in_game(rules, previous) if is_unbroken else round)
        is_unbroken = is_unbroken and round.is_over
    line, _, names = deals[0]
    unnamed: list[str | None] = [OWN_BOT] * len(names)
    bots = line.bots if line.players else unnamed
    return RecordedGame(rounds, names, bots, line.started, line.coach)


def read_game(path: Path, game: int | None) -> tuple[RecordedGame, bool]:
    """Read one game of a record, the first unless named, and say whether there are others."""
    deals: list[RecordedDeal] = []
    rules, other_length, last_game = None, 0, 0
    for earlier, (number, fields) in enumerate(_lines_in(path)):
        with _at_line(path, number):
            place = DealPlace.model_validate(fields)
            last_game, game = place.game, place.game if game is None else game
            if place.game == game:
                deal = read_deal(fields)
                _check_belongs(deal, deals)
                rules = rules or _game_rules_in(deal)
                deals.append(deal)
                continue
            other_length = max(other_length, place.round)
            if earlier < CHECKED_LINES:
                read_deal(fields)
            elif deals:
                break
    if not deals:
        raise InputError(f"{path} has no game {game}. Its last is game {last_game}.")
    return _as_game(deals, rules or _simulated_rules(deals, other_length)), other_length > 0


def _simulated_rules(deals: list[RecordedDeal], other_length: int) -> GameRules | None:
    """Return the rules of a simulated game, or None unless all its rounds are there.

    An older record does not give the length of a game, but the other games in it show that.
    """
    line, first, _ = deals[0]
    length = line.rounds or (other_length if "seed" in line.model_fields_set else None)
    if len(deals) != length:
        return None
    alone = [deal.round.deal.rules for deal in deals]
    with suppress(InputError):  # rounds put together by hand may make no one game
        rules: GameRules = alone[0].with_options(codec_of(first.game).options_joining(alone))
        if rounds_of(rules).tobytes() == b"".join(rounds_of(each).tobytes() for each in alone):
            return rules
    return None


def _check_belongs(deal: RecordedDeal, earlier: list[RecordedDeal]) -> None:
    line = deal.line
    if line.drill:
        raise InputError("It is a drill's answer, and not a game. Progress reads those.")
    if any(other.line.round == line.round for other in earlier):
        raise InputError(f"Round {line.round} of game {line.game} is there twice.")
    if earlier and deal.names != earlier[0].names:
        raise InputError(f"Its players differ from those earlier in game {line.game}.")
    if earlier and deal.round.game is not earlier[0].round.game:
        both = f"{earlier[0].round.game.name} and {deal.round.game.name}"
        raise InputError(f"Game {line.game} has deals of both {both}.")


def read_drill(path: Path) -> list[RecordedGame]:
    """Read each answer of a drill as a game of its own. Any other record gives none."""
    answers: list[RecordedGame] = []
    for number, fields in _lines_in(path):
        if not (answers or fields.get("drill")):
            break
        with _at_line(path, number):
            deal = read_deal(fields)
            if not (deal.line.drill and deal.round.moves):
                raise InputError("It is not an answer to a drill.")
        answers.append(_as_game([deal], None))
    return answers


def read_saved_game(path: Path) -> tuple[RecordedGame, GameRules]:
    """Read a game that can be resumed: it has its rules, and every round so far in order."""
    deals: list[RecordedDeal] = []
    rules: Any = None
    for number, fields in _lines_in(path):
        with _at_line(path, number):
            deal = read_deal(fields)
            rules = rules or _game_rules_in(deal)
            if rules is None:
                raise InputError(
                    "It is a deal, but not the start of a saved game. "
                    "Open it with review, or name another file to play in."
                )
            _check_follows(deal, deals, rules)
        deals.append(deal)
    return _as_game(deals, rules), rules


def _check_follows(deal: RecordedDeal, earlier: list[RecordedDeal], rules: GameRules) -> None:
    line, index = deal.line, len(earlier)
    if index == len(rules.hand_sizes):
        raise InputError(f"The game ended with round {index}.")
    if line.round != index + 1:
        raise InputError(f"Round {index + 1} should come next, not round {line.round}.")
    if deal.round.position.rounds.tobytes() != rounds_of(rules)[index : index + 1].tobytes():
        raise InputError(f"Its rules are not those of this game's round {line.round}.")
    if not earlier:
        return
    last = earlier[-1]
    if not last.round.is_over:
        raise InputError(f"Round {index} is unfinished, so no round can follow it.")
    if (deal.names, line.bots, line.seed) != (last.names, last.line.bots, last.line.seed):
        raise InputError("Its players or its seed differ from those of the round before.")
    if deal.round.deal.dealer != last.round.deal.next_dealer:
        raise InputError(f"The dealer should be seat {last.round.deal.next_dealer}.")
