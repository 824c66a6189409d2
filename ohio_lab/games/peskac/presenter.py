"""Minuses and Sevens at the table: their words, the penalty cards and the layout."""

from collections.abc import Collection, Iterator
from itertools import zip_longest
from types import MappingProxyType
from typing import NamedTuple

from rich.text import Text

from ohio_lab.cards.notation import SYMBOLS, card, show
from ohio_lab.cards.sets import DECK, NO_CARD, rank_of
from ohio_lab.compiler.bits import first_bit, members
from ohio_lab.core.round import Move, Trick
from ohio_lab.games.peskac.rules.minuses import KING_OF_SPADES, TRICK_POINTS, penalty
from ohio_lab.games.peskac.rules.round import PeskacRound, SevensRound, Slot, rank_name
from ohio_lab.games.peskac.rules.sevens import SEVEN
from ohio_lab.live.presenter import SUIT_ORDER, Cell, Presenter, Scene, doing
from ohio_lab.render.result import counted
from ohio_lab.ui.html import shapes
from ohio_lab.ui.html.shapes import box, placed, ring, text
from ohio_lab.ui.terminal import drawing

KING = first_bit(KING_OF_SPADES)
PLACES = ("", "1st", "2nd", "3rd", "last")


def _signed(points: int) -> str:
    return f"{points:+}" if points else "0"


def _worth_of(trick: Trick) -> int:
    return TRICK_POINTS - penalty(sum(1 << move.value for move in trick.moves))


def _whose_turn(move: Move) -> int:
    """Being given a card is the receiver's turn."""
    return move.seat if move.receiver is None else move.receiver


class PeskacPresenter(Presenter):
    round: PeskacRound

    @property
    def name(self) -> str:
        return self.round.kind.title()

    @property
    def sheet_name(self) -> str:
        return f"{self.round.deal.number} {self.name}"

    def news(self, labels: list[str], viewers: Collection[int]) -> str:
        if self.round.moves:
            return super().news(labels, viewers)
        return f"{doing(labels[self.round.turn], 'hold')} {show(self.round.opening_card)}."


class MinusesPresenter(PeskacPresenter):
    serves = "minuses"
    aim, aims_met = f"avoid {show(KING)}", f"{show(KING)} avoided"
    topics = MappingProxyType({"minuses": "minuses"})
    table_help = (
        "Follow suit if you can. There is no trump, and Q♥ costs 6 in all.\n"
        "▶ marks whose turn it is, and ★ who took the trick."
    )

    def has_met_aim(self, seat: int) -> bool:
        return bool(self.round.table.king_taker != self.round.deal.position_of(seat))

    def standing_of(self, seat: int) -> str:
        points = self.round.points_of(seat)
        return "open" if points == 0 else "good" if points > 0 else "bad"

    def mark_of(self, seat: int) -> str:
        return "" if self.has_met_aim(seat) else show(KING)

    def outcome_of(self, seat: int) -> str:
        king = "" if self.has_met_aim(seat) else f" and {show(KING)}"
        tricks = counted(self.round.tricks_of(seat), "trick")
        return f"took {tricks}{king}, for {_signed(self.round.points_of(seat))}"

    def task(self, labels: list[str]) -> str:
        opening = show(self.round.opening_card)
        return super().task(labels) if self.round.moves else f"lead: open with {opening}"

    def sequel(self, labels: list[str]) -> str:
        taken = super().sequel(labels)
        return taken and f"{taken[:-1]}, for {_signed(_worth_of(self.round.tricks[-1]))}."

    def dressed(self, scene: Scene, viewer: int | None) -> Scene:
        seats, points = [], []
        for number, seat in enumerate(scene.seats):
            score = _signed(self.round.points_of(number))
            king = None if self.has_met_aim(number) else KING
            seats.append(seat._replace(status=f"{seat.status} · {score} pts", trophy=king))
            points.append(Cell(f"{score} ", seat.standing, king))
        costs = {c: _signed(-penalty(1 << c)) for c in members(DECK) if penalty(1 << c)}
        examples = {"heart": card("2H"), "queen": card("QC"), show(KING): KING}
        prices = (f"{name} {costs[example]}" for name, example in examples.items())
        return scene._replace(
            seats=seats,
            facts={"Points": points} | scene.facts,
            costs=costs,
            terms=" · ".join([f"Trick {_signed(TRICK_POINTS)}", *prices]),
            remark=f"This trick: {_signed(_worth_of(scene.trick))}" if scene.trick else "",
        )


class SevensPresenter(PeskacPresenter):
    serves = "sevens"
    round: SevensRound
    aim, aims_met = "finish first", "Sevens won"
    stage_name, own_turn = "Turn", "Your turn to"
    table_help = (
        "Lay a seven, or the next card on either end of a suit: those in brackets fit.\n"
        "A player who is stuck is given a card, face down, by the player before.\n"
        "The first out of cards scores 32, the next 16, then 8 and 4. ▶ marks who chooses."
    )
    history_key = ("› led", "+ was stuck and was given this card")
    topics = MappingProxyType({"sevens": "sevens", "gifts": "sevens"})

    def topics_of(self, moves: Collection[int]) -> list[str]:
        return ["sevens"] if self.round.receiver is None else ["gifts", "sevens"]

    @property
    def stage(self) -> int:
        """How many times the turn has gone round, this time included."""
        round = self.round
        seat = round.turn if round.receiver is None else round.receiver
        return 1 + sum(_whose_turn(move) == seat for move in round.moves)

    def in_order(self, cards: int) -> list[int]:
        """Sort a set of cards as they will lie in the layout."""
        ranks = self.round.ranks
        return sorted(members(cards), key=lambda c: (SUIT_ORDER.index(c >> 4), ranks.index(c & 15)))

    def mark_of(self, seat: int) -> str:
        return PLACES[self.round.table.places[self.round.deal.position_of(seat)]]

    def has_met_aim(self, seat: int) -> bool:
        return self.mark_of(seat) == PLACES[1]

    def standing_of(self, seat: int) -> str:
        if seat == self.round.receiver or self.mark_of(seat) == PLACES[-1]:
            return "bad"
        return "good" if self.has_met_aim(seat) else "open"

    def outcome_of(self, seat: int) -> str:
        return f"finished {self.mark_of(seat)}, for {self.round.points_of(seat)}"

    def task(self, labels: list[str]) -> str:
        round = self.round
        if round.receiver is None:
            return "lay a card" if round.moves else f"lay {show(round.opening_card)}"
        is_stalled = round.view.legal != round.view.hand
        return f"give {labels[round.receiver]} a card{' that does not fit' if is_stalled else ''}"

    def sequel(self, labels: list[str]) -> str:
        seat = self.round.moves[-1].seat
        return self.mark_of(seat) and f"{labels[seat]} finished {self.mark_of(seat)}."

    def dressed(self, scene: Scene, viewer: int | None) -> Scene:
        round, seats, held = self.round, [], []
        for number, seat in enumerate(scene.seats):
            if place := self.mark_of(number):
                points = round.points_of(number)
                status, short = f"{place} · {points} pts", f"{place} {_signed(points)}"
            elif number == round.receiver:
                status, short = f"{counted(seat.held, 'card')} · stuck", f"{seat.held} stuck"
            else:
                status, short = counted(seat.held, "card"), str(seat.held)
            seats.append(seat._replace(status=status))
            held.append(Cell(short, seat.standing))
        last = {_whose_turn(move): _last_turn(move, viewer) for move in round.moves}
        newest = round.moves[-1] if round.moves and not round.moves[-1].is_face_down else None
        return scene._replace(
            seats=seats,
            facts={"Cards": held, "Last": [last.get(seat, Cell()) for seat in round.deal.seats]},
            terms=round.ace_text,
            remark=""
            if round.receiver is None
            else f"{seats[round.receiver].label} cannot lay a card",
            layout=SevensLayout(
                [round.row_of(suit) for suit in SUIT_ORDER],
                newest.value if newest else NO_CARD,
                newest.seat if newest else scene.near_seat,
                scene.legal if round.receiver is None else [],
            ),
        )

    def history(self) -> list[tuple[str, list[Cell]]]:
        """Give a row to each time that the turn goes round. A gift is under its receiver."""
        round = self.round
        columns: list[list[Cell]] = [[] for _ in round.deal.seats]
        for move in round.moves:
            sign = "+" if move.is_gift else "›" if move is round.moves[0] else ""
            columns[_whose_turn(move)].append(Cell(sign, card=move.value))
        turns = enumerate(zip_longest(*columns, fillvalue=Cell()), 1)
        places = [Cell(self.mark_of(seat)) for seat in round.deal.seats]
        return [*((str(number), list(cells)) for number, cells in turns), ("Place", places)]


def _last_turn(move: Move, viewer: int | None) -> Cell:
    if not move.is_seen_by(viewer):
        return Cell("got a card")
    return Cell("got " if move.is_gift else "", card=move.value)


TOP_ROW, ROW_STEP, ROW_WIDTH = 126, 47, 450
SCALE = 1.28  # of a small card


class SevensLayout(NamedTuple):
    """The four rows of cards that have been laid."""

    rows: list[list[Slot]]
    newest: int  # the card of the last move, if that was laid
    mover: int
    playable: list[int]  # what the person at the screen can lay now

    def svg(self, middle: float, mover_at: tuple[int, int]) -> str:
        parts, newest = [], ""
        for number, row in enumerate(self.rows):
            step, y = ROW_WIDTH / len(row), TOP_ROW + ROW_STEP * number
            for column, slot in enumerate(row):
                x, shape = middle + step * (column - (len(row) - 1) / 2), self._shape(slot)
                if slot == (self.newest, "laid"):
                    offset = ((mover_at[0] - x) / SCALE, (mover_at[1] - y) / SCALE)
                    newest = placed(x, y, shapes.sliding(shape + ring(23, 35, 4), *offset), SCALE)
                else:
                    parts.append(placed(x, y, shape, SCALE))
        return "".join(parts) + newest

    def _shape(self, slot: Slot) -> str:
        if slot.state == "laid":
            return shapes.small_face(slot.card)
        hollow, suit = box(22, 34, 3, shapes.DARK, 'fill-opacity=".3"'), slot.card >> 4
        if slot.state == "empty":
            is_seven = rank_of(slot.card) == SEVEN
            return hollow + shapes.pip(0, 0, suit, 12, "#4f9473") if is_seven else hollow
        is_mine = slot.card in self.playable
        ink = shapes.GOLD if is_mine else shapes.FAINT
        outline = box(21, 33, 3, "none", f'stroke="{ink}" stroke-dasharray="3 2"')
        rank = text(0, -3, rank_name(slot.card), 12, ink, bold=is_mine)
        return hollow + outline + rank + shapes.pip(0, 7.5, suit, 10, ink)

    def lines(self, width: int) -> Iterator[Text]:
        """Draw a suit a line. The places in brackets can be filled now."""
        for row in self.rows:
            is_wide, suit = 3 + drawing.CELL * len(row) <= width, row[0].card >> 4
            slots = Text(" ").join(self._text(slot, is_wide) for slot in row)
            yield Text.assemble((f"{SYMBOLS[suit]}  ", "bold"), slots, no_wrap=True)

    def _text(self, slot: Slot, is_wide: bool) -> Text:
        rank = rank_name(slot.card)
        if slot.state == "laid":
            name = f"{show(slot.card):>3} " if is_wide else f"{rank:>2}"
            paper = " on color(221)" if slot.card == self.newest else ""
            return Text.assemble((name, drawing.card_style(slot.card) + paper))
        name = "·" if slot.state == "empty" else f"({rank})" if is_wide else "+"
        is_mine = slot.state == "fitting" and slot.card in self.playable
        style = drawing.GOLD if is_mine else drawing.FAINT
        return Text.assemble((f"{name:^4}" if is_wide else f"{name:>2}", style))
