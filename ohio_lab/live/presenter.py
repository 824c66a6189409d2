"""How a round is told and shown. `Presenter` suits a plain trick game; others have a subclass."""

import re
from collections.abc import Collection, Mapping
from types import MappingProxyType

import numpy as np

from ohio_lab.analysis.chances import chances_of_winning
from ohio_lab.cards.notation import show
from ohio_lab.cards.sets import DECK, NO_CARD
from ohio_lab.compiler.bits import count, first_bit, members
from ohio_lab.core.game import Part
from ohio_lab.core.match import as_points, has_standings
from ohio_lab.core.round import Move, Round, suit_name
from ohio_lab.live.players import USUAL_PERSON
from ohio_lab.live.scene import Cell, Scene, Seat
from ohio_lab.render.result import counted

SUIT_ORDER = (3, 2, 0, 1)  # the colours alternate
PAST = {"bid": "bid", "play": "played", "lay": "laid"}

MoveRows = list[tuple[str, list[Cell]]]  # rows, each with a heading and a cell for each seat


class Presenter(Part):
    """The words for one round, and what may be shown of it.

    `labels` name the players by seat, and `viewers` are the seats whose secrets may be told.
    """

    home = "presenter"

    aims_met = "Top scores"  # the heading for a count of the rounds that met their aim
    despite_failure = ""  # ends "No slip or mistake" if the aim was not met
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

    def how_to_play(self) -> list[str]:
        """Give this round's rules in a few lines, house rules included."""
        return ["Follow suit if you can. The highest trump, or else of the suit led, wins."]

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
        """Say whether a seat met the aim of a finished round."""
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
        return f"play: no {led}, so {'any card' if view.legal == view.hand else 'you must trump'}"

    def prompt(self, labels: list[str]) -> str:
        mover = labels[self.round.turn]
        return f"{self.own_turn if mover == USUAL_PERSON else f'{mover} to'} {self.task(labels)}."

    def split_verb(self, typed: str) -> tuple[str, str]:
        """Part a typed move into its verb, if it has one, and the rest."""
        found = re.match(rf"(?:i )?({'|'.join(PAST)})\b\s*", typed, re.IGNORECASE)
        return (found[1].lower(), typed[found.end() :]) if found else ("", typed)

    def check_verb(self, verb: str, move: int) -> None:
        """Refuse a move that was typed as something other than what it would be."""

    @property
    def is_move_secret(self) -> bool:
        """Whether the other players must not learn the move that is about to be made."""
        return False

    def calls_for_pause(self, viewers: Collection[int]) -> bool:
        """Say whether the last move needs longer than usual to take in."""
        return any(trick.winner is not None for trick in self.round.tricks[-1:])

    def told(self, move: Move, labels: list[str], viewers: Collection[int]) -> str:
        return f"{labels[move.seat]} {PAST[move.verb]} {move}."

    def news(self, labels: list[str], viewers: Collection[int]) -> str:
        """Tell the last move, and what came of it."""
        if not self.round.moves:
            return f"{labels[self.round.deal.dealer]} dealt."
        return f"{self.told(self.round.moves[-1], labels, viewers)} {self.sequel(labels)}".strip()

    def sequel(self, labels: list[str]) -> str:
        """Tell what the last move brought about, if anything."""
        winner = self.round.tricks[-1].winner if self.round.tricks else None
        return "" if winner is None else f"{labels[winner]} took the trick."

    def scene(
        self, labels: list[str], near_seat: int, face_up: bool, rounds: int | None = None
    ) -> Scene:
        """Show the round from one seat, whose hand is the only one that can be face up."""
        round, deal, tricks = self.round, self.round.deal, self.round.tricks
        turn, won = None if round.is_over else round.turn, [*map(round.tricks_of, deal.seats)]
        on_show = round.cards_on_show(near_seat) if face_up else {}
        seats = [
            Seat(
                labels[n], as_points(total), count(round.hand_of(n)), f"won {won[n]}",
                self.standing_of(n), on_show=on_show.get(n),
            )
            for n, total in enumerate(round.totals)
        ]  # fmt: skip
        turned = None if deal.turned == NO_CARD else deal.turned
        shown = "" if turned is None else f" ({show(turned)} turned up)"
        deck = int(round.rules.deck)
        scene = Scene(
            title=self.title(rounds),
            seats=seats,
            facts={"Won": [Cell(f"{n} {'●' * n}") for n in won]},
            turn=turn,
            verb=round.verb,
            near_seat=near_seat,
            hand=self.in_order(round.view_from(near_seat).hand) if face_up else [],
            cards=deal.cards,
            legal=round.legal if face_up and turn == near_seat else [],
            trick=tricks[-1] if tricks else None,
            last_trick=tricks[-2] if tricks[1:] else None,
            terms=f"Trump: {suit_name(deal.trumps)}{shown}" if deal.trumps else "No trump",
            trump_suit=first_bit(deal.trumps) >> 4 if deal.trumps else None,
            turned=turned,
            rules=self.how_to_play(),
            deck="" if deck == DECK else f"{count(deck)} cards, {show(first_bit(deck))[:-1]} to A",
        )
        return self.add_game_details(scene, near_seat if face_up else None)

    def add_game_details(self, scene: Scene, viewer: int | None) -> Scene:
        """Add the game's own parts to a scene, with no secrets but those of the seat `viewer`."""
        return scene

    def history(self, viewers: Collection[int]) -> MoveRows:
        """Tell the moves so far, a trick to a row."""
        round, rows = self.round, []
        for number, trick in enumerate(round.tricks, 1):
            cells = [Cell()] * len(round.deal.seats)
            for move in trick.moves:
                signs = "★" * (move.seat == trick.winner) + ("›" if move is trick.moves[0] else " ")
                cells[move.seat] = Cell(signs, card=move.value)
            rows.append((str(number), cells))
        took = [Cell(str(round.tricks_of(seat))) for seat in round.deal.seats]
        return [*rows, ("Took", took)] if round.is_over else rows


def presenter_of(round: Round) -> Presenter:
    return Presenter.class_for(round.game, round.kind)(round)


def doing(label: str, verb: str) -> str:
    """Write `Ana plays`, or `You play`."""
    return f"{label} {verb}{'' if label == USUAL_PERSON else 's'}"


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
