"""Deals of Minuses and Sevens stepped by seat."""

from typing import NamedTuple

from ohio_lab.base.errors import InputError
from ohio_lab.cards.notation import SUIT_NAMES, code, show
from ohio_lab.cards.sets import rank_of
from ohio_lab.compiler.bits import members
from ohio_lab.core.round import Round
from ohio_lab.games.peskac.rules.dtypes import ACE_HIGH, ACE_LOW
from ohio_lab.games.peskac.rules.play import opening_card
from ohio_lab.games.peskac.rules.sevens import ACE, KING, SEVEN


class Slot(NamedTuple):
    """A card's place in the layout of Sevens."""

    card: int
    state: str  # laid, fitting or empty


def rank_name(card: int) -> str:
    return show(card)[:-1]


class PeskacRound(Round):
    """A deal of Minuses, and all that Sevens shares with it."""

    private_fields = ("given",)

    @property
    def opening_card(self) -> int:
        return opening_card(self.rules)

    def points_of(self, seat: int) -> int:
        """Return what a seat has scored so far."""
        return int(self.table.points[self.deal.position_of(seat)])

    def why_not(self, move: int) -> str:
        if self.moves:
            return super().why_not(move)
        opening = show(self.opening_card)
        return f"You cannot {self.verb} {show(move)}: the deal opens with {opening}."


class SevensRound(PeskacRound):
    serves = "sevens"

    @property
    def verb(self) -> str:
        return "lay" if self.receiver is None else "give"

    def code_of(self, move: int) -> str:
        return code(move) if self.receiver is None else f">{code(move)}"

    def read_move(self, move: object) -> int:
        if isinstance(move, str) and move.lstrip().startswith(">"):
            if self.receiver is None:
                raise InputError("No gift is due.")
            move = move.lstrip()[1:]
        return super().read_move(move)

    @property
    def ace_text(self) -> str:
        return {ACE_LOW: "Ace low", ACE_HIGH: "Ace high"}.get(self.rules.ace, "Ace low or high")

    @property
    def ranks(self) -> list[int]:
        """The rank of each place in a suit's row. An ace may have two."""
        low, high = ([ACE] if self.rules.ace & end else [] for end in (ACE_LOW, ACE_HIGH))
        return [*low, *range(ACE), *high]

    def row_of(self, suit: int) -> list[Slot]:
        """Lay out a suit. An ace that may go at either end lies at the end that it first fitted."""
        laid = [move.value for move in self.moves if not move.is_face_down]
        fitting = [] if self.is_over else members(self.table.fitting)
        row, two = [], 16 * suit
        for column, rank in enumerate(self.ranks):
            card = two + rank
            state = "laid" if card in laid else "fitting" if card in fitting else "empty"
            if rank == ACE and self.rules.ace == ACE_LOW | ACE_HIGH:
                if state == "laid":
                    is_here = (two in laid[: laid.index(card)]) == (column == 0)
                else:
                    is_here = (two + KING if column else two) in laid
                state = state if is_here else "empty"
            row.append(Slot(card, state))
        return row

    def why_not(self, move: int) -> str:
        if not self.moves:
            return super().why_not(move)
        if self.receiver is not None:
            return (
                f"You cannot give {show(move)}: "
                "after four turns with no card laid, a gift must not fit."
            )
        suit = move >> 4
        run = [rank_name(slot.card) for slot in self.row_of(suit) if slot.state == "laid"]
        if not run:
            cause = f"open with {show(16 * suit + SEVEN)}"
        else:
            cause = f"run from {run[0]} to {run[-1]}" if run[1:] else "have only the 7"
        ace = f", and the rule is {self.ace_text.lower()}" if rank_of(move) == ACE else ""
        return f"{show(move)} does not fit: {SUIT_NAMES[suit]} {cause}{ace}."
