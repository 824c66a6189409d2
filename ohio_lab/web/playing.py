"""The Play page: a seat at the table for a person, and everyone's links for the host."""

from collections.abc import Mapping
from functools import cache

import segno

from ohio_lab.base.errors import InputError
from ohio_lab.live.display import Action, Button, Display, Phase
from ohio_lab.live.review import GradedGame
from ohio_lab.live.table import TableScreen
from ohio_lab.live.viewer import Viewer
from ohio_lab.render.markup import render
from ohio_lab.ui.html.pages import page_of
from ohio_lab.web.evening import Evening
from ohio_lab.web.streams import Tap

REVIEW, RESULT, AGAIN = "review", "result", "again"


class SeatScreen:
    """One person's table, and when the game is over their review."""

    def __init__(self, evening: Evening, name: str) -> None:
        self._evening, self._name = evening, name
        self._seat = evening.table.session.labels.index(name)
        self._own = TableScreen(evening.table, [self._seat])
        self._review: tuple[int, Viewer] | None = None  # with the table's version
        self._complaint, self._is_grading = "", False

    @property
    def _screen(self) -> TableScreen:
        if self._own.table is not (table := self._evening.table):
            self._own = TableScreen(table, [self._seat])
        return self._own

    @property
    def _viewer(self) -> Viewer | None:
        review = self._review
        return review[1] if review and review[0] == self._evening.table.version else None

    def act(self, tap: Tap) -> None:
        action = Action(tap.name, tap.value, tap.version)  # type: ignore[arg-type]  # it checks
        self._complaint = ""
        try:
            if action.name == "seek":
                self._seek(action)
            elif action.name == "grade":
                self._grade(action)
            else:
                self._screen.act(action)
        except InputError as refusal:
            self._complaint = str(refusal)

    def _grade(self, action: Action) -> None:
        self._is_grading = True
        try:
            self._screen.act(action)
        finally:
            self._is_grading = False

    def _seek(self, action: Action) -> None:
        table = self._evening.table
        with table.lock:
            if action.version != table.version or not table.session.is_over:
                return
            game = table.session.finished
        if action.value == AGAIN:
            self._evening.ask_for_another(self._name)
        elif action.value == RESULT:
            self._review = None
        elif viewer := self._viewer:
            viewer.act(action)
        elif action.value == REVIEW:
            graded = GradedGame(game, None, self._seat, table.session.coach)
            self._review = (action.version, Viewer(graded, [self._seat]))

    def _after_game(self, shown: Display) -> Display:
        evening = self._evening
        is_eager = self._name in evening.eager
        again = Button("Play again", "seek", "p", not is_eager, value=AGAIN)
        if viewer := self._viewer:
            shown = viewer.show()._replace(version=shown.version)
            buttons = [*shown.buttons, Button("Result", "seek", "r", value=RESULT), again]
        else:
            review = Button("Your review", "seek", "r", is_main=True, value=REVIEW)
            buttons = [review, again, *(button for button in shown.buttons if button.is_enabled)]
        if evening.eager:
            awaited = ", ".join(name for name in evening.people if name not in evening.eager)
            shown = shown._replace(news=f"The next game is waiting for {awaited}.")
        return shown._replace(buttons=buttons)

    def show(self) -> Mapping[str, object]:
        shown = self._screen.show()
        if shown.phase is Phase.GAME_OVER:
            shown = self._after_game(shown)
        page = page_of(shown._replace(complaint=self._complaint or shown.complaint))
        is_in_hand = self._is_grading and shown.due and shown.due[0] == "grade"
        return {**page, "due": None} if is_in_hand else page


@cache
def _qr_code(link: str) -> str:
    return segno.make_qr(link, error="m").svg_data_uri(scale=6, light="#fff")


class HostScreen:
    """The links to hand out, and the host's choices. It shows no cards."""

    def __init__(self, evening: Evening, origin: str, on_lan: bool) -> None:
        self._evening, self._origin, self._on_lan, self._complaint = evening, origin, on_lan, ""

    def act(self, tap: Tap) -> None:
        self._complaint = ""
        try:
            if tap.name == "coach":
                self._evening.set_coach(tap.value == "on")
            elif tap.name == "deal":
                self._evening.deal_again(after=tap.version)
        except InputError as refusal:
            self._complaint = str(refusal)

    def show(self) -> Mapping[str, object]:
        evening = self._evening
        with (table := evening.table).lock:
            html = render(
                "web/templates/host.html", session=table.session, links=evening.links,
                origin=self._origin, on_lan=self._on_lan, qr_code=_qr_code, path=evening.path,
                complaint=self._complaint,
            )  # fmt: skip
        return {"html": str(html), "version": evening.games}
