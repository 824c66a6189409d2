"""One round, stepped a move at a time by the simulator's own rules, and told by seat."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

from ohio_lab.core.bits import first_bit, members
from ohio_lab.core.errors import InputError
from ohio_lab.core.jit import kernel, records
from ohio_lab.core.notation import SUIT_NAMES, show
from ohio_lab.core.streams import BOTS_STREAM, deal_stream
from ohio_lab.engine.asking import Asker
from ohio_lab.engine.loop import seat_at
from ohio_lab.games.ohio import play
from ohio_lab.games.ohio.rules import Rules
from ohio_lab.games.ohio.state import DEAL, NO_BID
from ohio_lab.games.ohio.view import View, view_of
from ohio_lab.games.rulebook import rounds_of

_apply_move = kernel(play.apply_move)


@dataclass(frozen=True)
class Deal:
    """A round as it lies before the first bid."""

    rules: Rules  # of this round alone
    hands: tuple[int, ...]  # by seat
    trumps: int
    turned: int
    dealer: int
    number: int = 1
    game: int = 0
    seed: int = 0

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
    is_bid: bool

    def __str__(self) -> str:
        return move_name(self.value, self.is_bid)


class Trick(NamedTuple):
    moves: tuple[Move, ...]
    winner: int | None  # until the trick is full


def move_name(value: int, is_bid: bool) -> str:
    return str(value) if is_bid else show(value)


class Round:
    """A deal and the moves made in it so far."""

    def __init__(self, deal: Deal, moves: Iterable[Move] = ()) -> None:
        self.deal = deal
        self.moves: list[Move] = []
        self.tricks: list[Trick] = []
        self._rounds, self._deals = rounds_of(deal.rules), records(DEAL)
        self._round, self._state = self._rounds[0], self._deals[0]
        self.table = self._state.table
        stream = deal_stream(deal.seed, deal.game, deal.number - 1, BOTS_STREAM)
        play.clear_table(self._round, self.table, deal.trumps, deal.turned, stream)
        for seat, hand in enumerate(deal.hands):
            self._state.hands[deal.position_of(seat)] = hand
        for move in moves:
            self._apply(move.value)

    def rewound(self, steps: int) -> "Round":
        """Return a new round with only the first `steps` moves made."""
        return Round(self.deal, self.moves[:steps])

    @property
    def view(self) -> View:
        return view_of(self._round, self._state)

    @property
    def is_over(self) -> bool:
        return bool(play.is_over(self.table))

    @property
    def is_bidding(self) -> bool:
        return bool(play.is_bidding(self._round, self.table))

    @property
    def turn(self) -> int:
        return self.deal.seat_at(int(self.table.turn))

    @property
    def legal(self) -> list[int]:
        return members(self.view.legal)

    def hand_of(self, seat: int) -> int:
        return int(self._state.hands[self.deal.position_of(seat)])

    def bid_of(self, seat: int) -> int | None:
        """Return a seat's bid, even if it is still sealed."""
        position = self.deal.position_of(seat)
        return self.moves[position].value if position < len(self.moves) else None

    def is_heard(self, seat: int) -> bool:
        return bool(self.table.bids[self.deal.position_of(seat)] != NO_BID)

    def tricks_of(self, seat: int) -> int:
        return int(self.table.tricks[self.deal.position_of(seat)])

    def score_of(self, seat: int) -> int:
        """Return what a seat scored in a finished round, in hundredths of a point."""
        return int(play.score(self._round, self.table, self.deal.position_of(seat)))

    def make(self, move: int) -> None:
        """Make a bid or play a card, or say why it is not allowed."""
        if move not in self.legal:
            raise InputError(self._why_not(move))
        self._apply(move)

    def make_by(self, asker: Asker) -> None:
        self._apply(asker.move(self._rounds, self._deals)[0])

    def _apply(self, value: int) -> None:
        move = Move(self.turn, value, self.is_bidding)
        _apply_move(self._round, self._state, value)
        self.moves.append(move)
        if not move.is_bid:
            is_lead = not self.tricks or self.tricks[-1].winner is not None
            earlier = () if is_lead else self.tricks.pop().moves
            self.tricks.append(Trick((*earlier, move), None if self.table.trick else self.turn))

    def _why_not(self, move: int) -> str:
        view, cards = self.view, self.deal.cards
        if view.bidding and 0 <= move <= cards:
            return f"The dealer may not bid {move}: the bids must not add up to {cards}."
        if view.bidding:
            return f"A bid must be from 0 to {cards}, not {move}."
        if move not in members(view.hand):
            return f"You do not hold {show(move)}."
        owed = SUIT_NAMES[first_bit(int(view.legal)) >> 4]
        duty = f"follow {owed}" if view.legal & view.led else f"trump with one of your {owed}"
        return f"You cannot play {show(move)}: you must {duty}."
