"""Ohio at the table: its words, and the bids."""

from collections.abc import Collection
from types import MappingProxyType

from ohio_lab.core.match import as_points
from ohio_lab.core.round import Move
from ohio_lab.games.ohio.rules.dtypes import FOREHEAD, ONE_CARD_RULES, OPEN
from ohio_lab.games.ohio.rules.round import OhioRound
from ohio_lab.live.presenter import MoveRows, Presenter
from ohio_lab.live.scene import Cell, Scene
from ohio_lab.render.result import counted

SMALL_HAND = 3  # cards at most
BIDS_PRICED = 4  # in the rules on show


class OhioPresenter(Presenter):
    round: OhioRound
    aims_met, results_heading = "Bids made", "Bid accuracy"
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

    def how_to_play(self) -> list[str]:
        round, rules = self.round, self.round.rules
        trump = "The highest trump takes the trick, or else the" if round.deal.trumps else "The"
        void = "you must trump if you can" if rules.must_trump and round.deal.trumps else "play any"
        lines = [
            "Bid how many tricks you will take, and take exactly that many.",
            f"Follow suit. With no card of that suit, {void}. {trump} highest card of the suit led"
            f"{'' if round.deal.trumps else ' takes the trick'}. Aces are high.",
            self._scoring(),
        ]
        if rules.hook:
            lines.append(f"The last to bid may not make the bids add up to {round.deal.cards}.")
        if rules.simultaneous:
            lines.append("Bids stay secret until all have bid.")
        if rules.one_card != OPEN:
            seen = "every card but your own" if rules.one_card == FOREHEAD else "no card"
            lines.append(f"While you bid, you see {seen}.")
        return lines

    def _scoring(self) -> str:
        """Read the scores off the round's own table, so that any house rule is told rightly."""
        points, bids = self.round.rules.points, range(self.round.deal.cards + 1)
        made = [f"{as_points(int(points[bid, bid]))} for {bid}" for bid in bids[:BIDS_PRICED]]
        misses = {as_points(int(points[b, t])) for b in bids for t in bids if b != t}
        missed = f"from {min(misses)} to {max(misses)}" if len(misses) > 1 else min(misses)
        more = ", and so on" if bids[BIDS_PRICED:] else ""
        return f"A bid made scores {', '.join(made)}{more}. A miss scores {missed}."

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

    def told(self, move: Move, labels: list[str], viewers: Collection[int]) -> str:
        if self.round.is_heard(move.seat):
            return super().told(move, labels, viewers)
        return f"{labels[move.seat]} bid in secret."

    def add_game_details(self, scene: Scene, viewer: int | None) -> Scene:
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

    def history(self, viewers: Collection[int]) -> MoveRows:
        if self.round.is_bidding:
            return []
        bids = [Cell(str(self.round.bid_of(seat))) for seat in self.round.deal.seats]
        return [("Bid", bids), *super().history(viewers)]
