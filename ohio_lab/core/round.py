"""A round of any game, stepped a move at a time by the simulator's own rules, and told by seat.

This is what a `State` steps, and so do records and typed positions when they are replayed. `Round`
suits a plain trick game, and any other has a subclass in its `rules/round.py`.
"""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from functools import cache, cached_property, lru_cache
from itertools import zip_longest
from typing import Any, NamedTuple, Self, TypeVar

import numpy as np

from ohio_lab.base.errors import InputError, brief
from ohio_lab.cards.notation import CARD_NUMBERS, SUIT_NAMES, card, code, show
from ohio_lab.cards.sets import NO_CARD
from ohio_lab.cards.streams import BOTS_STREAM, CARDS_STREAM, deal_stream
from ohio_lab.compiler.bits import first_bit, members
from ohio_lab.compiler.jit import Kernel, Record, entry_point, kernel, records
from ohio_lab.compiler.memory import copy_array
from ohio_lab.core.deals import PLACEMENT, FixedHands, deal_round, start_play
from ohio_lab.core.game import CardGame, Part, game_of
from ohio_lab.core.match import begin_match, next_round, remember
from ohio_lab.core.rules import GameRules, rounds_of
from ohio_lab.core.steps import (
    Position,
    apply_move,
    is_over,
    note_habits,
    receiver_of,
    score,
    view_of,
)
from ohio_lab.core.worlds import can_fill, new_world

T = TypeVar("T")
NONE_PLACED = np.zeros(0, PLACEMENT)
NO_MOVE = -2  # to step with, so as only to look


@dataclass(frozen=True, eq=False)
class Deal:
    """A round as it lies before the first move."""

    rules: GameRules  # of this round alone
    hands: tuple[int, ...]  # by seat
    dealer: int  # the seat at the rules' `dealer_position`
    number: int = 1
    game: int = 0
    seed: int = 0
    trumps: int = 0
    turned: int = NO_CARD
    # The standings follow from these two. A lone round has neither.
    game_rules: GameRules | None = None
    previous: "Round | None" = None

    @property
    def cards(self) -> int:
        return self.rules.hand_sizes[0]

    @property
    def seats(self) -> range:
        return range(len(self.hands))

    def seat_at(self, position: int) -> int:
        return (self.dealer - self.rules.dealer_position + position) % len(self.hands)

    def position_of(self, seat: int) -> int:
        return (seat - self.dealer + self.rules.dealer_position) % len(self.hands)

    @property
    def next_dealer(self) -> int:
        return (self.dealer + 1) % len(self.hands)

    @cached_property
    def past_tables(self) -> np.ndarray:
        """The `TABLE` of each earlier round as it ended, for bots to look back on."""
        tables = records(game_of(self.rules).table, self.number - 1 if self.previous else 0)
        if self.previous:
            tables[:-1], tables[-1] = self.previous.deal.past_tables, self.previous.table
        return tables


class Move(NamedTuple):
    seat: int
    value: int  # a bid or a card
    verb: str  # such as bid, play or give
    receiver: int | None = None  # of a card that is passed to another player
    is_face_down: bool = False

    @property
    def is_bid(self) -> bool:
        return self.verb == "bid"

    def is_seen_by(self, viewer: int | None) -> bool:
        return not self.is_face_down or viewer in (self.seat, self.receiver)

    def __str__(self) -> str:
        return move_name(self.value, self.is_bid)


class Trick(NamedTuple):
    moves: tuple[Move, ...]
    winner: int | None  # None until the trick is full


def move_name(value: int, is_bid: bool) -> str:
    return str(value) if is_bid else show(value)


def suit_name(cards: int) -> str:
    """Name the suit of a set of cards that all have the same one."""
    return SUIT_NAMES[first_bit(int(cards)) >> 4]


@kernel
def _begin(
    rounds: np.ndarray, index: int, deals: np.ndarray, by_position: np.ndarray, trumps: int,
    turned: int, stream: int, earlier: np.ndarray,
) -> None:  # fmt: skip
    """Begin round `index` of a game, with each hand and total, after any `earlier` deal."""
    deal, match = deals[0], deals[0].table.match
    begin_match(match, rounds)
    for _ in range(index):
        next_round(match, rounds)
    for position in range(len(by_position)):
        deal.hands[position] = by_position[position, 0]
        match.totals[position] = by_position[position, 1]
    if len(earlier):
        copy_array(match.habits, earlier[0].table.match.habits)
        note_habits(rounds[index - 1], earlier[0].table, match)
    deal.trumps, deal.turned = trumps, turned
    start_play(rounds[index], deal, stream)


@kernel
def _step(
    rounds: np.ndarray, deals: np.ndarray, move: int, scores: np.ndarray
) -> tuple[int, int, int, int, bool, bool]:
    """Make any move, and return what Python would be slow to read from the records."""
    round, deal = rounds[0], deals[0]
    table = deal.table
    if move != NO_MOVE:
        apply_move(round, deal, move)
    for position in range(round.players if is_over(table) else 0):
        scores[position] = score(round, table, position)
    view = view_of(round, deal)
    return table.turn, view.legal, table.played, receiver_of(table), view.bidding, is_over(table)


@cache
def _stepper(game: CardGame) -> Kernel:
    return entry_point(
        _step, np.zeros(1, game.round), np.zeros(1, game.deal), 0, np.zeros(1, np.int64)
    )


class Round(Part):
    """A deal and the moves made in it so far. `begin` makes one of the game's own class."""

    home = "rules.round"
    private_fields: tuple[str, ...] = ()  # of the `DEAL`, by position: each knows their own

    turn: int  # the seat to move
    receiver: int | None  # the seat to which the next card is passed
    is_bidding: bool
    is_over: bool

    def __init__(self, deal: Deal, moves: Iterable[Move] = ()) -> None:
        self.deal, self.game, self.kind = deal, game_of(deal.rules), deal.rules.kind
        self.moves: list[Move] = []
        self.totals_before: list[int] = (
            deal.previous.totals if deal.previous else [0] * len(deal.hands)
        )
        self._seats = [deal.seat_at(position) for position in deal.seats]
        self._game_rounds = np.asarray(rounds_of(deal.game_rules or deal.rules))
        index = deal.number - 1 if deal.game_rules else 0
        self._rounds, self._deals = self._game_rounds[index:][:1], np.zeros(1, self.game.deal)
        self._scores = np.zeros(len(deal.hands), np.int64)
        by_position = np.array([(deal.hands[n], self.totals_before[n]) for n in self._seats])
        stream = deal_stream(deal.seed, deal.game, deal.number - 1, BOTS_STREAM)
        earlier = deal.previous._deals if deal.previous and index else self._deals[:0]
        _begin(
            self._game_rounds, index, self._deals, by_position, deal.trumps, deal.turned, stream,
            earlier,
        )  # fmt: skip
        self._step = _stepper(self.game)
        self._advance(NO_MOVE)
        for move in moves:
            self.apply(move.value)

    def _advance(self, move: int) -> None:
        turn, self._legal, self._played, receiver, self.is_bidding, self.is_over = self._step(
            self._rounds, self._deals, move, self._scores
        )
        self.turn = self._seats[turn]
        self.receiver = None if receiver < 0 else self._seats[receiver]

    def copy(self) -> Self:
        twin = object.__new__(type(self))
        # The cached properties are views of this round's own memory.
        vars(twin).update({k: v for k, v in vars(self).items() if not hasattr(Round, k)})
        twin._deals = np.frombuffer(bytearray(self._deals.data), self._deals.dtype)
        twin._scores, twin.moves = self._scores.copy(), self.moves.copy()
        return twin

    @cached_property
    def position(self) -> Position:
        """The round's records, which hold every hand."""
        deals = self._deals.view(np.recarray)
        remember(deals[0].table.match, self._game_rounds, self.deal.past_tables)
        return Position(self._rounds.view(np.recarray), deals)

    @cached_property
    def rules(self) -> Record:
        return self.position.rounds[0]

    @cached_property
    def state(self) -> Record:
        return self.position.deals[0]

    @cached_property
    def table(self) -> Record:
        return self.state.table

    def rewound(self, steps: int) -> Self:
        """Return a new round with only the first `steps` moves made."""
        return type(self)(self.deal, self.moves[:steps])

    def in_game(self, game_rules: GameRules | None, previous: "Round | None") -> Self:
        """Return the same round with the standings that `previous` left, or as a lone round."""
        deal = replace(self.deal, game_rules=game_rules, previous=previous)
        return type(self)(deal, self.moves)

    @property
    def view(self) -> Any:
        return view_of(self.rules, self.state)

    def view_from(self, seat: int) -> Any:
        """Return what a seat would see if it were to move."""
        deals = self.position.deals.copy()
        deals["table"]["turn"] = self.deal.position_of(seat)
        return Position(self.position.rounds, deals).view

    @property
    def known(self) -> Position:
        """The position with nothing in it but what the player to move knows."""
        deals, position = self.position.deals, self.table.turn
        known = records(deals.dtype)
        for field in ("table", "trumps", "turned"):
            known[field] = deals[field]
        known["table"]["bots_stream"] = known["table"]["draws"] = 0
        known["hands"][0, position] = self.view.hand
        for field in self.private_fields:
            known[field][0, position] = deals[field][0, position]
        return Position(self.position.rounds, known)

    def cards_on_show(self, viewer: int) -> dict[int, int]:
        """Return by seat any card in another's hand that `viewer` may see."""
        return {}

    @property
    def verb(self) -> str:
        """What the player to move must do. Cards that they `play` make tricks."""
        return "bid" if self.is_bidding else "play"

    @property
    def legal(self) -> list[int]:
        return [] if self.is_over else members(self._legal)

    @property
    def tricks(self) -> list[Trick]:
        """The tricks so far. Whoever takes one leads to the next."""
        cards, size = [move for move in self.moves if move.verb == "play"], len(self._seats)
        leaders = [*(move.seat for move in cards), self.turn][size::size]
        starts = range(0, len(cards), size)
        return [Trick(tuple(cards[n : n + size]), won) for n, won in zip_longest(starts, leaders)]

    def hand_of(self, seat: int) -> int:
        return int(self.state.hands[self.deal.position_of(seat)])

    def tricks_of(self, seat: int) -> int:
        return int(self.table.tricks[self.deal.position_of(seat)])

    def score_of(self, seat: int) -> int:
        """Return what a seat scored in a finished round, in hundredths of a point."""
        return int(self._scores[self.deal.position_of(seat)])

    @property
    def totals(self) -> list[int]:
        """Each seat's total in hundredths. It includes this round once that is over."""
        if not self.is_over:
            return self.totals_before
        return [total + self.score_of(seat) for seat, total in enumerate(self.totals_before)]

    def code_of(self, move: int) -> int | str:
        """Write a move of the player to move as files have it: a bid's number, or `TH`."""
        return move if self.is_bidding else code(move)

    def read_move(self, move: object) -> int:
        """Read a move as `code_of` writes it, or a card as people type it."""
        if not self.is_bidding:
            if type(move) is int:
                raise InputError(f"A card is wanted, such as 'TH', and not the number {move}.")
            return CARD_NUMBERS.get(text := str(move)) or card(text)
        if type(move) is int:
            return move
        if not re.fullmatch(r"\s*[0-9]{1,9}\s*", str(move)):
            raise InputError(f"A bid is wanted, which is a whole number, and not {brief(move)}.")
        return int(str(move))

    def make(self, move: int) -> None:
        """Make a move, or say why it is not allowed."""
        if self.is_over:
            raise InputError("The round is over.")
        if not (0 <= move < 64 and self._legal >> move & 1):
            if not self.is_bidding and move not in members(self.view.hand):
                raise InputError(f"You do not hold {show(move)}.")
            raise InputError(self.why_not(move))
        self.apply(move)

    def apply(self, value: int) -> None:
        """Make a move that is known to be legal."""
        seat, verb, receiver, played = self.turn, self.verb, self.receiver, self._played
        self._advance(value)
        is_face_down = receiver is not None and self._played == played
        self.moves.append(Move(seat, value, verb, receiver, is_face_down))

    def suppose(self, hand: int, others: int = 0) -> int:
        """Give the player to move this hand, and each of the others that. Return the legal moves.

        It is for replaying a round whose hands are not known.
        """
        hands = self._deals["hands"][0]
        hands[:], hands[self.deal.position_of(self.turn)] = others, hand
        self._advance(NO_MOVE)
        return int(self._legal)

    @property
    def shown_out(self) -> int:
        """The set of all cards in the suits that the player to move has shown out of."""
        return int(self._deals["table"]["voids"][0, self.deal.position_of(self.turn)])

    def why_not(self, move: int) -> str:
        """Explain why the player to move may not make this bid, or use this card of theirs."""
        view = self.view
        if view.legal & view.led:
            return f"You cannot play {show(move)}: you must follow {suit_name(view.led)}."
        return f"You cannot play {show(move)} now."


def begin(deal: Deal) -> Round:
    """Return the round of a deal, before its first move."""
    return Round.class_for(game_of(deal.rules), deal.rules.kind)(deal)


@lru_cache(maxsize=1024)
def round_alone(rules: GameRules, index: int) -> GameRules:
    """Return one round of a game, whose records are then worked out only once."""
    return rules.round_alone(index)


def unseen_round(rules: GameRules, trumps: int = 0, turned: int = NO_CARD) -> Round:
    """Begin a lone round whose hands are not known, with each seat's number as its position."""
    return begin(
        Deal(rules, (0,) * rules.players, rules.dealer_position, trumps=trumps, turned=turned)
    )


def new_round(
    rules: GameRules,
    seed: int,
    dealer: int,
    previous: Round | None = None,
    hands: Mapping[int, list[int]] | None = None,
    turned: int = NO_CARD,
    game: int = 0,
) -> Round:
    """Deal the round after `previous`, as a simulation's game number `game` has it from `seed`.

    `hands`, by seat, and the card `turned` are put in place, and the rest stays fairly shuffled.
    """
    index, players = previous.deal.number if previous else 0, rules.players
    alone, deals = round_alone(rules, index), np.zeros(1, game_of(rules).deal)
    first, placed = (dealer - rules.dealer_position) % players, NONE_PLACED
    if hands or turned != NO_CARD:
        check_cards(alone, given := hands or {}, turned)
        wanted = (as_set(given.get((first + n) % players, [])) for n in range(players))
        placed = FixedHands(tuple(wanted), turned=turned)(range(1), 1)[0]
    stream = deal_stream(seed, game, index, CARDS_STREAM)
    deal_round(np.asarray(rounds_of(alone)), deals, stream, placed)
    dealt = deals[0]
    sets = tuple(by_seat(dealt["hands"].tolist(), first, players))
    trumps, turned = int(dealt["trumps"]), int(dealt["turned"])
    return begin(Deal(alone, sets, dealer, index + 1, game, seed, trumps, turned, rules, previous))


def as_set(cards: Iterable[int]) -> int:
    return sum(1 << each for each in cards)


def check_cards(rules: GameRules, hands: Mapping[int, list[int]], turned: int) -> None:
    """Refuse hands, given by seat, and a turned card that a round's deck cannot have dealt."""
    cards, deck = rules.hand_sizes[0], members(rounds_of(rules)[0].deck)
    seen = [] if turned == NO_CARD else [turned]
    for seat, hand in hands.items():
        if len(hand) != cards:
            raise InputError(f"The hand of seat {seat} should have {cards} cards, not {len(hand)}.")
        for each in hand:
            if each == turned:
                raise InputError(f"{show(each)} is the turned card, so it cannot be in a hand.")
            if each in seen:
                raise InputError(f"{show(each)} is in two hands.")
            seen.append(each)
    for each in seen:
        if each not in deck:
            raise InputError(f"{show(each)} is not in this game's deck of {len(deck)} cards.")


def by_seat(by_position: list[T], first: int, players: int) -> list[T]:
    """Reorder a list by position, when the seat `first` is in position 0."""
    return by_position[players - first : players] + by_position[: players - first]


@kernel
def _can_deal(rounds: np.ndarray, deals: np.ndarray) -> bool:
    view = view_of(rounds[0], deals[0])
    return can_fill(view, new_world(), view.unseen)


def fits_a_deal(position: Position) -> bool:
    """Say whether the unseen cards can fill the other hands, given the suits that each lacks."""
    return not position.deals["table"]["voids"].any() or bool(_can_deal(*position))
