"""What may be shown of a round. The faces draw from this, and a hidden card is never in it."""

from collections.abc import Sequence
from typing import NamedTuple

from ohio_lab.cards.notation import SUIT_NAMES, show
from ohio_lab.cards.sets import NO_CARD
from ohio_lab.compiler.bits import count, first_bit
from ohio_lab.games.ohio.round import OhioRound
from ohio_lab.games.peskac.minuses_round import MinusesRound, price_list, signed, worth_of
from ohio_lab.games.peskac.sevens_round import SevensRound, Slot, whose_turn
from ohio_lab.live.rounds import SUIT_ORDER, Move, Round, Trick
from ohio_lab.live.sheet import totals_of
from ohio_lab.stats.display import counted


class Seat(NamedTuple):
    label: str
    total: float
    held: int
    tricks: int
    standing: str  # good, bad or open
    bid: int | None = None  # None until this viewer may know it
    has_bid: bool = False
    points: int = 0  # in this deal of Peskac
    has_king: bool = False
    place: str = ""
    last_turn: Move | None = None  # in Sevens; a gift that the viewer did not see has no card


class Scene(NamedTuple):
    kind: str
    title: str
    seats: list[Seat]
    turn: int | None
    verb: str  # what the player on turn must do
    near_seat: int  # whose side the table is seen from
    hand: list[int]  # sorted; empty if it is face down
    cards: int
    legal: list[int]  # empty unless the hand's owner is to move
    trick: Trick | None  # a finished one stays until the next lead
    last_trick: Trick | None
    aim: str
    terms: str = ""  # what this round is played under
    remark: str = ""  # how it stands
    dealer: int | None = None
    trump_suit: int | None = None
    turned: int | None = None
    layout: Sequence[list[Slot]] = ()
    newest: Move | None = None  # the last move, if it laid a card
    receiver: int | None = None
    gifts: Sequence[Move] = ()  # those put in the hand since its owner last moved

    @property
    def is_bidding(self) -> bool:
        return self.verb == "bid"


def title_of(round: Round, of: int | None = None) -> str:
    number = f"Round {round.deal.number}{f' of {of}' if of else ''} · " if of != 1 else ""
    return number + round.name


def scene_of(
    rounds: Sequence[Round], labels: list[str], near_seat: int, face_up: bool, of: int | None = None
) -> Scene:
    """Show the last of `rounds`. Only the near seat's hand can be face up."""
    round, totals = rounds[-1], totals_of(rounds, len(labels))
    seats = [
        Seat(label, total, count(round.hand_of(n)), round.tricks_of(n), round.standing_of(n))
        for n, (label, total) in enumerate(zip(labels, totals, strict=True))
    ]
    turn = None if round.is_over else round.turn
    finished = [trick for trick in round.tricks if trick.winner is not None]
    scene = Scene(
        kind=round.kind,
        title=title_of(round, of),
        seats=seats,
        turn=turn,
        verb=round.verb,
        near_seat=near_seat,
        hand=round.in_order(round.hand_of(near_seat)) if face_up else [],
        cards=round.deal.cards,
        legal=round.legal if face_up and turn == near_seat else [],
        trick=round.tricks[-1] if round.tricks else None,
        last_trick=finished[-1] if finished else None,
        aim=round.aim,
    )
    viewer = near_seat if face_up else None
    if isinstance(round, OhioRound):
        return _with_bids(scene, round, viewer)
    if isinstance(round, SevensRound):
        return _with_layout(scene, round, viewer)
    assert isinstance(round, MinusesRound)
    return _with_penalties(scene, round)


def _with_bids(scene: Scene, round: OhioRound, viewer: int | None) -> Scene:
    seats = [
        seat._replace(
            bid=round.bid_of(n) if round.is_heard(n) or n == viewer else None,
            has_bid=round.bid_of(n) is not None,
        )
        for n, seat in enumerate(scene.seats)
    ]
    bids, deal = [seat.bid for seat in seats if seat.bid is not None], round.deal
    are_known = bool(bids) and len(bids) == sum(seat.has_bid for seat in seats)
    suit = first_bit(deal.trumps) >> 4 if deal.trumps else None
    turned = None if deal.turned == NO_CARD else deal.turned
    shown = "" if turned is None else f" ({show(turned)} turned up)"
    return scene._replace(
        seats=seats,
        terms="No trump" if suit is None else f"Trump: {SUIT_NAMES[suit]}{shown}",
        remark=f"{sum(bids)} bid of {counted(deal.cards, 'trick')}" * are_known,
        dealer=deal.dealer,
        trump_suit=suit,
        turned=turned,
    )


def _with_penalties(scene: Scene, round: MinusesRound) -> Scene:
    return scene._replace(
        seats=[
            seat._replace(points=round.points_of(n), has_king=not round.has_met_aim(n))
            for n, seat in enumerate(scene.seats)
        ],
        terms=price_list(),
        remark=f"This trick: {signed(worth_of(scene.trick))}" if scene.trick else "",
    )


def _with_layout(scene: Scene, round: SevensRound, viewer: int | None) -> Scene:
    moves = [m if m.is_seen_by(viewer) else m._replace(value=NO_CARD) for m in round.moves]
    last_turns = {whose_turn(move): move for move in moves}
    since = max((step for step, move in enumerate(moves) if move.seat == viewer), default=0)
    receiver, recent = round.receiver, [] if round.is_over else moves[since:]
    return scene._replace(
        seats=[
            seat._replace(
                points=round.points_of(n), place=round.place_of(n), last_turn=last_turns.get(n)
            )
            for n, seat in enumerate(scene.seats)
        ],
        terms=round.ace_text,
        remark="" if receiver is None else f"{scene.seats[receiver].label} cannot lay a card",
        layout=[round.row_of(suit) for suit in SUIT_ORDER],
        newest=moves[-1] if moves and not moves[-1].is_face_down else None,
        receiver=receiver,
        gifts=[m for m in recent if m.is_face_down and m.receiver == viewer],
    )
