"""Stepping through finished deals in a notebook."""

from typing import Any

from ohio_lab.analysis.options import Option
from ohio_lab.live import coach
from ohio_lab.live.lesson import Lesson
from ohio_lab.live.news import forecast_of, news_of
from ohio_lab.live.notebook import panels
from ohio_lab.live.notebook.felt import felt_of
from ohio_lab.live.notebook.widget import Page, Widget
from ohio_lab.live.rounds import Round
from ohio_lab.live.scene import Scene, scene_of
from ohio_lab.live.verdicts import Verdict


class Viewer(Widget):
    def __init__(self, lesson: Lesson) -> None:
        super().__init__()
        self._lesson, self._step = lesson, 0
        self._turn_to(lesson.seats[0], 0)

    def _turn_to(self, seat: int, index: int) -> None:
        """Go to a seat's costliest decision of the game, or else to the deal at `index`."""
        self._costliest = self._lesson.costliest_in_game(seat)
        self._open(self._costliest[0][0] if self._costliest else index, seat)

    def _open(self, index: int, seat: int) -> None:
        """Grade a deal for one seat, and go to that seat's costliest decision."""
        entry = self._lesson.entries[index]
        self._verdict: Verdict = self._lesson.verdict(entry, seat)
        self._accuracy = self._lesson.accuracy([seat])
        self._index, self._seat, self._whole = index, seat, entry.round
        flagged = [decision for decision in self._verdict.decisions if decision.is_flagged]
        worst = max(flagged, key=lambda decision: decision.loss, default=None)
        own = (step for step, move in enumerate(entry.round.moves) if move.seat == seat)
        self._step = worst.step if worst else next(own, 0)

    def act(self, action: str, value: Any) -> None:
        last = len(self._whole.moves)
        if action == "deal":
            self._open(int(value), self._seat)
        elif action == "seat":
            self._turn_to(int(value), self._index)
        elif action == "costly":
            index, decision = self._costliest[int(value)]
            self._open(index, self._seat)
            self._step = decision.step
        else:
            steps = {"start": 0, "back": self._step - 1, "forward": self._step + 1, "end": last}
            self._step = min(max(int(steps.get(action, value)), 0), last)

    def _now(self) -> tuple[Round, Scene, list[Option]]:
        round = self._whole.rewound(self._step)
        scene = scene_of([round], self._lesson.labels, self._seat, face_up=True)
        options = []
        for decision in self._verdict.decisions:
            if decision.step == self._step:
                options = coach.options_for(round, self._lesson.samples, decision.seed)
        return round, scene, options

    def _felt(self, scene: Scene, options: list[Option]) -> str:
        return felt_of(scene, next((option.move for option in options if option.best), None))

    def picture(self) -> tuple[str, str]:
        _, scene, options = self._now()
        return self._felt(scene, options), f"{scene.title}. {self._verdict.headline}"

    def way_on(self) -> str:
        return "Run the cell again to step through the game."

    def _controls(self, round: Round) -> list[str]:
        lesson, step, moves = self._lesson, self._step, self._whole.moves
        prompt = forecast_of(moves[step], lesson.labels) if moves[step:] else "The round is over."
        deals = [f"Round {e.round.deal.number}: {e.round.name}" for e in lesson.entries]
        bar = panels.bar_of(
            news_of(round, lesson.labels, round.deal.seats),
            prompt,
            panels.button("start", "Start", "Home", step > 0),
            panels.button("back", "‹ Back", "ArrowLeft", step > 0),
            panels.button("forward", "Next ›", "ArrowRight", step < len(moves), "ohio-primary"),
            panels.button("end", "End", "End", step < len(moves)),
        )
        choosers = panels.chooser("deal", "Deal", deals, self._index) + panels.chooser(
            "seat", "Player", lesson.labels, self._seat
        )
        return [bar, f'<div class="ohio-buttons">{choosers}</div>', panels.note(lesson.note)]

    def draw(self, is_stored: bool = False) -> Page:
        round, scene, options = self._now()
        beside = [panels.verdict_panel(self._verdict, self._step)]
        if options:
            made = self._whole.moves[self._step].value
            beside.append(panels.options_panel("Options here", options, round, made))
        beside += [
            panels.costliest_panel([decision for _, decision in self._costliest]),
            panels.hands_panel(round, self._lesson.labels),
            panels.summary_panel(self._accuracy),
        ]
        html = panels.page_of(self._felt(scene, options), self._controls(round), beside, self.error)
        return Page(html, "review", self._step)
