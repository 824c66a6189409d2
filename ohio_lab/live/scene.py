"""What may be shown of a round. The faces draw from this, and a hidden card is never in it."""

from collections.abc import Sequence
from typing import NamedTuple

from ohio_lab.analysis.display import counted
from ohio_lab.core.bits import count, first_bit, members
from ohio_lab.core.cards import NO_CARD
from ohio_lab.core.notation import SUIT_NAMES, show
from ohio_lab.engine.records import as_points
from ohio_lab.live.rounds import Move, Round, Trick

SUIT_ORDER = (3, 2, 0, 1)  # the colours alternate


class Seat(NamedTuple):
    label: str
    bid: int | None  # None until this viewer may know it
    has_bid: bool
    tricks: int
    held: int
    to_come: int  # tricks, this one included
    total: float

    @property
    def standing(self) -> str:
        """Whether the bid is `made` as things stand, is `missed` for good, or is still `open`."""
        if self.bid is None or self.tricks < self.bid <= self.tricks + self.to_come:
            return "open"
        return "made" if self.tricks == self.bid else "missed"


class Scene(NamedTuple):
    title: str
    seats: list[Seat]
    dealer: int
    turn: int | None
    near_seat: int  # whose side the table is seen from
    hand: list[int]  # sorted; empty if it is face down
    cards: int
    legal: list[int]  # empty unless the hand's owner is to move
    is_bidding: bool
    trump_suit: int | None
    turned: int | None
    trick: Trick | None  # a finished one stays until the next lead
    last_trick: Trick | None
    step: int

    @property
    def trump_text(self) -> str:
        if self.trump_suit is None:
            return "No trump"
        turned = "" if self.turned is None else f" ({show(self.turned)} turned up)"
        return f"Trump: {SUIT_NAMES[self.trump_suit]}{turned}"

    @property
    def bids_text(self) -> str:
        bids = [seat.bid for seat in self.seats if seat.bid is not None]
        if not bids or len(bids) < sum(seat.has_bid for seat in self.seats):
            return ""
        return f"{sum(bids)} bid of {counted(self.cards, 'trick')}"


class Mark(NamedTuple):
    """One player's line of one round."""

    bid: int | None
    tricks: int
    points: float

    @property
    def made(self) -> bool:
        return self.bid == self.tricks


class Sheet(NamedTuple):
    labels: list[str]
    rows: list[tuple[int, int, list[Mark]]]  # round, hand size, and a mark for each seat
    totals: list[float]

    @property
    def leaders(self) -> list[str]:
        scores = zip(self.labels, self.totals, strict=True)
        return [label for label, total in scores if total == max(self.totals)]


def sorted_hand(hand: int) -> list[int]:
    return sorted(members(hand), key=lambda card: (SUIT_ORDER.index(card >> 4), -card))


def totals_of(rounds: Sequence[Round], seats: int) -> list[float]:
    finished = [round for round in rounds if round.is_over]
    return [as_points(sum(round.score_of(seat) for round in finished)) for seat in range(seats)]


def sheet_of(rounds: Sequence[Round], labels: list[str]) -> Sheet:
    def marks(round: Round) -> list[Mark]:
        return [
            Mark(round.bid_of(seat), round.tricks_of(seat), as_points(round.score_of(seat)))
            for seat in round.deal.seats
        ]

    rows = [
        (round.deal.number, round.deal.cards, marks(round)) for round in rounds if round.is_over
    ]
    return Sheet(labels, rows, totals_of(rounds, len(labels)))


def scene_of(
    rounds: Sequence[Round], labels: list[str], near_seat: int, face_up: bool, of: int | None = None
) -> Scene:
    """Show the last of `rounds`. Only the near seat's hand can be face up."""
    round, totals = rounds[-1], totals_of(rounds, len(labels))
    deal, viewer = round.deal, near_seat if face_up else None
    seats = [
        Seat(
            labels[seat],
            round.bid_of(seat) if round.is_heard(seat) or seat == viewer else None,
            round.bid_of(seat) is not None,
            round.tricks_of(seat),
            count(round.hand_of(seat)),
            int(round.table.tricks_left),
            totals[seat],
        )
        for seat in deal.seats
    ]
    turn = None if round.is_over else round.turn
    finished = [trick for trick in round.tricks if trick.winner is not None]
    number = f"Round {deal.number}{f' of {of}' if of else ''} · " if of != 1 else ""
    return Scene(
        title=number + counted(deal.cards, "card"),
        seats=seats,
        dealer=deal.dealer,
        turn=turn,
        near_seat=near_seat,
        hand=sorted_hand(round.hand_of(near_seat)) if face_up else [],
        cards=deal.cards,
        legal=round.legal if face_up and turn == near_seat else [],
        is_bidding=round.is_bidding,
        trump_suit=first_bit(deal.trumps) >> 4 if deal.trumps else None,
        turned=None if deal.turned == NO_CARD else deal.turned,
        trick=round.tricks[-1] if round.tricks else None,
        last_trick=finished[-1] if finished else None,
        step=len(round.moves),
    )


def news_of(round: Round, labels: list[str]) -> str:
    """Tell the last move as the whole table saw it."""
    if not round.moves:
        return f"{labels[round.deal.dealer]} dealt."
    move: Move = round.moves[-1]
    if move.is_bid:
        return f"{labels[move.seat]} bid {move if round.is_heard(move.seat) else 'in secret'}."
    winner = round.tricks[-1].winner
    taken = "" if winner is None else f" {labels[winner]} took the trick."
    return f"{labels[move.seat]} played {move}.{taken}"
