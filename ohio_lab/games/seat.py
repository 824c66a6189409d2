"""What the player to move can see in every game."""

from ohio_lab.core.jit import Record, inline
from ohio_lab.core.streams import draw, scale_below, scale_to_fraction


class SeatView:
    hand: int
    legal: int
    round_: Record
    table_: Record

    @property
    def moves_made(self) -> int:
        raise NotImplementedError

    @property
    def players(self) -> int:
        return self.round_.players

    @property
    def position(self) -> int:
        """The player's place at the table. In Ohio, 0 bids first and the dealer is last."""
        return self.table_.turn

    @property
    def played(self) -> int:
        """The set of cards played or laid so far, this trick included."""
        return self.table_.played

    @property
    def trick(self) -> int:
        """The set of cards in this trick."""
        return self.table_.trick

    @property
    def led(self) -> int:
        """The set of all cards in the suit led; empty when the player leads."""
        return self.table_.led

    @property
    def winning(self) -> int:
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

    def tricks_of(self, position: int) -> int:
        """Return how many tricks a player has taken."""
        return self.table_.tricks[position % self.round_.players]

    def voids_of(self, position: int) -> int:
        """Return the set of all cards in the suits that a player has shown out of."""
        return self.table_.voids[position % self.round_.players]

    def random(self) -> float:
        """Return a random number from 0 up to 1 that follows from the run's seed."""
        return scale_to_fraction(_next_draw(self.table_, self.moves_made))

    def random_below(self, limit: int) -> int:
        """Return a random whole number from 0 to `limit` - 1 that follows from the run's seed."""
        return scale_below(_next_draw(self.table_, self.moves_made), limit)


@inline
def _next_draw(table: Record, moves_made: int) -> int:
    """Draw for the move in hand. Each move starts afresh, so no bot's draws shift another's."""
    table.draws += 1
    return draw(table.bots_stream, (moves_made << 40) + table.draws)
