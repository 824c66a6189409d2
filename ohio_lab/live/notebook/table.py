"""The card table in a notebook."""

from typing import Any

from ohio_lab.live.notebook import panels
from ohio_lab.live.notebook.felt import felt_of
from ohio_lab.live.notebook.widget import Page, Widget
from ohio_lab.live.players import OWN_BOT
from ohio_lab.live.rounds import Round
from ohio_lab.live.screen import CHOOSING, ENDED, Phase, Screen

KEYS = "Keys: ← → or a rank to choose, Enter to play"


class Table(Widget):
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
        best = next((option.move for option in screen.hint if option.best), None)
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
            Phase.BOT: "Carry on" * bool(self.error),
        }.get(phase)
        buttons = [panels.button("go", go_on, "Enter", kind="ohio-primary")] if go_on else []
        if screen.has_coach:
            buttons.append(panels.button("hint", "Hint", "h ?", phase in CHOOSING))
            buttons.append(panels.button("undo", "Undo", "u", screen.session.can_undo))
        return buttons

    def _footnote(self) -> str:
        session, file = self._screen.session, self._screen.session.file
        keys = KEYS + ", H for a hint, U to undo" * self._screen.has_coach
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
            beside.append(panels.options_panel("Hint", screen.hint, round))
        if phase not in ENDED:
            beside.append(panels.gifts_panel(screen.gifts))
        beside.append(panels.sheet_panel(screen.sheet))
        under = [
            panels.bar_of(screen.news, screen.prompt, *self._buttons(screen)),
            self._footnote(),
        ]
        html = panels.page_of(self._felt(screen, True), under, beside, self.error)
        return Page(html, phase.value, len(round.moves), None if self.error else due)
