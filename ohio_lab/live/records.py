"""Deal records of live games, and reading any deal record back by replaying it."""

import json
from collections.abc import Sequence
from functools import lru_cache
from typing import Annotated, Any, NamedTuple

from pydantic import BaseModel, Field

from ohio_lab.ai.naming import is_built_in
from ohio_lab.base.errors import MAX_SEED, InputError, brief, whole_number
from ohio_lab.base.text import choose, plain
from ohio_lab.cards.notation import card, code, parse_cards
from ohio_lab.cards.sets import NO_CARD
from ohio_lab.compiler.bits import count, members
from ohio_lab.engine.workers import MAX_GAMES
from ohio_lab.games.ohio.game import OHIO
from ohio_lab.games.ohio.positions import read_trump
from ohio_lab.games.ohio.results import trump_code
from ohio_lab.games.ohio.round import OhioRound
from ohio_lab.games.ohio.state import MIN_PLAYERS
from ohio_lab.games.peskac.game import PESKAC
from ohio_lab.games.peskac.positions import UNSEEN_GIFT, read_moves
from ohio_lab.games.peskac.results import move_code
from ohio_lab.games.peskac.rules import PeskacRules
from ohio_lab.games.peskac.state import CARDS, GIFT, PLAYERS
from ohio_lab.live.dealing import KINDS, begin, check_hands, round_with_trump
from ohio_lab.live.players import MAX_LINE_UP, OWN_BOT, labels_for
from ohio_lab.live.rounds import Deal, Round, move_name
from ohio_lab.model.game import CardGame, game_of
from ohio_lab.model.match import MAX_PLAYERS, POINT, as_points, first_seat
from ohio_lab.model.rules import MAX_ROUNDS, GameRules, round_alone, with_options
from ohio_lab.store.records import RECORD_FORMAT, round_options

MATCH_DEALS = len(PeskacRules().schedule)


class Entry(NamedTuple):
    """A line of a record, replayed."""

    round: Round
    names: list[str]
    recipes: list[str | None]  # by seat: None for a person
    game_rules: GameRules | None = None  # on the first line of a live game


class _Heading(BaseModel):
    game: Annotated[int, Field(ge=0, le=MAX_GAMES)] = 0


class _Line(_Heading):
    round: Annotated[int, Field(ge=1, le=MAX_ROUNDS)]
    players: list[Annotated[str, Field(max_length=MAX_LINE_UP)]]
    hands: Annotated[list[list[str] | str], Field(min_length=MIN_PLAYERS, max_length=MAX_PLAYERS)]
    moves: list[str] | str
    scores: list[float] | None = None
    unfinished: bool | None = None
    seed: Annotated[int, Field(ge=0, le=MAX_SEED)] = 0
    rules: dict[str, Any] = {}
    bots: list[str | None] | None = None
    game_rules: dict[str, Any] | None = None


class _OhioLine(_Line):
    dealer: int
    trump: str | None
    bids: list[int | None]
    tricks: list[int] | None = None


def line_of(
    round: Round, names: Sequence[str], recipes: Sequence[str | None], **more: object
) -> str:
    """Write a round as a simulation would, with who the bots are and whether it is unfinished."""
    deal, cards = round.deal, [move for move in round.moves if not move.is_bid]
    fields: dict[str, Any] = {"format": RECORD_FORMAT, "kind": round.kind}
    fields |= {"game": deal.game, "round": deal.number}
    fields |= {"dealer": deal.dealer} if isinstance(round, OhioRound) else {}
    fields["players"] = names
    fields["hands"] = [[code(card) for card in members(hand)[::-1]] for hand in deal.hands]
    if isinstance(round, OhioRound):
        fields |= {"trump": trump_code(round.table), "bids": list(map(round.bid_of, deal.seats))}
    fields["moves"] = [move_code(move.value + GIFT * (move.verb == "give")) for move in cards]
    if round.is_over and isinstance(round, OhioRound):
        fields["tricks"] = list(map(round.tricks_of, deal.seats))
    fields |= {"scores": _scores_of(round)} if round.is_over else {"unfinished": True}
    footing = {"seed": deal.seed, "rules": round_options(deal.rules, 0), "bots": recipes}
    return json.dumps(fields | footing | more) + "\n"


def _scores_of(round: Round) -> list[float]:
    return [as_points(round.score_of(seat)) for seat in round.deal.seats]


def filled_in(fields: dict[str, Any], earlier: int) -> dict[str, Any]:
    """Supply what a deal of Peskac may leave out. `earlier` deals precede it in its file."""
    if plain(fields.get("kind")) not in PeskacRules().schedule:
        return fields
    game, index = divmod(earlier, MATCH_DEALS)
    place = {"round": index + 1} | ({} if "round" in fields else {"game": game})
    seats = [f"Seat {seat}" for seat in range(PLAYERS)]
    unnamed = {} if "players" in fields else {"players": seats, "bots": [OWN_BOT] * PLAYERS}
    return {"format": RECORD_FORMAT} | place | unnamed | fields


def game_number(fields: dict[str, Any]) -> int:
    return _Heading.model_validate(fields).game


def read_entry(fields: dict[str, Any]) -> Entry:
    """Replay one line, and refuse it unless every move, trick count and score is right."""
    for key in ("format", "kind"):
        if key not in fields:
            raise InputError(f"It is not a deal record: it has no {key}.")
    if plain(fields["format"]).removesuffix(".0") != str(RECORD_FORMAT):
        found = brief(fields["format"])
        raise InputError(f"This release reads format {RECORD_FORMAT}, not {found}.")
    kind = choose("kind", fields["kind"], KINDS)
    line = (_OhioLine if kind == "ohio" else _Line).model_validate(fields)
    for key in ("players", "bids", "tricks", "scores", "bots"):
        if (values := getattr(line, key, None)) is not None and len(values) != len(line.hands):
            raise InputError(f"There are {len(line.hands)} hands, but {len(values)} {key}.")
    if isinstance(line, _OhioLine):
        deal = _ohio_deal(line)
        round = _replayed(line, deal, *_ohio_moves(line, deal))
    else:
        round = _replayed(line, _peskac_deal(line, kind), [], _peskac_moves(line))
    _check_ending(line, round)
    recipes = line.bots or [name if is_built_in(name) else None for name in line.players]
    if line.game_rules is None:
        return Entry(round, line.players, recipes)
    game_rules = _rules_from(game_of(round.deal.rules), json.dumps(line.game_rules))
    return Entry(round, line.players, recipes, game_rules)


@lru_cache(maxsize=256)
def _rules_from(family: CardGame, options: str) -> Any:
    try:
        rules = with_options(family.usual_rules, json.loads(options))
        hash(rules)
    except TypeError:
        raise InputError("The stored scoring is not a table of numbers.") from None
    return rules


def _ohio_deal(line: _OhioLine) -> Deal:
    hands, (trumps, turned) = [parse_cards(hand) for hand in line.hands], read_trump(line.trump)
    sizes = [len(hand) for hand in hands]
    cards = max(sizes, key=sizes.count)
    check_hands(dict(enumerate(hands)), cards, turned)
    stated = _rules_from(OHIO, json.dumps({"players": len(hands)} | line.rules))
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
    return Deal(rules, _as_sets(hands), dealer, line.round, line.game, line.seed, trumps, turned)


def _peskac_deal(line: _Line, kind: str) -> Deal:
    hands, stated = list(map(parse_cards, line.hands)), _rules_from(PESKAC, json.dumps(line.rules))
    if len(hands) != PLAYERS:
        raise InputError(f"{kind.title()} seats {PLAYERS}, but there are {len(hands)} hands.")
    check_hands(dict(enumerate(hands)), CARDS, NO_CARD)
    if kind not in stated.schedule:
        raise InputError(f"Its kind is {kind}, but its rules deal {stated.schedule[0]}.")
    rules = round_alone(stated, stated.schedule.index(kind))
    dealer = (first_seat(line.game, line.round - 1, PLAYERS) - 1) % PLAYERS
    return Deal(rules, _as_sets(hands), dealer, line.round, line.game, line.seed)


def _as_sets(hands: list[list[int]]) -> tuple[int, ...]:
    return tuple(sum(1 << card for card in hand) for hand in hands)


def _peskac_moves(line: _Line) -> list[int]:
    moves = read_moves(line.moves)
    if any(move >= UNSEEN_GIFT for move in moves):
        raise InputError("A record must name the card of every gift, as in >KS.")
    return moves


def _ohio_moves(line: _OhioLine, deal: Deal) -> tuple[list[int], list[int]]:
    bids = [line.bids[deal.seat_at(position)] for position in deal.seats]
    made = [bid for bid in bids if bid is not None]
    cards = parse_cards(line.moves) if isinstance(line.moves, str) else list(map(card, line.moves))
    if None in bids[: len(bids) if cards else len(made)]:
        raise InputError(f"The bid of seat {deal.seat_at(bids.index(None))} is missing.")
    return made, cards


def _replayed(line: _Line, deal: Deal, bids: list[int], cards: list[int]) -> Round:
    """A card that was given has `GIFT` added to it."""
    round = begin(deal)
    for move in bids + cards:
        if round.is_over:
            excess = "more cards than were dealt"
            if round.kind == "sevens":
                excess = f"more than the {len(round.moves)} that end the deal"
            raise InputError(f"There are {len(cards)} moves, which is {excess}.")
        is_gift, value = (False, move) if round.is_bidding else divmod(move, GIFT)
        try:
            if is_gift != (round.verb == "give"):
                cause = "No gift is due." if is_gift else f"A gift is due, as in >{code(value)}."
                raise InputError(cause)
            round.make(value)
        except InputError as error:
            number = len(round.moves) - len(bids) + 1
            what = "The bid" if round.is_bidding else f"Move {number},"
            who = labels_for(line.players)[round.turn]
            by = f"{move_name(value, round.is_bidding)} by {who}{'' if round.is_bidding else ','}"
            raise InputError(f"{what} {by} is illegal. {error}") from None
    return round


def _check_ending(line: _Line, round: Round) -> None:
    deal = round.deal
    if not round.is_over:
        if line.unfinished:
            return
        played, dealt = count(round.table.played), deal.cards * len(deal.hands)
        raise InputError(f"The deal is cut short: {played} of its {dealt} cards are played.")
    tricks, scores = list(map(round.tricks_of, deal.seats)), _scores_of(round)
    if isinstance(line, _OhioLine) and line.tricks != tricks:
        raise InputError(f"The moves give tricks {tricks}, but the record has {line.tricks}.")
    stated = zip(line.scores or [], scores, strict=False)
    if not line.scores or not all(abs(given - due) < 0.5 / POINT for given, due in stated):
        raise InputError(f"The scores should be {scores}.")
