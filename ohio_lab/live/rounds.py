"""A round of any game, stepped a move at a time by the simulator's own rules, and told by seat."""

from abc import ABC, abstractmethod
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, ClassVar, NamedTuple, Self

from ohio_lab.base.errors import InputError
from ohio_lab.cards.notation import SUIT_NAMES, show
from ohio_lab.cards.sets import NO_CARD
from ohio_lab.cards.streams import BOTS_STREAM, deal_stream
from ohio_lab.compiler.bits import first_bit, members
from ohio_lab.compiler.jit import records
from ohio_lab.engine.seating import SeatedBot
from ohio_lab.model.game import game_of
from ohio_lab.model.match import seat_at
from ohio_lab.model.rules import GameRules, rounds_of
from ohio_lab.model.steps import is_over

SUIT_ORDER = (3, 2, 0, 1)  # the colours alternate


@dataclass(frozen=True)
class Deal:
    """A round as it lies before the first move."""

    rules: GameRules  # of this round alone
    hands: tuple[int, ...]  # by seat
    dealer: int  # the seat before position 0, which in Peskac has no other part to play
    number: int = 1
    game: int = 0
    seed: int = 0
    trumps: int = 0
    turned: int = NO_CARD

    @property
    def cards(self) -> int:
        return self.rules.hand_sizes[0]

    @property
    def seats(self) -> range:
        return range(len(self.hands))

    def seat_at(self, position: int) -> int:
        return seat_at(self.dealer + 1, position, len(self.hands))

    def position_of(self, seat: int) -> int:
        return (seat - self.dealer - 1) % len(self.hands)


class Move(NamedTuple):
    seat: int
    value: int  # a bid or a card
    verb: str  # bid, play, lay or give
    receiver: int | None = None  # of a gift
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
    winner: int | None  # until the trick is full


def move_name(value: int, is_bid: bool) -> str:
    return str(value) if is_bid else show(value)


class Round(ABC):
    """A deal and the moves made in it so far. `dealing.begin` makes one of the right kind."""

    kind: ClassVar[str]
    aim: ClassVar[str]  # what a hint gives the chance to do
    aims_met: ClassVar[str]  # the heading for a count of the rounds in which that was done
    stage_name: ClassVar[str] = "Trick"
    _play: Any  # the module of the game's rules

    def __init__(self, deal: Deal, moves: Iterable[Move] = ()) -> None:
        self.deal = deal
        self.moves: list[Move] = []
        self.tricks: list[Trick] = []
        self._rounds, self._deals = rounds_of(deal.rules), records(game_of(deal.rules).deal)
        self._round, self._state = self._rounds[0], self._deals[0]
        self.table = self._state.table
        for seat, hand in enumerate(deal.hands):
            self._state.hands[deal.position_of(seat)] = hand
        self._set_table(deal_stream(deal.seed, deal.game, deal.number - 1, BOTS_STREAM))
        for move in moves:
            self._apply(move.value)

    @abstractmethod
    def _set_table(self, bots_stream: int) -> None: ...

    @abstractmethod
    def _step(self, value: int) -> None: ...

    @property
    @abstractmethod
    def view(self) -> Any: ...

    @property
    @abstractmethod
    def name(self) -> str:
        """What follows the round's number in a title."""

    @abstractmethod
    def standing_of(self, seat: int) -> str:
        """Say whether a seat's round is `good` or `bad` as things stand, or is still `open`."""

    @abstractmethod
    def has_met_aim(self, seat: int) -> bool: ...

    @abstractmethod
    def mark_of(self, seat: int) -> str:
        """Return what the score sheet sets beside a seat's points."""

    @abstractmethod
    def outcome_of(self, seat: int) -> str:
        """Tell what a seat did in a finished round, in words that follow its name."""

    def rewound(self, steps: int) -> Self:
        """Return a new round with only the first `steps` moves made."""
        return type(self)(self.deal, self.moves[:steps])

    @property
    def is_over(self) -> bool:
        return bool(is_over(self.table))

    @property
    def verb(self) -> str:
        """What the player to move must do."""
        return "play"

    @property
    def is_bidding(self) -> bool:
        return self.verb == "bid"

    @property
    def turn(self) -> int:
        return self.deal.seat_at(int(self.table.turn))

    @property
    def receiver(self) -> int | None:
        """The seat that is waiting for a gift."""
        return None

    @property
    def stage(self) -> int:
        """The number of the trick that the next move belongs to, from 1; 0 for a bid."""
        return 0 if self.is_bidding else self.deal.cards + 1 - int(self.table.tricks_left)

    @property
    def legal(self) -> list[int]:
        return members(self.view.legal)

    @property
    def known(self) -> bytes:
        """The `DEAL` record with nothing in it but what the player to move knows."""
        known, position = records(self._deals.dtype), self.table.turn
        known["table"] = self._deals["table"]
        known["table"]["bots_stream"] = known["table"]["draws"] = 0
        for field in {"hands", "given"} & set(known.dtype.names or ()):
            known[field][0, position] = self._deals[field][0, position]
        return known.tobytes()

    def hand_of(self, seat: int) -> int:
        return int(self._state.hands[self.deal.position_of(seat)])

    def in_order(self, cards: int) -> list[int]:
        """Sort a set of cards as a player would hold them."""
        return sorted(members(cards), key=lambda card: (SUIT_ORDER.index(card >> 4), -card))

    def tricks_of(self, seat: int) -> int:
        return int(self.table.tricks[self.deal.position_of(seat)])

    def score_of(self, seat: int) -> int:
        """Return what a seat scored in a finished round, in hundredths of a point."""
        return int(self._play.score(self._round, self.table, self.deal.position_of(seat)))

    def task(self, labels: list[str]) -> str:
        """Say what is asked of the player to move."""
        view = self.view
        if not view.led:
            return "lead"
        led = SUIT_NAMES[first_bit(int(view.led)) >> 4]
        return (
            f"play: follow {led}" if view.legal & view.led else f"play: {led} led, and none in hand"
        )

    def make(self, move: int) -> None:
        """Make a move, or say why it is not allowed."""
        if not self.is_bidding and move not in members(self.view.hand):
            raise InputError(f"You do not hold {show(move)}.")
        if move not in self.legal:
            raise InputError(self._why_not(move))
        self._apply(move)

    def make_by(self, seated_bot: SeatedBot) -> None:
        self._apply(seated_bot.move(self._rounds, self._deals)[0])

    def _apply(self, value: int) -> None:
        move = Move(self.turn, value, self.verb, self.receiver)
        self._step(value)
        if move.verb == "give":
            move = move._replace(is_face_down=not self.table.played >> value & 1)
        self.moves.append(move)
        if move.verb == "play":
            is_lead = not self.tricks or self.tricks[-1].winner is not None
            earlier = () if is_lead else self.tricks.pop().moves
            self.tricks.append(Trick((*earlier, move), None if self.table.trick else self.turn))

    def _why_not(self, move: int) -> str:
        view = self.view
        owed = SUIT_NAMES[first_bit(int(view.legal)) >> 4]
        duty = f"follow {owed}" if view.legal & view.led else f"trump with one of your {owed}"
        return f"You cannot play {show(move)}: you must {duty}."
