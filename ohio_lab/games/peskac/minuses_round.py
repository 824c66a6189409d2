"""A deal of Minuses at the table."""

from ohio_lab.cards.notation import card, show
from ohio_lab.compiler.bits import first_bit
from ohio_lab.games.peskac.minuses import KING_OF_SPADES, TRICK_POINTS, penalty
from ohio_lab.games.peskac.round import PeskacRound
from ohio_lab.live.rounds import Trick
from ohio_lab.stats.display import counted

KING = first_bit(KING_OF_SPADES)


def signed(points: int) -> str:
    return f"{points:+}" if points else "0"


def cost_of(taken: int) -> int:
    return penalty(1 << taken)


def worth_of(trick: Trick) -> int:
    return TRICK_POINTS - sum(cost_of(move.value) for move in trick.moves)


def price_list() -> str:
    examples = {"heart": card("2H"), "queen": card("QC"), show(KING): KING}
    costs = (f"{name} {signed(-cost_of(example))}" for name, example in examples.items())
    return " · ".join([f"Trick {signed(TRICK_POINTS)}", *costs])


class MinusesRound(PeskacRound):
    kind, aim, aims_met = "minuses", f"avoid {show(KING)}", f"{show(KING)} avoided"

    def has_met_aim(self, seat: int) -> bool:
        return bool(self.table.king_taker != self.deal.position_of(seat))

    def standing_of(self, seat: int) -> str:
        points = self.points_of(seat)
        return "open" if points == 0 else "good" if points > 0 else "bad"

    def mark_of(self, seat: int) -> str:
        return "" if self.has_met_aim(seat) else show(KING)

    def outcome_of(self, seat: int) -> str:
        king = "" if self.has_met_aim(seat) else f" and {show(KING)}"
        tricks = counted(self.tricks_of(seat), "trick")
        return f"took {tricks}{king}, for {signed(self.points_of(seat))}"

    def task(self, labels: list[str]) -> str:
        return super().task(labels) if self.moves else f"lead: open with {show(self.opening_card)}"
