"""A round of any game, stepped a move at a time by the simulator's own rules, and told by seat.

Live play, reviews and the reading of records all use this. `Round` suits a plain trick game, and a
game with bids or gifts names a subclass in its `CardGame.replay`.
"""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, NamedTuple, Self

import numpy as np

from ohio_lab.base.errors import InputError
from ohio_lab.cards.notation import SUIT_NAMES, show
from ohio_lab.cards.sets import NO_CARD
from ohio_lab.cards.streams import BOTS_STREAM, CARDS_STREAM, deal_stream
from ohio_lab.compiler.bits import first_bit, members
from ohio_lab.compiler.jit import kernel, records
from ohio_lab.core.deals import FixedHands, deal_round, start_play
from ohio_lab.core.game import Part, game_of
from ohio_lab.core.match import match_before, remember
from ohio_lab.core.rules import GameRules, rounds_of
from ohio_lab.core.steps import Position, apply_move, is_over, score, view_of


@dataclass(frozen=True, eq=False)
class Deal:
    """A round as it lies before the first move."""

    rules: GameRules  # of this round alone
    hands: tuple[int, ...]  # by seat
    dealer: int  # the seat before position 0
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
        return (self.dealer + 1 + position) % len(self.hands)

    def position_of(self, seat: int) -> int:
        return (seat - self.dealer - 1) % len(self.hands)

    @cached_property
    def past_tables(self) -> np.ndarray:
        """The `TABLE` of each earlier round as it ended, for bots to look back on."""
        earlier = [*self.previous.deal.past_tables, self.previous.table] if self.previous else []
        tables = records(game_of(self.rules).table, len(earlier))
        for index, table in enumerate(earlier):
            tables[index] = table
        return tables


class Move(NamedTuple):
    seat: int
    value: int  # a bid or a card
    verb: str  # such as bid, play or give
    receiver: int | None = None  # of a gift
    is_face_down: bool = False

    @property
    def is_bid(self) -> bool:
        return self.verb == "bid"

    @property
    def is_gift(self) -> bool:
        return self.receiver is not None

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
def _step(rounds: np.ndarray, deals: np.ndarray, move: int) -> None:
    apply_move(rounds[0], deals[0], move)


class Round(Part):
    """A deal and the moves made in it so far. `begin` makes one of the game's own class."""

    home = "rules.round"
    private_fields: tuple[str, ...] = ()  # of the `DEAL`, by position: each knows their own

    def __init__(self, deal: Deal, moves: Iterable[Move] = ()) -> None:
        self.deal, self.game = deal, game_of(deal.rules)
        self.kind = deal.rules.kind
        self.moves: list[Move] = []
        self.tricks: list[Trick] = []
        self.totals_before: list[int] = (
            deal.previous.totals if deal.previous else [0] * len(deal.hands)
        )

        rounds, deals = rounds_of(deal.rules)[:1].view(np.recarray), records(self.game.deal)
        self.position = Position(rounds, deals)  # which holds every hand
        self.rules, self.state, self.table = rounds[0], deals[0], deals[0].table
        by_position = [deal.seat_at(position) for position in deal.seats]
        self.state.hands[: len(deal.hands)] = [deal.hands[seat] for seat in by_position]
        self.state.trumps, self.state.turned = deal.trumps, deal.turned
        totals = [self.totals_before[seat] for seat in by_position]
        game_rounds = rounds_of(deal.game_rules or deal.rules)
        index = deal.number - 1 if deal.game_rules else 0
        deals["table"]["match"] = match_before(game_rounds, index, totals)
        remember(self.table.match, game_rounds, deal.past_tables)
        stream = deal_stream(deal.seed, deal.game, deal.number - 1, BOTS_STREAM)
        start_play(self.rules, self.state, stream)
        for move in moves:
            self.apply(move.value)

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
    def is_over(self) -> bool:
        return bool(is_over(self.table))

    @property
    def turn(self) -> int:
        return self.deal.seat_at(int(self.table.turn))

    @property
    def verb(self) -> str:
        """What the player to move must do. Cards that they `play` make tricks."""
        return "play"

    @property
    def is_bidding(self) -> bool:
        return self.verb == "bid"

    @property
    def receiver(self) -> int | None:
        """The seat that is waiting for a gift."""
        return None

    @property
    def legal(self) -> list[int]:
        return members(self.view.legal)

    def hand_of(self, seat: int) -> int:
        return int(self.state.hands[self.deal.position_of(seat)])

    def tricks_of(self, seat: int) -> int:
        return int(self.table.tricks[self.deal.position_of(seat)])

    def score_of(self, seat: int) -> int:
        """Return what a seat scored in a finished round, in hundredths of a point."""
        return int(score(self.rules, self.table, self.deal.position_of(seat)))

    @property
    def totals(self) -> list[int]:
        """Each seat's total in hundredths. It includes this round once that is over."""
        if not self.is_over:
            return self.totals_before
        return [total + self.score_of(seat) for seat, total in enumerate(self.totals_before)]

    def make(self, move: int) -> None:
        """Make a move, or say why it is not allowed."""
        view = self.view
        if not self.is_bidding and move not in members(view.hand):
            raise InputError(f"You do not hold {show(move)}.")
        if move not in members(view.legal):
            raise InputError(self.why_not(move))
        self.apply(move)

    def apply(self, value: int) -> None:
        """Make a move that is known to be legal."""
        move = Move(self.turn, value, self.verb, self.receiver)
        _step(*self.position, value)
        if move.is_gift:
            move = move._replace(is_face_down=not self.table.played >> value & 1)
        self.moves.append(move)
        if move.verb == "play":
            is_lead = not self.tricks or self.tricks[-1].winner is not None
            earlier = () if is_lead else self.tricks.pop().moves
            self.tricks.append(Trick((*earlier, move), None if self.table.trick else self.turn))

    def why_not(self, move: int) -> str:
        """Explain why the player to move may not make this bid, or use this card of theirs."""
        view = self.view
        if view.legal & view.led:
            return f"You cannot play {show(move)}: you must follow {suit_name(view.led)}."
        return f"You cannot play {show(move)} now."


def begin(deal: Deal) -> Round:
    """Return the round of a deal, before its first move."""
    return Round.class_for(game_of(deal.rules), deal.rules.kind)(deal)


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
    index, players, hands = previous.deal.number if previous else 0, rules.players, hands or {}
    alone, deals = rules.round_alone(index), records(game_of(rules).deal)
    check_cards(alone, hands, turned)
    seats = [(dealer + 1 + position) % players for position in range(players)]
    source = FixedHands(tuple(as_set(hands.get(seat, [])) for seat in seats), turned=turned)
    stream = deal_stream(seed, game, index, CARDS_STREAM)
    deal_round(rounds_of(alone), deals, stream, source(range(1), 1)[0])
    dealt = deals[0]
    deal = Deal(
        alone,
        tuple(int(dealt.hands[seats.index(seat)]) for seat in range(players)),
        dealer,
        index + 1,
        game,
        seed,
        trumps=int(dealt.trumps),
        turned=int(dealt.turned),
        game_rules=rules,
        previous=previous,
    )
    return begin(deal)


def as_set(cards: Iterable[int]) -> int:
    return sum(1 << card for card in cards)


def check_cards(rules: GameRules, hands: Mapping[int, list[int]], turned: int) -> None:
    """Refuse hands, given by seat, and a turned card that a round's deck cannot have dealt."""
    cards, deck = rules.hand_sizes[0], members(rounds_of(rules)[0].deck)
    seen = [] if turned == NO_CARD else [turned]
    for seat, hand in hands.items():
        if len(hand) != cards:
            raise InputError(f"The hand of seat {seat} should have {cards} cards, not {len(hand)}.")
        for card in hand:
            if card == turned:
                raise InputError(f"{show(card)} is the turned card, so it cannot be in a hand.")
            if card in seen:
                raise InputError(f"{show(card)} is in two hands.")
            seen.append(card)
    for card in seen:
        if card not in deck:
            raise InputError(f"{show(card)} is not in this game's deck of {len(deck)} cards.")
