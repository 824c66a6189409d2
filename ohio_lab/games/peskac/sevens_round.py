"""A deal of Sevens at the table."""

from typing import NamedTuple

from ohio_lab.cards.notation import SUIT_NAMES, show
from ohio_lab.cards.sets import rank_of
from ohio_lab.compiler.bits import members
from ohio_lab.games.peskac.round import PeskacRound
from ohio_lab.games.peskac.sevens import ACE, KING, SEVEN
from ohio_lab.games.peskac.state import ACE_HIGH, ACE_LOW, NOBODY
from ohio_lab.live.rounds import SUIT_ORDER, Move

PLACES = ("", "1st", "2nd", "3rd", "last")


class Slot(NamedTuple):
    """A card's place in the layout."""

    card: int
    state: str  # laid, fitting or empty


def rank_name(card: int) -> str:
    return show(card)[:-1]


def whose_turn(move: Move) -> int:
    """Being given a card is the receiver's turn."""
    return move.seat if move.receiver is None else move.receiver


class SevensRound(PeskacRound):
    kind, aim, aims_met = "sevens", "finish first", "Sevens won"
    stage_name = "Turn"

    @property
    def verb(self) -> str:
        return "lay" if self.receiver is None else "give"

    @property
    def receiver(self) -> int | None:
        stuck = int(self.table.stuck)
        return None if stuck == NOBODY else self.deal.seat_at(stuck)

    @property
    def stage(self) -> int:
        """How many times the turn has gone round, this time included."""
        seat = self.turn if self.receiver is None else self.receiver
        return 1 + sum(whose_turn(move) == seat for move in self.moves)

    @property
    def is_stalled(self) -> bool:
        """Whether the stall rule bars the giver from any card."""
        view = self.view
        return bool(view.giving and view.legal != view.hand)

    @property
    def ace_text(self) -> str:
        return {ACE_LOW: "Ace low", ACE_HIGH: "Ace high"}.get(self._round.ace, "Ace low or high")

    def in_order(self, cards: int) -> list[int]:
        """Sort a set of cards as they will lie in the layout."""
        ranks = self._ranks()
        return sorted(members(cards), key=lambda c: (SUIT_ORDER.index(c >> 4), ranks.index(c & 15)))

    def _ranks(self) -> list[int]:
        low, high = (bool(self._round.ace & end) for end in (ACE_LOW, ACE_HIGH))
        return [ACE] * low + list(range(ACE)) + [ACE] * high

    def row_of(self, suit: int) -> list[Slot]:
        """Lay out a suit. An ace that may go at either end lies at the end that it first fitted."""
        laid = [move.value for move in self.moves if not move.is_face_down]
        fitting, two = members(self.table.fitting) * (not self.is_over), 16 * suit
        row = []
        for column, rank in enumerate(self._ranks()):
            card = two + rank
            state = "laid" if card in laid else "fitting" if card in fitting else "empty"
            if rank == ACE and self._round.ace == ACE_LOW | ACE_HIGH:
                if state == "laid":
                    is_here = (two in laid[: laid.index(card)]) == (column == 0)
                else:
                    is_here = (two + KING if column else two) in laid
                state = state if is_here else "empty"
            row.append(Slot(card, state))
        return row

    def place_of(self, seat: int) -> str:
        return PLACES[self.table.places[self.deal.position_of(seat)]]

    mark_of = place_of

    def has_met_aim(self, seat: int) -> bool:
        return self.place_of(seat) == PLACES[1]

    def standing_of(self, seat: int) -> str:
        if seat == self.receiver or self.place_of(seat) == PLACES[-1]:
            return "bad"
        return "good" if self.has_met_aim(seat) else "open"

    def outcome_of(self, seat: int) -> str:
        return f"finished {self.place_of(seat)}, for {self.points_of(seat)}"

    def task(self, labels: list[str]) -> str:
        if self.receiver is not None:
            return f"give {labels[self.receiver]} a card{' that does not fit' * self.is_stalled}"
        return "lay a card" if self.moves else f"lay {show(self.opening_card)}"

    def _why_not(self, move: int) -> str:
        if not self.moves:
            return super()._why_not(move)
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
        ace = f", and the rule is {self.ace_text.lower()}" * (rank_of(move) == ACE)
        return f"{show(move)} does not fit: {SUIT_NAMES[suit]} {cause}{ace}."
