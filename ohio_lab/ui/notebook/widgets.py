"""The card table in a notebook: pages that Python draws and the browser clicks on."""

import base64
import uuid
from html import escape
from pathlib import Path
from typing import Any, NamedTuple

import anywidget
import traitlets
from IPython.display import display

from ohio_lab.base.errors import BotError, InputError
from ohio_lab.base.text import printable
from ohio_lab.core.round import Round
from ohio_lab.live.drill import Quiz
from ohio_lab.live.screen import CHOOSING, ENDED, Phase, Screen
from ohio_lab.store.records import OWN_BOT
from ohio_lab.ui.html import panels
from ohio_lab.ui.html.table_svg import felt_of

KEYS = "Keys: ← → or a rank to choose, Enter to play"
SCRIPT = Path(__file__).with_name("widget.js").read_text("utf-8")
STYLE = Path(__file__).with_name("widget.css").read_text("utf-8")

# JupyterLab writes "model not found" where a widget was. The caption below it says more.
HIDE_MODEL_NOT_FOUND = (
    ".jp-OutputArea-child:has(+ * [class^=ohio-still]) "
    ".jp-OutputArea-output.jupyter-widgets:not(:has(*)) { display: none; }"
)


class Page(NamedTuple):
    html: str
    phase: str
    step: int  # a card slides in when this goes up by one
    due: tuple[str, float] | None = None  # an action for the browser to ask for, and after how long


class Widget(anywidget.AnyWidget):
    """Every page has a number, and a click counts only if it was made on the latest page.

    A notebook may be saved with its widgets' state, so pages travel as messages. The state holds
    only `stored_page`, which a browser starts from, and which everyone at the table may see.
    """

    _esm, _css = SCRIPT, STYLE
    stored_page = traitlets.Dict().tag(sync=True)

    def __init__(self) -> None:
        super().__init__()
        self.page: dict[str, Any] = {}
        self.error, self._turn = "", 0
        self._still, self._is_shown = f"ohio-still-{uuid.uuid4().hex}", False
        self.on_msg(self._on_message)

    def draw(self, is_stored: bool = False) -> Page:
        raise NotImplementedError

    def picture(self) -> tuple[str, str]:
        """Return the SVG for a notebook with no kernel, and the same in words."""
        raise NotImplementedError

    def way_on(self) -> str:
        """Say how to go on once the kernel is gone."""
        raise NotImplementedError

    def act(self, action: str, value: Any) -> None:
        raise NotImplementedError

    def _on_message(self, _: object, message: dict[str, Any], buffers: object) -> None:
        self.send({"heard": True})
        if message.get("turn") != self._turn:
            return
        error = ""
        try:
            self.act(message["action"], message.get("value"))
        except (InputError, BotError) as refusal:
            error = str(refusal)
        except (Exception, KeyboardInterrupt) as failure:  # or nobody would ever see it
            error = f"{type(failure).__name__}: {failure}"
        self.refresh(error)

    def refresh(self, error: str = "") -> None:
        self.error = printable(error)
        page, stored = self.draw(), self.draw(is_stored=True)
        self._turn += 1
        shared = {"turn": self._turn, "still": self._still, "way_on": self.way_on()}
        self.page, self.stored_page = page._asdict() | shared, stored._asdict() | shared
        self.send(self.page)
        if self._is_shown:
            display(self._still_bundle(), raw=True, display_id=self._still, update=True)

    def _still_bundle(self) -> dict[str, str]:
        svg, words = self.picture()
        # JupyterLab shows no SVG output in a notebook that is not trusted, but it does show this.
        source = f"data:image/svg+xml;base64,{base64.b64encode(svg.encode()).decode()}"
        caption = escape(f"This is a picture, and Python is not running it. {self.way_on()}")
        html = (
            f"<style>{HIDE_MODEL_NOT_FOUND}</style>"
            f'<div class="{self._still} tex2jax_ignore mathjax_ignore"><p><b>{caption}</b></p>'
            f'<img src="{source}" alt="{escape(words)}"></div>'
        )
        return {"text/html": html, "image/svg+xml": svg, "text/plain": words}

    def show(self) -> None:
        """Display the widget, and under it the picture, which the widget hides while it lives."""
        self.refresh()
        display(self)
        display(self._still_bundle(), raw=True, display_id=self._still)
        self._is_shown = True

    def __repr__(self) -> str:
        return "Run this cell to use the table."


class Table(Widget):
    """A live game."""

    def __init__(self, screen: Screen) -> None:
        super().__init__()
        self._screen = screen
        self._graded: Round | None = None
        self._grades: list[str] = []

    def act(self, action: str, value: Any) -> None:
        screen = self._screen
        if action == "move":
            screen.move(value)
        else:
            actions = {"go": screen.go_on, "hint": screen.ask_hint, "undo": screen.undo}
            actions.get(action, self._grade)()

    def _grade(self) -> None:
        screen = self._screen
        if screen.phase in ENDED:
            accuracy = screen.accuracy()
            self._grades = [panels.summary_panel(accuracy)] if accuracy else []
            self._grades += map(panels.verdict_panel, screen.verdicts())
            self._graded = screen.session.round

    def _felt(self, screen: Screen, is_live: bool) -> str:
        notice = screen.prompt if screen.phase in (*ENDED, Phase.HAND_OVER) else ""
        return felt_of(screen.scene, screen.hint, notice, is_live)

    def picture(self) -> tuple[str, str]:
        screen = self._screen.covered()
        words = f"{screen.scene.title}. {screen.scene.terms}. {screen.prompt}"
        return self._felt(screen, False), words

    def way_on(self) -> str:
        session = self._screen.session
        if not (session.file and session.file.is_current):
            return (
                "Run the cell again for a new game. This one was not saved: "
                'give record="game.jsonl" to have one that can be resumed.'
            )
        players = "players=..., " if OWN_BOT in session.recipes else ""
        return (
            f"The game is saved. To go on, run ol.play({players}record={str(session.file.path)!r})."
        )

    def _buttons(self, screen: Screen) -> list[str]:
        phase = screen.phase
        go_on = {
            Phase.HAND_OVER: f"I am {screen.mover}",
            Phase.ROUND_OVER: "Next round",
            Phase.BOT: "Carry on" if self.error else "",
        }.get(phase)
        buttons = [panels.button("go", go_on, "Enter", kind="ohio-primary")] if go_on else []
        if screen.has_coach:
            buttons.append(panels.button("hint", "Hint", "h ?", phase in CHOOSING))
            buttons.append(panels.button("undo", "Undo", "u", screen.session.can_undo))
        return buttons

    def _footnote(self) -> str:
        session, file = self._screen.session, self._screen.session.file
        keys = f"{KEYS}, H for a hint, U to undo" if self._screen.has_coach else KEYS
        saved = f"Saved in {file.path}" if file and file.is_current else "Not saved"
        return panels.note(f"{keys}. Seed {session.seed}. {saved}.")

    def draw(self, is_stored: bool = False) -> Page:
        screen = self._screen.covered() if is_stored else self._screen
        phase, round = screen.phase, screen.session.round
        beside, due = [], None
        if phase is Phase.BOT:
            due = ("go", screen.pause)
        elif phase in ENDED and self._graded is round:
            beside += self._grades
        elif phase in ENDED and screen.has_coach and not self.error:
            due = ("grade", 0.05)  # on a later page, so that the last card shows at once
            beside.append(panels.section("Coach", panels.note("Going over the round…")))
        elif screen.hint:
            beside.append(panels.options_panel("Hint", screen.hint, screen.scene))
        if phase not in ENDED:
            beside.append(panels.gifts_panel(screen.gifts))
        beside.append(panels.sheet_panel(screen.sheet))
        under = [
            panels.bar_of(screen.news, screen.prompt, *self._buttons(screen)),
            self._footnote(),
        ]
        html = panels.page_of(self._felt(screen, True), under, beside, self.error)
        return Page(html, phase.value, len(round.moves), None if self.error else due)


class DrillTable(Widget):
    """One question of a drill at a time, and the grade of its answer."""

    def __init__(self, quiz: Quiz) -> None:
        super().__init__()
        self._quiz = quiz

    def act(self, action: str, value: Any) -> None:
        if action == "move":
            self._quiz.move(value)
        else:
            self._quiz.go_on()

    def _felt(self, is_live: bool) -> str:
        answer = self._quiz.answer
        return felt_of(
            self._quiz.scene, answer.advice if answer else None, "", is_live and not answer
        )

    def picture(self) -> tuple[str, str]:
        quiz = self._quiz
        return self._felt(False), f"{quiz.scene.title}. {quiz.scene.terms}. {quiz.prompt}"

    def way_on(self) -> str:
        return "Run the cell again for a new drill."

    def draw(self, is_stored: bool = False) -> Page:
        quiz, answer, beside = self._quiz, self._quiz.answer, []
        if answer:
            beside.append(
                panels.options_panel("Options", answer.advice, quiz.scene, answer.move.value)
            )
        if quiz.answers:
            beside.append(panels.verdict_panel(quiz.verdict))
        can_go_on = answer is not None and not quiz.is_over
        go_on = panels.button("go", "Next", "Enter", kind="ohio-primary") if can_go_on else ""
        saved = f"Saved in {quiz.file.path}" if quiz.file and quiz.file.is_current else "Not saved"
        under = [
            panels.bar_of(quiz.news, quiz.prompt, go_on),
            panels.note(f"{KEYS}. Seed {quiz.seed}. {saved}."),
        ]
        phase = "graded" if can_go_on else "drill-over" if answer else "question"
        return Page(panels.page_of(self._felt(True), under, beside, self.error), phase, 0)
