"""Ohio at the table: its words, and the bids."""

from collections.abc import Collection
from types import MappingProxyType

from ohio_lab.games.ohio.rules.dtypes import ONE_CARD_RULES, OPEN
from ohio_lab.games.ohio.rules.round import OhioRound
from ohio_lab.live.presenter import Cell, Presenter, Scene
from ohio_lab.render.result import counted

SMALL_HAND = 3  # cards at most


class OhioPresenter(Presenter):
    round: OhioRound
    aim, aims_met, results_heading = "make the bid", "Bids made", "Bid accuracy"
    sheet_key = "Tricks won / bid, and points."
    moves_help = "a bid as a number, and a card"
    table_help = "(D) marks the dealer, ▶ whose turn it is, and ★ who took the trick."
    despite_failure = ", in spite of the miss"
    topics = MappingProxyType(
        {"hook": "ohio-hook"} | dict.fromkeys(["nils", "small-hands", "bids", "cards"], "ohio")
    )

    @property
    def name(self) -> str:
        rule = self.round.rules.one_card
        return super().name + ("" if rule == OPEN else f", {ONE_CARD_RULES[rule]}")

    def topics_of(self, moves: Collection[int]) -> list[str]:
        round, cards = self.round, self.round.deal.cards
        is_nil = 0 in moves if round.is_bidding else round.bid_of(round.turn) == 0
        applies = {
            "hook": round.is_bidding and len(round.legal) <= cards,
            "small-hands": cards <= SMALL_HAND,
            "nils": is_nil and cards > SMALL_HAND,
            "bids" if round.is_bidding else "cards": True,
        }
        return [topic for topic in applies if applies[topic]]

    def standing_of(self, seat: int) -> str:
        round = self.round
        needed = (round.bid_of(seat) or 0) - round.tricks_of(seat)
        if round.is_bidding or 0 < needed <= round.table.tricks_left:
            return "open"
        return "bad" if needed else "good"

    def has_met_aim(self, seat: int) -> bool:
        return self.round.bid_of(seat) == self.round.tricks_of(seat)

    def mark_of(self, seat: int) -> str:
        return f"{self.round.tricks_of(seat)}/{self.round.bid_of(seat)}"

    def outcome_of(self, seat: int) -> str:
        return f"bid {self.round.bid_of(seat)}, took {self.round.tricks_of(seat)}"

    def task(self, labels: list[str]) -> str:
        round, cards = self.round, self.round.deal.cards
        if not round.is_bidding:
            return super().task(labels)
        barred = set(range(cards + 1)) - set(round.legal)
        unseen = "" if round.view.hand else ", with the card unseen"
        return f"bid{unseen}: 0 to {cards}{f', but not {barred.pop()}' if barred else ''}"

    @property
    def is_move_secret(self) -> bool:
        return self.round.is_bidding and bool(self.round.rules.simultaneous)

    def news(self, labels: list[str], viewers: Collection[int]) -> str:
        moves = self.round.moves
        if moves and not self.round.is_heard(moves[-1].seat):
            return f"{labels[moves[-1].seat]} bid in secret."
        return super().news(labels, viewers)

    def dressed(self, scene: Scene, viewer: int | None) -> Scene:
        round, seats, bids, won, known = self.round, [], [], [], []
        for number, seat in enumerate(scene.seats):
            bid, tricks = round.bid_of(number), round.tricks_of(number)
            if bid is None:
                seats.append(seat._replace(status="no bid yet", standing="waiting"))
                bids.append(Cell())
            elif not (round.is_heard(number) or number == viewer):
                seats.append(seat._replace(status="bid sealed", standing="waiting"))
                bids.append(Cell("?"))
            else:
                status = f"bid {bid}" if round.is_bidding else f"bid {bid} · won {tricks}"
                seats.append(seat._replace(status=status))
                bids.append(Cell(str(bid)))
                won.append(Cell(f"{tricks} {('●' * tricks).ljust(bid, '○')}", seat.standing))
                known.append(bid)
        are_known = known and Cell("?") not in bids
        return scene._replace(
            seats=seats,
            facts={"Bid": bids} if round.is_bidding else {"Bid": bids, "Won": won},
            remark=f"{sum(known)} bid of {counted(scene.cards, 'trick')}" if are_known else "",
            dealer=round.deal.dealer,
        )

    def history(self) -> list[tuple[str, list[Cell]]]:
        bids = [Cell(str(self.round.bid_of(seat))) for seat in self.round.deal.seats]
        return [("Bid", bids), *super().history()]
