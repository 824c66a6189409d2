"""Starting a live game, and the object through which users play it."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from ohio_lab.analysis.advice import Advice
from ohio_lab.base.errors import InputError
from ohio_lab.base.files import PathSource
from ohio_lab.base.progress import in_notebook
from ohio_lab.cards.notation import code
from ohio_lab.core.presets import RulesSource
from ohio_lab.core.round import Round
from ohio_lab.core.rules import read_switch
from ohio_lab.live.opening import HandSource, Request, open_session
from ohio_lab.live.players import PlayersSource
from ohio_lab.live.presenter import presenter_of
from ohio_lab.live.review import GradedGame
from ohio_lab.live.screen import PACE, Screen, checked_pace, move_in
from ohio_lab.live.session import Session
from ohio_lab.ui.review import Review

if TYPE_CHECKING:
    from ohio_lab.ui.notebook.widgets import Table


class AtTheTable:
    """What code can ask about the choice that a person has to make."""

    @property
    def _round(self) -> Round:
        raise NotImplementedError

    @property
    def _labels(self) -> list[str]:
        raise NotImplementedError

    @property
    def _is_waiting(self) -> bool:
        raise NotImplementedError

    @property
    def kind(self) -> str:
        """What this round is: `"ohio"`, `"minuses"` or `"sevens"`."""
        return self._round.kind

    @property
    def giving(self) -> bool:
        """Whether the card wanted is a gift, for a player who cannot lay one in Sevens."""
        return self._round.verb == "give"

    @property
    def bidding(self) -> bool:
        """Whether a bid is wanted, and not a card."""
        return self._round.is_bidding

    def _codes(self, cards: int) -> list[str]:
        return [*map(code, presenter_of(self._round).in_order(cards))] if self._is_waiting else []

    @property
    def hand(self) -> list[str]:
        """The cards of the person to move, such as `["AS", "TH"]`, as far as they may see them."""
        return self._codes(self._round.view.hand)

    @property
    def seen(self) -> dict[str, str]:
        """In a forehead round, the card that the person to move sees on each other player."""
        faces = self._round.cards_on_show(self._round.turn) if self._is_waiting else {}
        return {self._labels[seat]: code(card) for seat, card in faces.items()}

    @property
    def legal(self) -> list[int] | list[str]:
        """The bids, or the cards, open to the person to move."""
        round = self._round
        return round.legal if self.bidding and self._is_waiting else self._codes(round.view.legal)


class Game(AtTheTable):
    """A game with people in it. Make one with `ohio_lab.play`.

    In a notebook it is a card table. From code, each `move` is followed at once by the bots' moves
    and by any new deal, so that a person is always to move until the game is `over`.
    """

    def __init__(self, screen: Screen) -> None:
        self._screen = screen
        self._table: Table | None = None
        if not screen.session.round.is_over:
            screen.session.settle()

    @property
    def _session(self) -> Session:
        """A game resumed between rounds waits there for a table, but code finds the next dealt."""
        session = self._screen.session
        if self._table is None and session.round.is_over:
            session.settle()
        return session

    @property
    def seed(self) -> int:
        return self._session.seed

    @property
    def over(self) -> bool:
        return self._session.is_over

    @property
    def round(self) -> int:
        """The number of the round, from 1."""
        return self._session.round.deal.number

    @property
    def turn(self) -> str | None:
        """The name of the person to move, if any."""
        seat = self._session.person_to_move
        return None if seat is None else self._session.names[seat]

    @property
    def _round(self) -> Round:
        return self._session.round

    @property
    def _labels(self) -> list[str]:
        return self._session.labels

    @property
    def _is_waiting(self) -> bool:
        return self._session.person_to_move is not None

    @property
    def scores(self) -> dict[str, float]:
        """Each player's total over the finished rounds."""
        sheet = self._screen.sheet
        return dict(zip(sheet.labels, sheet.totals, strict=True))

    @contextmanager
    def _changing(self) -> Iterator[None]:
        try:
            yield
        finally:
            self._screen.put_down()
            if self._table:
                self._table.refresh()

    def _reach_a_person(self) -> None:
        self._session.settle()  # the table may have stopped at a bot, or between rounds
        if self.over:
            raise InputError("The game is over.")

    def move(self, move: int | str) -> None:
        """For the person to move, bid as in `2`, or play, lay or give a card as in `"10♥"`."""
        with self._changing():
            self._reach_a_person()
            self._session.make(move_in(self._session.round, move))
            self._session.settle()

    def hint(self) -> Advice:
        """Weigh each option of the person to move, on what that person can see."""
        self._screen.require_coach()
        if self._session.person_to_move is None:
            with self._changing():
                self._reach_a_person()
        return self._session.coach.advice(self._session.round)

    def undo(self) -> None:
        """Take back the last move that a person made, and all that came after it."""
        with self._changing():
            self._screen.undo()

    def save(self, path: PathSource) -> None:
        """Save to a new file, now and after every later move."""
        with self._changing():
            self._session.save_as(path)

    def review(self, *, round: int | None = None, player: int | str | None = None) -> Review:
        """Review the finished rounds, or one of them."""
        return Review(GradedGame(self._session.finished, round, player, self._session.coach))

    def __repr__(self) -> str:
        from ohio_lab.ui.terminal.drawing import as_plain_text

        return as_plain_text(self._screen.scene, self._screen.hint, self._screen.prompt)

    def _ipython_display_(self) -> None:
        if not in_notebook():
            return print(self)
        from ohio_lab.ui.notebook.widgets import Table

        self._table = self._table or Table(self._screen)
        self._table.show()


def play(
    rules: RulesSource | None = None,
    players: PlayersSource | None = None,
    *,
    cards: int | None = None,
    hand: HandSource | None = None,
    trump: str | None = None,
    dealer: int | str | None = None,
    seed: int | None = None,
    record: PathSource | None = None,
    coach: bool = True,
    pace: float = PACE,
    goal: str = "win",
    opponents: PlayersSource | None = None,
) -> Game:
    """Start a game, or resume the one in `record`. In a notebook it shows as a card table.

    `rules` are `"ohio"` unless given. `players` are people's names and bots, in seat order, and
    `expert` takes the seats left over. `cards` plays one round of that size. `hand` sets up one
    round: it is the first person's cards, or a dict of them by player. `trump` is then a card, a
    suit or `"none"`. `dealer` deals first. Peskac has no `cards`, `trump` or `dealer`. The game is
    saved in `record` after every move. `coach=False` turns off hints, undo and grades. `pace` is
    the seconds between bots' moves.

    The coach grades by the chance of winning, or with `goal="points"` by one's own points. It
    assumes the bots that are at the table, and a mix for a person, unless `opponents` names one
    bot, or one for each seat.
    """
    has_coach, pace = read_switch("coach", coach), checked_pace(pace)
    request = Request(rules, players, cards, hand, trump, dealer, seed, goal, opponents)
    return Game(Screen(open_session(request, record), has_coach, pace))
