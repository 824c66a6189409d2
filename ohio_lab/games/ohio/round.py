"""A round of Ohio at the table."""

from ohio_lab.compiler.jit import kernel
from ohio_lab.games.ohio import play
from ohio_lab.games.ohio.state import NO_BID
from ohio_lab.games.ohio.view import View, view_of
from ohio_lab.live.rounds import Round
from ohio_lab.model.deals import start_play
from ohio_lab.stats.display import counted

_apply_move = kernel(play.apply_move)


class OhioRound(Round):
    kind, aim, aims_met = "ohio", "make", "Bids made"
    _play = play

    def _set_table(self, bots_stream: int) -> None:
        self._state.trumps, self._state.turned = self.deal.trumps, self.deal.turned
        start_play(self._round, self._state, bots_stream)

    def _step(self, value: int) -> None:
        _apply_move(self._round, self._state, value)

    @property
    def view(self) -> View:
        return view_of(self._round, self._state)

    @property
    def name(self) -> str:
        return counted(self.deal.cards, "card")

    @property
    def verb(self) -> str:
        return "bid" if play.is_bidding(self._round, self.table) else "play"

    def bid_of(self, seat: int) -> int | None:
        """Return a seat's bid, even if it is still sealed."""
        position = self.deal.position_of(seat)
        return self.moves[position].value if position < len(self.moves) else None

    def is_heard(self, seat: int) -> bool:
        return bool(self.table.bids[self.deal.position_of(seat)] != NO_BID)

    def standing_of(self, seat: int) -> str:
        needed = (self.bid_of(seat) or 0) - self.tricks_of(seat)
        if self.is_bidding or 0 < needed <= self.table.tricks_left:
            return "open"
        return "bad" if needed else "good"

    def has_met_aim(self, seat: int) -> bool:
        return self.bid_of(seat) == self.tricks_of(seat)

    def mark_of(self, seat: int) -> str:
        return f"{self.tricks_of(seat)}/{self.bid_of(seat)}"

    def outcome_of(self, seat: int) -> str:
        return f"bid {self.bid_of(seat)}, took {self.tricks_of(seat)}"

    def task(self, labels: list[str]) -> str:
        if not self.is_bidding:
            return super().task(labels)
        barred = set(range(self.deal.cards + 1)) - set(self.legal)
        return f"bid: 0 to {self.deal.cards}{f', but not {barred.pop()}' if barred else ''}"

    def _why_not(self, move: int) -> str:
        cards = self.deal.cards
        if not self.is_bidding:
            return super()._why_not(move)
        if 0 <= move <= cards:
            return f"The dealer may not bid {move}: the bids must not add up to {cards}."
        return f"A bid must be from 0 to {cards}, not {move}."
