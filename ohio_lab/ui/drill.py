"""Starting a drill, and the object through which users answer it."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING

from ohio_lab.analysis.study import Study
from ohio_lab.base.files import PathSource
from ohio_lab.core import presets
from ohio_lab.core.round import Round
from ohio_lab.live import history
from ohio_lab.live.coach import SAMPLES, Verdict
from ohio_lab.live.history import PlayerHistory
from ohio_lab.live.players import PlayersSource
from ohio_lab.live.quiz import Quiz, open_quiz
from ohio_lab.live.review import decisions_table
from ohio_lab.ui.game import AtTheTable
from ohio_lab.ui.notebook.showing import KEYS, where_saved
from ohio_lab.ui.terminal.drawing import as_plain_text

if TYPE_CHECKING:
    import pandas as pd


class Drill(AtTheTable):
    """Decisions to practise. Make one with `ohio_lab.drill`. In a notebook it is a card table."""

    def __init__(self, quiz: Quiz, practice: PlayerHistory) -> None:
        self._quiz, self._practice = quiz, practice

    @property
    def _round(self) -> Round:
        return self._quiz.question.round

    @property
    def _labels(self) -> list[str]:
        return self._quiz.labels

    @property
    def _choice(self) -> Round | None:
        with self._quiz.lock:
            return None if self._quiz.answer else self._round

    @property
    def seed(self) -> int:
        return self._quiz.seed

    @property
    def over(self) -> bool:
        return self._quiz.is_over

    def move(self, move: int | str) -> Verdict:
        """Answer with a bid or a card, and return its grade and the reason. The next is dealt."""
        quiz = self._quiz
        try:
            with quiz.lock:
                quiz.go_on()  # the table may have stopped at a grade
                quiz.move(move)
                last = quiz.verdict.decisions[-1]
                graded = Verdict(quiz.prompt, [last], last.why)
                quiz.go_on()
            return graded
        finally:
            self._refresh()

    @property
    def decisions(self) -> pd.DataFrame:
        """The answers so far, as in `Review.decisions` but numbered by `question`."""
        answers = [(asked.round, answer) for asked, answer in self._quiz.answers]
        table = decisions_table(answers).drop(columns="round")
        table.insert(0, "question", range(1, len(table) + 1))
        return table

    def progress(self, samples: int = history.SAMPLES) -> Study:
        """Grade the folder's games and drills. `plot()` shows the points lost over time."""
        return replace(
            self._practice, folder=self._practice.path, samples=samples, left_out=[]
        ).progress()

    def __repr__(self) -> str:
        return repr(self._quiz.verdict) if self.over else as_plain_text(self._quiz.show())

    def _open_screen(self) -> Quiz:
        return self._quiz

    def _footnote(self) -> str:
        return f"{KEYS}. Seed {self.seed}. {where_saved(self._quiz.file)}"

    def _way_on(self) -> str:
        return "Run the cell again for a new drill."


def drill(
    topic: str | None = None,
    *,
    rules: presets.RulesSource | None = None,
    questions: int = 10,
    folder: PathSource | None = None,
    player: str | None = None,
    seed: int | None = None,
    samples: int = SAMPLES,
    goal: str = "win",
    opponents: PlayersSource | None = None,
) -> Drill:
    """Deal decisions in which the choice clearly matters. In a notebook it shows as a card table.

    `topic` is `"nils"`, `"small-hands"`, `"hook"`, `"bids"`, `"cards"`, `"minuses"`, `"sevens"` or
    `"gifts"`, under `rules` that suit it unless they are given. The answers are saved in `folder`,
    by default where the terminal saves games. The topic `"mistakes"` asks `player`'s own again,
    from the games and drills there.

    Each question is a lone round, graded by the margin over the others, or with `goal="points"` by
    one's own points. `opponents` take the other seats, and are `expert` unless given.
    """
    practice = PlayerHistory(folder, player, goal, opponents, samples)
    return Drill(open_quiz(topic, rules, questions, seed, practice), practice)
