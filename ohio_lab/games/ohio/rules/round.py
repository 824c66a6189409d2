"""A round of Ohio stepped by seat."""

from ohio_lab.cards.notation import show
from ohio_lab.cards.sets import NO_CARD
from ohio_lab.core.round import Round, suit_name
from ohio_lab.core.steps import Position
from ohio_lab.games.ohio.rules.dtypes import NO_BID


class OhioRound(Round):
    @property
    def known(self) -> Position:
        known = super().known
        known.deals["faces"] = self.view.faces_
        return known

    def cards_on_show(self, viewer: int) -> dict[int, int]:
        view, deal = self.view_from(viewer), self.deal
        faces = {seat: int(view.card_of(deal.position_of(seat))) for seat in deal.seats}
        return {
            seat: card for seat, card in faces.items() if card != NO_CARD and self.hand_of(seat)
        }

    def bid_of(self, seat: int) -> int | None:
        """Return a seat's bid, even if it is still sealed."""
        position = self.deal.position_of(seat)
        return self.moves[position].value if position < len(self.moves) else None

    def is_heard(self, seat: int) -> bool:
        return bool(self.table.bids[self.deal.position_of(seat)] != NO_BID)

    def why_not(self, move: int) -> str:
        cards, view = self.deal.cards, self.view
        if self.is_bidding and 0 <= move <= cards:
            return f"The last bidder may not bid {move}: the bids must not add up to {cards}."
        if self.is_bidding:
            return f"A bid must be from 0 to {cards}, not {move}."
        if view.legal & view.led:
            return super().why_not(move)
        trumps = suit_name(view.trumps)
        return f"You cannot play {show(move)}: you must trump with one of your {trumps}."
