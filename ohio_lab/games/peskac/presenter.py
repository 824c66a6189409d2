"""Minuses and Sevens at the table: their words, the penalty cards and the layout."""

import re
from collections.abc import Collection
from itertools import groupby, zip_longest
from types import MappingProxyType

from ohio_lab.base.errors import InputError
from ohio_lab.cards.notation import card, show
from ohio_lab.cards.sets import DECK
from ohio_lab.compiler.bits import first_bit, members
from ohio_lab.core.round import Move, Trick
from ohio_lab.games.peskac.rules.minuses import KING_OF_SPADES, TRICK_POINTS, penalty
from ohio_lab.games.peskac.rules.round import PeskacRound, SevensRound
from ohio_lab.live.players import USUAL_PERSON
from ohio_lab.live.presenter import SUIT_ORDER, MoveRows, Presenter, doing
from ohio_lab.live.scene import Aside, Cell, Log, Scene, Spot
from ohio_lab.render.result import counted

KING = first_bit(KING_OF_SPADES)
PLACES = ("", "1st", "2nd", "3rd", "last")


def _signed(points: int) -> str:
    return f"{points:+}" if points else "0"


def _cost(name: str) -> int:
    return int(penalty(1 << card(name)))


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
    aims_met = f"{show(KING)} avoided"
    topics = MappingProxyType({"minuses": "minuses"})

    def how_to_play(self) -> list[str]:
        return [
            f"Score the most. A trick is worth {_signed(TRICK_POINTS)}, less the cards in it: "
            f"{show(KING)} costs {_cost('KS')}, Q♥ {_cost('QH')}, another queen {_cost('QC')} and "
            f"another heart {_cost('2H')}.",
            f"{show(self.round.opening_card)} opens. Follow suit. With no card of that suit, play "
            "any. The highest card of the suit led takes the trick. Aces are high, with no trump.",
        ]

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

    def add_game_details(self, scene: Scene, viewer: int | None) -> Scene:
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
            tags=costs,
            terms=" · ".join([f"Trick {_signed(TRICK_POINTS)}", *prices]),
            remark=f"This trick: {_signed(_worth_of(scene.trick))}" if scene.trick else "",
        )


class SevensPresenter(PeskacPresenter):
    serves = "sevens"
    round: SevensRound
    aims_met = "Sevens won"
    stage_name, own_turn = "Turn", "Your turn to"
    table_help = "The places in brackets can be filled now. ▶ marks who chooses."
    history_key = ("› led", "+ was stuck and was given this card")
    topics = MappingProxyType({"sevens": "sevens", "gifts": "sevens"})

    def how_to_play(self) -> list[str]:
        round = self.round
        fits = "is laid at once" if round.rules.play_gift else "waits for their next turn"
        return [
            "Be first out of cards: that scores 32, the next 16, then 8 and 4.",
            f"{show(round.opening_card)} opens. In turn, lay a seven, or the next card on either "
            f"end of a suit. If you can, you must. {round.ace_text}.",
            "A player who is stuck is given a card, face down, by the player before, who picks it. "
            f"A gift that fits {fits}. After four turns with no card laid, it must not fit.",
        ]

    def split_verb(self, typed: str) -> tuple[str, str]:
        found = re.fullmatch(r"(?:(?:i )?give\b|>)\s*(.*?)(?:\sto\s.*)?", typed, re.IGNORECASE)
        return ("give", found[1]) if found else super().split_verb(typed)

    def check_verb(self, verb: str, move: int) -> None:
        """A card meant to be laid is not given away, nor the other way round."""
        if verb == "give" and self.round.receiver is None:
            raise InputError("No gift is due: it is your turn to lay.")
        if verb in ("lay", "play") and self.round.receiver is not None:
            raise InputError(
                f"You cannot {verb} {show(move)} now: the next player is stuck, and needs a gift."
            )

    @property
    def is_move_secret(self) -> bool:
        return self.round.receiver is not None

    def calls_for_pause(self, viewers: Collection[int]) -> bool:
        return any(move.receiver in viewers for move in self.round.moves[-1:])

    def told(self, move: Move, labels: list[str], viewers: Collection[int]) -> str:
        if move.receiver is None:
            return super().told(move, labels, viewers)
        giver, receiver = labels[move.seat], labels[move.receiver]
        receiver = receiver.lower() if receiver == USUAL_PERSON else receiver
        if not move.is_face_down:
            return f"{giver} gave {move} to {receiver}, who laid it."
        return f"{giver} gave {move if _is_seen(move, viewers) else 'a card'} to {receiver}."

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

    def add_game_details(self, scene: Scene, viewer: int | None) -> Scene:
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
        labels, viewers = [seat.label for seat in seats], [] if viewer is None else [viewer]
        last = {_whose_turn(move): _turn_cell(move, viewers, "got ") for move in round.moves}
        told = [
            self.told(move, labels, viewers)
            for move in round.moves[::-1]
            if move.receiver is not None
        ]
        fresh = self._fresh_gifts(viewer)
        by_giver = groupby(fresh, lambda gift: labels[gift.seat])
        return scene._replace(
            seats=seats,
            facts={"Cards": held, "Last": [last.get(seat, Cell()) for seat in round.deal.seats]},
            terms=round.ace_text,
            remark="" if round.receiver is None else f"{labels[round.receiver]} cannot lay a card",
            tags={gift.value: "gift" for gift in fresh},
            asides=[Aside(f"From {who}", [g.value for g in gifts]) for who, gifts in by_giver],
            log=Log("Gifts, latest first", told) if told and not round.is_over else None,
            tableau=self._tableau(scene.legal if round.receiver is None else []),
        )

    def _fresh_gifts(self, viewer: int | None) -> list[Move]:
        """Return those put in a hand since its owner last moved."""
        moves = [] if self.round.is_over else self.round.moves
        since = max((n for n, move in enumerate(moves) if move.seat == viewer), default=0)
        return [move for move in moves[since:] if move.is_face_down and move.receiver == viewer]

    def _tableau(self, playable: list[int]) -> list[list[Spot]]:
        states = {(card, "fitting"): "playable" for card in playable}
        states |= {(m.value, "laid"): "newest" for m in self.round.moves[-1:] if not m.is_face_down}
        return [
            [
                Spot(card, states.get((card, state), state))
                for card, state in self.round.row_of(suit)
            ]
            for suit in SUIT_ORDER
        ]

    def history(self, viewers: Collection[int]) -> MoveRows:
        """Give a row to each time that the turn goes round. A gift is under its receiver."""
        round = self.round
        columns: list[list[Cell]] = [[] for _ in round.deal.seats]
        for move in round.moves:
            cell = _turn_cell(move, viewers, "+")
            columns[_whose_turn(move)].append(cell if any(columns) else cell._replace(words="›"))
        turns = enumerate(zip_longest(*columns, fillvalue=Cell()), 1)
        rows = [(str(number), list(cells)) for number, cells in turns]
        places = [Cell(self.mark_of(seat)) for seat in round.deal.seats]
        return [*rows, ("Place", places)] if round.is_over else rows


def _is_seen(move: Move, viewers: Collection[int]) -> bool:
    return any(map(move.is_seen_by, [None, *viewers]))


def _turn_cell(move: Move, viewers: Collection[int], gift_sign: str) -> Cell:
    if not _is_seen(move, viewers):
        return Cell("got a card")
    return Cell(gift_sign if move.receiver is not None else "", card=move.value)
