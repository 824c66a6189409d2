"""What the player to move can see in Minuses or Sevens."""

from dataclasses import dataclass

from ohio_lab.cards.sets import NO_CARD
from ohio_lab.cards.tricks import beating
from ohio_lab.compiler.bits import count, unsigned
from ohio_lab.compiler.jit import Record
from ohio_lab.compiler.structs import compile_struct
from ohio_lab.core import steps, worlds
from ohio_lab.core.view import CardSet, OneCard, SeatView
from ohio_lab.games.peskac.rules import minuses
from ohio_lab.games.peskac.rules.dtypes import (
    GIFT,
    HIDDEN_GIFT,
    NOBODY,
    PLAYERS,
    ROUND,
    SEVENS,
    TABLE,
)
from ohio_lab.games.peskac.rules.play import legal_moves


@dataclass(frozen=True)
class PeskacView(SeatView):
    """All that a bot is given in Peskac. Every move is a card: played, laid or given.

    `hand` is the set of cards held, and `legal` the set open to the player. `given` is the set
    that the player has given away, and has not seen since.
    """

    hand: CardSet
    legal: CardSet
    given: CardSet
    round_: Record
    table_: Record

    @property
    def sevens(self) -> bool:
        """Whether this deal is Sevens, and not Minuses."""
        return self.round_.kind == SEVENS

    @property
    def moves_made(self) -> int:
        """How many cards have been played, laid or given."""
        return self.table_.moves_made

    @property
    def winners(self) -> CardSet:
        """The set of legal cards that would be winning the trick once played."""
        if self.table_.led == 0:
            return self.legal
        return self.legal & beating(self.table_.winning, 0)

    @property
    def players_after(self) -> int:
        """How many players have yet to play to this trick, after this one."""
        return PLAYERS - 1 - count(self.table_.trick)

    @property
    def trick_points(self) -> int:
        """What this trick is worth as it stands."""
        return minuses.TRICK_POINTS - minuses.penalty(self.table_.trick)

    @property
    def giving(self) -> bool:
        """Whether a gift is wanted, for a player who cannot lay a card."""
        return self.table_.stuck != NOBODY

    @property
    def fitting(self) -> CardSet:
        """The set of cards, in any hand, that could be laid now."""
        return self.table_.fitting

    def cards_of(self, position: int) -> int:
        """Return how many cards a player holds."""
        return self.table_.held[position % PLAYERS]

    def points_of(self, position: int) -> int:
        """Return what a player has scored in this deal so far."""
        return self.table_.points[position % PLAYERS]

    def lacked_by(self, position: int) -> CardSet:
        """Return the set of cards that fitted whenever a player was stuck."""
        return self.table_.lacked[position % PLAYERS]

    def move(self, number: int) -> OneCard:
        """Return the card of move `number`, counting from 0, or -1 if none was shown."""
        shown = 0 <= number < self.table_.moves_made and self.table_.moves[number] != HIDDEN_GIFT
        return int(self.table_.moves[number]) % GIFT if shown else NO_CARD


compile_struct(PeskacView, round_=ROUND, table_=TABLE)


@steps.view_of.register(ROUND)
def view_of(round: Record, deal: Record) -> PeskacView:
    """Return what the player to move sees."""
    table = deal.table
    hand = deal.hands[unsigned(table.turn)]
    given = deal.given[unsigned(table.turn)] & ~(hand | table.played)
    return PeskacView(hand, legal_moves(round, table, hand), given, round, table)


@worlds.cards_held.register(PeskacView)
def _cards_held(view: PeskacView, position: int) -> int:
    return 0 if position == view.position else view.cards_of(position)
