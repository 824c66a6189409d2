"""What Minuses and Sevens share at the table."""

from ohio_lab.cards.notation import show
from ohio_lab.compiler.jit import kernel
from ohio_lab.games.peskac import play
from ohio_lab.games.peskac.view import PeskacView, view_of
from ohio_lab.live.rounds import Round
from ohio_lab.model.deals import start_play

_apply_move = kernel(play.apply_move)


class PeskacRound(Round):
    _play = play

    def _set_table(self, bots_stream: int) -> None:
        start_play(self._round, self._state, bots_stream)

    def _step(self, value: int) -> None:
        _apply_move(self._round, self._state, value)

    @property
    def view(self) -> PeskacView:
        return view_of(self._round, self._state)

    @property
    def name(self) -> str:
        return self.kind.title()

    @property
    def opening_card(self) -> int:
        return play.opening_card(self._round)

    @property
    def opener(self) -> int:
        hands = self.deal.hands
        return next(seat for seat, hand in enumerate(hands) if hand >> self.opening_card & 1)

    def points_of(self, seat: int) -> int:
        """Return what a seat has scored so far."""
        return int(self.table.points[self.deal.position_of(seat)])

    def _why_not(self, move: int) -> str:
        if self.moves:
            return super()._why_not(move)
        return (
            f"You cannot {self.verb} {show(move)}: the deal opens with {show(self.opening_card)}."
        )
