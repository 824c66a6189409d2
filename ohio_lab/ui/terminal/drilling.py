"""A drill in a terminal."""

from contextlib import suppress

from rich.console import Group
from rich.text import Text

from ohio_lab.base.text import command_line
from ohio_lab.live.coach import key_to
from ohio_lab.live.display import Action, Phase
from ohio_lab.live.quiz import Quiz
from ohio_lab.ui.terminal import drawing
from ohio_lab.ui.terminal.dialogue import LEAVING, Dialogue
from ohio_lab.ui.terminal.drawing import BAD, GOOD, QUIET


class DrillTerminal(Dialogue):
    def run(self, quiz: Quiz) -> None:
        """Ask until the drill ends, or the input does."""
        self._say(f"Drill, seed {quiz.seed}. Type a bid or a card, or quit.", QUIET)
        try:
            with suppress(EOFError):
                while not quiz.is_over:
                    self._put_question(quiz)
        finally:
            self._complain()
            if quiz.answers:
                self.console.print(Group(*drawing.verdict_parts(quiz.verdict)))
            if quiz.file and quiz.file.is_current:
                command = command_line("ohio-lab", "progress", str(quiz.file.path.parent))
                self._say(f"Saved. To see how you are doing: {command}")

    def _put_question(self, quiz: Quiz) -> None:
        console, shown = self.console, quiz.show()
        frame = drawing.frame_of(shown.scene, None, console.width, self.in_colour)
        console.print(Group(Text(), *drawing.history_parts(shown), frame))
        if shown.is_new_kind:
            console.print(Text(" ".join(shown.scene.rules), QUIET))
        while shown.phase is Phase.MOVE:
            if (line := self._ask(shown.prompt)).lower() in LEAVING:
                raise EOFError
            if line:
                shown = quiz.act(Action("move", line))
                self.complaint = shown.complaint
        assert quiz.answer and shown.hint
        self._say(shown.prompt, f"bold {BAD if quiz.answer.is_flagged else GOOD}")
        console.print(Group(*drawing.hint_parts(shown.hint, console.width)))
        if len(quiz.answers) == 1:
            self._say(key_to([quiz.answer]), QUIET)
        with self._thinking():
            quiz.go_on()
