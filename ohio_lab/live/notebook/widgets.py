"""The card table and the review's viewer: pages that Python draws and the browser clicks on."""

import base64
import uuid
from html import escape
from pathlib import Path
from typing import Any, NamedTuple

import anywidget
import traitlets
from IPython.display import display

from ohio_lab.analysis.options import Option, best_option
from ohio_lab.base.errors import BotError, InputError
from ohio_lab.base.text import printable
from ohio_lab.live import coach
from ohio_lab.live.look import Scene, look_of
from ohio_lab.live.notebook import panels
from ohio_lab.live.notebook.felt import felt_of
from ohio_lab.live.review import GradedGame
from ohio_lab.live.screen import CHOOSING, ENDED, Phase, Screen
from ohio_lab.store.records import OWN_BOT
from ohio_lab.store.replay import Round

KEYS = "Keys: ← → or a rank to choose, Enter to play"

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

    _esm = Path(__file__).with_name("widget.js").read_text("utf-8")
    _css = Path(__file__).with_name("widget.css").read_text("utf-8")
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
        best = best_option(screen.hint) if screen.hint else None
        notice = screen.prompt if screen.phase in (*ENDED, Phase.HAND_OVER) else ""
        return felt_of(screen.scene, best, notice, is_live)

    def picture(self) -> tuple[str, str]:
        screen = self._screen.covered()
        return self._felt(
            screen, False
        ), f"{screen.scene.title}. {screen.scene.terms}. {screen.prompt}"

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


class Viewer(Widget):
    """Steps through finished deals."""

    def __init__(self, graded: GradedGame) -> None:
        super().__init__()
        self._graded, self._step = graded, 0
        self._turn_to(graded.seats[0], graded.rounds[0])

    def _turn_to(self, seat: int, round: Round) -> None:
        """Go to a seat's costliest decision of the game, or if it has none to `round`."""
        self._costliest = self._graded.costliest(seat)
        self._accuracy, self._seat = self._graded.accuracy([seat]), seat
        self._open(self._costliest[0][0] if self._costliest else round)

    def _open(self, round: Round) -> None:
        """Go to the costliest decision of a round."""
        self._whole, self._verdict = round, self._graded.verdict(round, self._seat)
        flagged = [decision for decision in self._verdict.decisions if decision.is_flagged]
        worst = max(flagged, key=lambda decision: decision.loss, default=None)
        own = (step for step, move in enumerate(round.moves) if move.seat == self._seat)
        self._step = worst.step if worst else next(own, 0)

    def act(self, action: str, value: Any) -> None:
        last = len(self._whole.moves)
        if action == "deal":
            self._open(self._graded.rounds[int(value)])
        elif action == "seat":
            self._turn_to(int(value), self._whole)
        elif action == "costly":
            round, decision = self._costliest[int(value)]
            self._open(round)
            self._step = decision.step
        else:
            steps = {"start": 0, "back": self._step - 1, "forward": self._step + 1, "end": last}
            self._step = min(max(int(steps.get(action, value)), 0), last)

    def _now(self) -> tuple[Round, Scene, list[Option]]:
        round, options = self._whole.rewound(self._step), []
        for decision in self._verdict.decisions:
            if decision.step == self._step:
                options = coach.options_for(round, self._graded.samples, decision.seed)
        return round, look_of(round).scene(self._graded.labels, self._seat, face_up=True), options

    def _felt(self, scene: Scene, options: list[Option]) -> str:
        return felt_of(scene, best_option(options) if options else None)

    def picture(self) -> tuple[str, str]:
        _, scene, options = self._now()
        return self._felt(scene, options), f"{scene.title}. {self._verdict.headline}"

    def way_on(self) -> str:
        return "Run the cell again to step through the game."

    def _forecast(self) -> str:
        if self._step == len(self._whole.moves):
            return "The round is over."
        move, labels = self._whole.moves[self._step], self._graded.labels
        to = "" if move.receiver is None else f" to {labels[move.receiver]}"
        return f"Next, {labels[move.seat]} {move.verb}s {move}{to}."

    def _controls(self, round: Round) -> list[str]:
        graded, step, moves = self._graded, self._step, self._whole.moves
        bar = panels.bar_of(
            look_of(round).news(graded.labels, round.deal.seats),
            self._forecast(),
            panels.button("start", "Start", "Home", step > 0),
            panels.button("back", "‹ Back", "ArrowLeft", step > 0),
            panels.button("forward", "Next ›", "ArrowRight", step < len(moves), "ohio-primary"),
            panels.button("end", "End", "End", step < len(moves)),
        )
        names = [f"Round {each.deal.number}: {look_of(each).name}" for each in graded.rounds]
        deals = panels.chooser("deal", "Deal", names, graded.rounds.index(self._whole))
        seats = panels.chooser("seat", "Player", graded.labels, self._seat)
        choosers = f'<div class="ohio-buttons">{deals}{seats}</div>'
        return [bar, choosers, panels.note(" ".join(graded.notes))]

    def draw(self, is_stored: bool = False) -> Page:
        round, scene, options = self._now()
        beside = [panels.verdict_panel(self._verdict, self._step)]
        if options:
            made = self._whole.moves[self._step].value
            beside.append(panels.options_panel("Options here", options, scene, made))
        beside += [
            panels.costliest_panel([decision for _, decision in self._costliest]),
            panels.hands_panel(round, self._graded.labels),
            panels.summary_panel(self._accuracy),
        ]
        html = panels.page_of(self._felt(scene, options), self._controls(round), beside, self.error)
        return Page(html, "review", self._step)
