"""How a round is told and shown. `Presenter` suits a plain trick game; others have a subclass.

The notebook and the terminal draw from a `Scene`, and a hidden card is never in one.
"""

from collections.abc import Collection, Iterable, Mapping, Sequence
from types import MappingProxyType
from typing import Any, NamedTuple, Protocol

import numpy as np

from ohio_lab.analysis.chances import chances_of_winning
from ohio_lab.cards.notation import show
from ohio_lab.cards.sets import DECK, NO_CARD
from ohio_lab.compiler.bits import count, first_bit, members
from ohio_lab.core.game import Part
from ohio_lab.core.match import as_points, has_standings
from ohio_lab.core.round import Move, Round, Trick, suit_name
from ohio_lab.live.players import USUAL_PERSON
from ohio_lab.render.result import counted

SUIT_ORDER = (3, 2, 0, 1)  # the colours alternate
PAST = {"bid": "bid", "play": "played", "lay": "laid"}


class Cell(NamedTuple):
    """A few words about one player in a terminal's table, and a card to draw after them."""

    words: str = ""
    standing: str = "open"
    card: int | None = None


class Seat(NamedTuple):
    label: str
    total: float
    held: int
    status: str  # the line under the name
    standing: str  # good, bad, open, or waiting if there is nothing to tell yet
    trophy: int | None = None  # a card taken that everyone should see
    on_show: int | None = None  # a card that is held where the viewer can see it


class Layout(Protocol):
    """What lies in the middle of the table, in a game without tricks."""

    @property
    def mover(self) -> int:
        """The seat from which the newest card slides in."""

    def svg(self, middle: float, mover_at: tuple[int, int]) -> str: ...

    def lines(self, width: int) -> Iterable[Any]: ...


class Scene(NamedTuple):
    title: str
    seats: list[Seat]
    facts: dict[str, list[Cell]]  # for a terminal: by heading, a cell for each seat
    turn: int | None
    verb: str  # what the player on turn must do
    near_seat: int  # whose side the table is seen from
    hand: list[int]  # sorted; empty if it is face down, or hidden from its owner
    cards: int
    legal: list[int]  # empty unless the hand's owner is to move
    trick: Trick | None  # a finished one stays until the next lead
    last_trick: Trick | None
    aim: str
    terms: str  # what this round is played under
    trump_suit: int | None
    turned: int | None
    receiver: int | None
    gifts: Sequence[Move]  # those put in the hand since its owner last moved
    remark: str = ""  # how the round stands
    deck: str = ""  # which cards are in use, unless all are
    dealer: int | None = None
    costs: Mapping[int, str] = MappingProxyType({})  # written on the cards that have one
    layout: Layout | None = None

    @property
    def is_bidding(self) -> bool:
        return self.verb == "bid"


class Presenter(Part):
    """The words for one round, and what may be shown of it. `labels` name the players by seat."""

    home = "presenter"

    aim = "have the top score"  # what a hint gives the chance to do
    aims_met = "Top scores"  # the heading for a count of the rounds in which that was done
    despite_failure = ""  # ends "No clear loss" if it was not done
    results_heading, sheet_key = "Results", ""
    stage_name, own_turn = "Trick", "Your"
    moves_help = "a card"
    table_help = "▶ marks whose turn it is, and ★ who took the trick."
    history_key: tuple[str, ...] = ("› led", "★ took the trick")
    topics: Mapping[str, str] = MappingProxyType({})  # to drill, each with the preset that suits it

    def __init__(self, round: Round) -> None:
        self.round = round

    @property
    def name(self) -> str:
        """What follows the round's number in a title."""
        return counted(self.round.deal.cards, "card")

    @property
    def sheet_name(self) -> str:
        """What the score sheet calls the round."""
        return str(self.round.deal.number)

    def title(self, rounds: int | None = None) -> str:
        """Name the round, as one of so many `rounds` if they are given."""
        if rounds == 1:
            return self.name
        return f"Round {self.round.deal.number}{f' of {rounds}' if rounds else ''} · {self.name}"

    @property
    def stage(self) -> int:
        """The number of the trick that the next move belongs to, from 1; 0 for a bid."""
        round = self.round
        return 0 if round.is_bidding else round.deal.cards + 1 - int(round.table.tricks_left)

    def topics_of(self, moves: Collection[int]) -> list[str]:
        """Say what a choice between these next moves is about, the narrowest topic first."""
        return [self.round.kind]

    def in_order(self, cards: int) -> list[int]:
        """Sort a set of cards as a player would hold them."""
        return sorted(members(cards), key=lambda card: (SUIT_ORDER.index(card >> 4), -card))

    def has_met_aim(self, seat: int) -> bool:
        """Say whether a seat did what `aim` says, in a finished round."""
        return self.round.score_of(seat) == max(map(self.round.score_of, self.round.deal.seats))

    def standing_of(self, seat: int) -> str:
        """Say whether a seat's round is `good` or `bad` as things stand, or is still `open`."""
        return "good" if self.round.is_over and self.has_met_aim(seat) else "open"

    def mark_of(self, seat: int) -> str:
        """Return what the score sheet sets beside a seat's points."""
        return ""

    def outcome_of(self, seat: int) -> str:
        """Tell what a seat did in a finished round, in words that follow its name."""
        tricks = counted(self.round.tricks_of(seat), "trick")
        return f"took {tricks}, for {as_points(self.round.score_of(seat))}"

    def task(self, labels: list[str]) -> str:
        """Say what is asked of the player to move."""
        view = self.round.view
        if not view.led:
            return "lead"
        led = suit_name(view.led)
        if view.hand & view.led:
            return f"play: follow {led}"
        return f"play: {led} led, and none in hand"

    def prompt(self, labels: list[str]) -> str:
        mover = labels[self.round.turn]
        return f"{self.own_turn if mover == USUAL_PERSON else f'{mover} to'} {self.task(labels)}."

    @property
    def is_move_secret(self) -> bool:
        """Whether the other players must not learn the move that is about to be made."""
        return self.round.receiver is not None

    def news(self, labels: list[str], viewers: Collection[int]) -> str:
        """Tell the last move as the whole table saw it, and with any gift that `viewers` saw."""
        if not self.round.moves:
            return f"{labels[self.round.deal.dealer]} dealt."
        return f"{told(self.round.moves[-1], labels, viewers)} {self.sequel(labels)}".strip()

    def sequel(self, labels: list[str]) -> str:
        """Tell what the last move brought about, if anything."""
        winner = self.round.tricks[-1].winner if self.round.tricks else None
        return "" if winner is None else f"{labels[winner]} took the trick."

    def scene(
        self, labels: list[str], near_seat: int, face_up: bool, rounds: int | None = None
    ) -> Scene:
        """Show the round from one seat, whose hand is the only one that can be face up."""
        round, deal, viewer = self.round, self.round.deal, near_seat if face_up else None
        turn, tricks = None if round.is_over else round.turn, [*map(round.tricks_of, deal.seats)]
        on_show = round.cards_on_show(near_seat) if face_up else {}
        seats = [
            Seat(
                labels[n], as_points(total), count(round.hand_of(n)), f"won {tricks[n]}",
                self.standing_of(n), on_show=on_show.get(n),
            )
            for n, total in enumerate(round.totals)
        ]  # fmt: skip
        finished = [trick for trick in round.tricks if trick.winner is not None]
        since = max((n for n, move in enumerate(round.moves) if move.seat == viewer), default=0)
        recent = [] if round.is_over else round.moves[since:]
        turned = None if deal.turned == NO_CARD else deal.turned
        shown = "" if turned is None else f" ({show(turned)} turned up)"
        deck = int(round.rules.deck)
        scene = Scene(
            title=self.title(rounds),
            seats=seats,
            facts={"Won": [Cell(f"{won} {'●' * won}") for won in tricks]},
            turn=turn,
            verb=round.verb,
            near_seat=near_seat,
            hand=self.in_order(round.view_from(near_seat).hand) if face_up else [],
            cards=deal.cards,
            legal=round.legal if face_up and turn == near_seat else [],
            trick=round.tricks[-1] if round.tricks else None,
            last_trick=finished[-1] if finished else None,
            aim=self.aim,
            terms=f"Trump: {suit_name(deal.trumps)}{shown}" if deal.trumps else "No trump",
            trump_suit=first_bit(deal.trumps) >> 4 if deal.trumps else None,
            turned=turned,
            receiver=round.receiver,
            gifts=[move for move in recent if move.is_face_down and move.receiver == viewer],
            deck="" if deck == DECK else f"{count(deck)} cards, {show(first_bit(deck))[:-1]} to A",
        )
        return self.dressed(scene, viewer)

    def dressed(self, scene: Scene, viewer: int | None) -> Scene:
        """Add the game's own parts to a scene, with no secrets but those of the seat `viewer`."""
        return scene

    def history(self) -> list[tuple[str, list[Cell]]]:
        """Tell a finished round in rows, each with a heading and a cell for each seat."""
        round, rows = self.round, []
        for number, trick in enumerate(round.tricks, 1):
            cells = []
            for move in sorted(trick.moves):
                took = "★" if move.seat == trick.winner else ""
                cells.append(Cell(took + ("›" if move is trick.moves[0] else " "), card=move.value))
            rows.append((str(number), cells))
        return [*rows, ("Took", [Cell(str(round.tricks_of(seat))) for seat in round.deal.seats])]


def presenter_of(round: Round) -> Presenter:
    return Presenter.class_for(round.game, round.kind)(round)


def doing(label: str, verb: str) -> str:
    """Write `Ana plays`, or `You play`."""
    return f"{label} {verb}{'' if label == USUAL_PERSON else 's'}"


def told(move: Move, labels: list[str], viewers: Collection[int]) -> str:
    """Tell a move. A gift is named only if one of `viewers` saw it."""
    mover = labels[move.seat]
    if move.receiver is None:
        return f"{mover} {PAST[move.verb]} {move}."
    if not move.is_face_down:
        return f"{mover} gave {move} to {labels[move.receiver]}, who laid it."
    gift = move if any(map(move.is_seen_by, viewers)) else "a card"
    return f"{mover} gave {gift} to {labels[move.receiver]}."


class Mark(NamedTuple):
    """One player's entry for one round on the score sheet."""

    detail: str
    points: float
    standing: str


class Sheet(NamedTuple):
    """The score sheet."""

    labels: list[str]
    rows: list[tuple[str, list[Mark]]]  # a finished round, and a mark for each seat
    totals: list[float]
    key: str  # how to read a mark
    chances: list[float]  # of winning; none before the first score or after the last

    @property
    def leaders(self) -> list[str]:
        scores = zip(self.labels, self.totals, strict=True)
        return [label for label, total in scores if total == max(self.totals)]


def sheet_of(rounds: Sequence[Round], labels: list[str]) -> Sheet:
    looks = [presenter_of(round) for round in rounds if round.is_over]

    def marks(look: Presenter) -> list[Mark]:
        return [
            Mark(look.mark_of(seat), as_points(look.round.score_of(seat)), look.standing_of(seat))
            for seat in look.round.deal.seats
        ]

    rows = [(look.sheet_name, marks(look)) for look in looks]
    totals: list[float] = list(map(as_points, rounds[-1].totals))
    if not looks:
        return Sheet(labels, rows, totals, "", [])
    last = looks[-1].round
    chances = chances_after(last) if last.table.match.rounds_left else []
    return Sheet(labels, rows, totals, looks[0].sheet_key, chances)


def chances_after(round: Round) -> list[float]:
    """Return each seat's chance of winning after a finished round. A lone round gives none."""
    deal = round.deal
    if deal.game_rules is None or not has_standings(round.table.match):
        return []
    first = deal.seat_at(1)  # in the next round
    chances = chances_of_winning(deal.game_rules, deal.number, np.roll(round.totals, -first))
    return list(np.roll(chances, first))


def percent(chance: float, is_final: bool = False) -> str:
    """Write a chance in whole points, without calling anything certain that is not."""
    words = f"{chance:.0%}"
    return words if is_final else {"0%": "<1%", "100%": ">99%"}.get(words, words)
