"""What the player to move can see in every game, and how a seat's policy is asked for a move."""

from typing import Annotated

import numpy as np

from ohio_lab.cards.streams import SCALE_LIMIT, draw, scale_below, scale_to_fraction
from ohio_lab.compiler.bits import count, nth_bit
from ohio_lab.compiler.calls import call_at
from ohio_lab.compiler.jit import Record, inline
from ohio_lab.core.match import POINT

# Plain numbers to our own bots. A user's bot is given them as `Card` and `Cards`.
OneCard = Annotated[int, "card"]
CardSet = Annotated[int, "cards"]


class SeatView:
    hand: CardSet
    legal: CardSet
    round_: Record
    table_: Record

    @property
    def bidding(self) -> bool:
        """Whether a bid is wanted, and not a card."""
        return False

    @property
    def moves_made(self) -> int:
        """How many moves there have been in this round. Bids are not among them."""
        return count(self.table_.played)

    @property
    def decisions_made(self) -> int:
        """How many moves and bids there have been in this round."""
        return self.moves_made

    @property
    def unseen(self) -> CardSet:
        """The set of cards that are in other hands or were not dealt."""
        return self.round_.deck & ~(self.hand | self.table_.played)

    @property
    def players(self) -> int:
        return self.round_.players

    @property
    def position(self) -> int:
        """The player's place at the table. In Ohio, 0 bids first and the dealer is last."""
        return self.table_.turn

    @property
    def played(self) -> CardSet:
        """The set of cards played or laid so far, this trick included."""
        return self.table_.played

    @property
    def trick(self) -> CardSet:
        """The set of cards in this trick."""
        return self.table_.trick

    @property
    def led(self) -> CardSet:
        """The set of all cards in the suit led; empty when the player leads."""
        return self.table_.led

    @property
    def winning(self) -> OneCard:
        """The card that is winning this trick, or -1."""
        return self.table_.winning

    @property
    def winner(self) -> int:
        """The position that is winning this trick, or -1."""
        return self.table_.winner

    @property
    def tricks_left(self) -> int:
        """How many tricks remain, this one included."""
        return self.table_.tricks_left

    @property
    def round(self) -> int:
        """The number of this round, from 1."""
        return self.table_.match.index + 1

    @property
    def rounds_left(self) -> int:
        """How many rounds follow this one."""
        return self.table_.match.rounds_left

    def total_of(self, position: int) -> float:
        """Return a player's points from the rounds before this one."""
        return self.table_.match.totals[position % self.round_.players] / POINT

    def tricks_of(self, position: int) -> int:
        """Return how many tricks a player has taken."""
        return self.table_.tricks[position % self.round_.players]

    def voids_of(self, position: int) -> CardSet:
        """Return the set of all cards in the suits that a player has shown out of."""
        return self.table_.voids[position % self.round_.players]

    def random(self) -> float:
        """Return a random number from 0 up to 1 that follows from the run's seed."""
        return scale_to_fraction(_next_draw(self.table_, self.decisions_made))

    def random_below(self, limit: int) -> int:
        """Return a random whole number from 0 to `limit` - 1 that follows from the run's seed."""
        bits = _next_draw(self.table_, self.decisions_made)
        if limit < 1:
            raise ValueError("random_below needs a limit of 1 or more")
        return scale_below(bits, limit) if limit <= SCALE_LIMIT else bits % int(limit)


@inline
def _next_draw(table: Record, decisions_made: int) -> int:
    """Draw for the move in hand. Each move starts afresh, so no bot's draws shift another's."""
    table.draws += 1
    return draw(table.bots_stream, (decisions_made << 40) + table.draws)


# A seat's two policies, each as the address of its kernel and that of its settings. The salt sets
# its random draws apart from another bot's. Habits are noted only if a bot at the table reads them.
SEAT = np.dtype(
    [("bidder", "i8", (2,)), ("player", "i8", (2,)), ("salt", "i4"), ("notes_habits", "i4")],
    align=True,
)
BY_LOT = 1  # in place of a kernel's address, for a random move: a call would cost more than it


@inline
def policy_for(seat: Record, view: SeatView) -> tuple[int, int]:
    policy = seat.bidder if view.bidding else seat.player
    return policy[0], policy[1]


@inline
def any_move(view: SeatView) -> int:
    return nth_bit(view.legal, view.random_below(count(view.legal)))


@inline
def ask(seat: Record, view: SeatView) -> int:
    """Return the move of the bot in `seat`."""
    function, settings = policy_for(seat, view)
    return any_move(view) if function == BY_LOT else call_at(function, (view, settings))


@inline
def is_legal(view: SeatView, move: int) -> bool:
    return 0 <= move < 64 and view.legal >> move & 1 != 0
