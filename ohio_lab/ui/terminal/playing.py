"""A game in a terminal, redrawn in place for a person or logged for a pipe, and a review."""

import io
import shlex
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext, suppress
from pathlib import Path

from rich.console import Console, Group
from rich.text import Text

from ohio_lab.base.errors import InputError
from ohio_lab.base.text import allow_any_output, printable
from ohio_lab.cards.notation import MAX_TEXT, code
from ohio_lab.live.coach import Verdict, key_to
from ohio_lab.live.drill import Quiz
from ohio_lab.live.presenter import presenter_of
from ohio_lab.live.review import GradedGame
from ohio_lab.live.screen import ENDED, Phase, Screen
from ohio_lab.live.session import usual_folder
from ohio_lab.store.records import OWN_BOT
from ohio_lab.ui.terminal import drawing
from ohio_lab.ui.terminal.drawing import BAD, GOOD, QUIET, frame_of, whole_hint

LEAVING = ("quit", "exit")
HELP = """\
Type {moves} in any usual way: 10h, TH, ten of hearts.
  hint or ?   each option's chance to {aim}, its points and what it is worth
  undo        take back the last move
  score       the score sheet
  rules       the house rules
  save FILE   save there from now on
  quit        leave
{key}"""


def _new_console() -> Console:
    allow_any_output()  # ol.play in a script does not pass through the command
    return Console(markup=False, emoji=False, highlight=False, force_jupyter=False)


def _prepare_input() -> bool:
    """Make ready to read, and say whether a person is typing."""
    if isinstance(sys.stdin, io.TextIOWrapper) and not sys.stdin.isatty():
        sys.stdin.reconfigure(encoding="utf-8-sig", errors="replace", newline=None)
    elif isinstance(sys.stdin, io.TextIOWrapper):
        sys.stdin.reconfigure(errors="replace")
    return sys.stdin is not None and sys.stdin.isatty()


def _read_line() -> str:
    """Return the next line. Of one that is too long, just enough is kept to have it refused."""
    line = rest = sys.stdin.readline(MAX_TEXT + 1) if sys.stdin else ""
    if not line:
        raise EOFError
    while rest and not rest.endswith("\n"):
        rest = sys.stdin.readline(MAX_TEXT + 1) if len(rest) > MAX_TEXT else ""
    return line.strip() if len(line) <= MAX_TEXT else line


def _drop_type_ahead() -> None:
    """Forget keys pressed too early, so that a second Enter cannot show the next player's hand."""
    if sys.platform != "win32":
        import termios

        termios.tcflush(sys.stdin, termios.TCIFLUSH)


class Dialogue:
    """Asking and answering, whether a person types or a pipe does."""

    def __init__(self) -> None:
        self.console = _new_console()
        self.is_live = _prepare_input()
        is_capable = self.console.is_terminal and not self.console.is_dumb_terminal
        self.redraws = self.is_live and is_capable
        self.in_colour = self.console.color_system is not None and not self.console.no_color
        self.complaint = ""

    def _say(self, words: str, style: str = "", end: str = "\n") -> None:
        self.console.print(Text(words, style), end=end, soft_wrap=True)

    def _ask(self, prompt: str, is_secret: bool = False) -> str:
        self._complain()
        self._say(f"{prompt} > ", "bold", end="")
        try:
            line = _read_line()
        except (EOFError, KeyboardInterrupt):
            self._say("")
            raise
        if not self.is_live:
            self._say("" if is_secret else printable(line[:60]))
        return line

    def _complain(self) -> None:
        if self.complaint:
            self._say(self.complaint, f"bold {BAD}")
        self.complaint = ""

    @contextmanager
    def _thinking(self) -> Iterator[None]:
        with self.console.status("The coach is thinking") if self.redraws else nullcontext():
            yield


class Terminal(Dialogue):
    def __init__(self, screen: Screen) -> None:
        super().__init__()
        self.screen, self.session = screen, screen.session
        self.keys_given: set[str] = set()
        # A person who names no file should still lose nothing.
        self.saves_unasked = self.is_live and self.session.file is None

    def run(self) -> None:
        """Play until the game ends, or the input does."""
        session = self.session
        begun = "Resumed" if len(session.rounds) > 1 or session.round.moves else "New game"
        self._say(f"{begun}: {printable(session.rules.name)}, seed {session.seed}.", QUIET)
        try:
            with suppress(EOFError):
                while not session.is_over:
                    self._play_round()
                    self._attempt(self._sum_up_round)
                    self._wait_for_next_deal()
                self._sum_up_game()
        finally:
            self._take_leave()

    @contextmanager
    def _own_screen(self) -> Iterator[None]:
        """The alternate screen has no scrollback, so no hand can be found there afterwards."""
        if self.redraws:
            self.console.set_alt_screen(True)
        try:
            yield
        finally:
            if self.redraws:
                self.console.clear()
                self.console.set_alt_screen(False)

    def _draw(self) -> None:
        screen, console = self.screen, self.console
        with console:  # one write, so that nothing flickers
            if self.redraws:
                console.clear()
            console.print(frame_of(screen.scene, screen.hint, console.width, self.in_colour))
            if self.redraws:
                self._say(screen.news, QUIET)

    def _attempt(self, action: Callable[[], None]) -> None:
        """Do something, tell any move that it made, and keep any complaint for the next prompt."""
        round, steps = self.session.round, len(self.session.round.moves)
        try:
            action()
            if self.saves_unasked and self.session.file is None and self.session.can_undo:
                self.saves_unasked = False
                self.session.save_as(_unasked_path(self.session.seed))
        except InputError as error:
            self.complaint = printable(str(error))
        if not self.redraws and len(round.moves) > steps:
            self._say(self.screen.lasting_news)

    def _play_round(self) -> None:
        screen = self.screen
        with self._own_screen():
            while screen.phase not in ENDED:
                if screen.phase is Phase.BOT:
                    self._linger()
                    self._attempt(screen.go_on)
                elif screen.phase is Phase.HAND_OVER:
                    self._hand_over()
                else:
                    self._take_turn()
            self._linger()

    def _linger(self) -> None:
        if self.redraws:
            self._draw()
        if self.is_live:
            time.sleep(self.screen.pause)

    def _hand_over(self) -> None:
        if not self.is_live:
            self._say(self.screen.prompt, "bold")
            return self.screen.go_on()
        if not self.redraws:
            self._say("\n" * self.console.height)
        self._draw()
        _drop_type_ahead()
        if not self._obey(self._ask(f"{self.screen.prompt} Then press Enter.")):
            self.screen.go_on()

    def _take_turn(self) -> None:
        screen, round = self.screen, self.session.round
        steps, is_drawn = len(round.moves), False
        while self.session.round is round and len(round.moves) == steps:
            if self.redraws or not is_drawn:
                self._draw()
            only = round.legal[0] if self.is_live and len(round.legal) == 1 else None
            forced = "" if only is None or round.is_bidding else code(only)
            if self.redraws or not (is_drawn or self.session.can_undo):
                coach = "hint · undo · " if screen.has_coach else ""
                enter = " · Enter plays it" if forced else ""
                self._say(f"{coach}score · help · quit{enter}", QUIET)
            # A sealed bid or a gift is not echoed in a log that several people share.
            is_secret = screen.look.is_move_secret and len(self.session.people) > 1
            line, is_drawn = self._ask(screen.prompt, is_secret) or forced, True
            if line and not self._obey(line):
                self._attempt(lambda: screen.move(line))  # noqa: B023 (called at once)

    def _obey(self, line: str) -> bool:
        """Carry out `line` if it is a command, and say whether it was."""
        word, _, rest = line.partition(" ")
        command = "save" if word.lower() == "save" else line.lower()
        if command in LEAVING:
            raise EOFError
        if command in ("hint", "?", "h"):
            self._attempt(self._hint)
        elif command in ("undo", "u"):
            self._attempt(self.screen.undo)
        elif command == "save":
            self._attempt(lambda: self._save(rest.strip().strip("'\"")))
        elif command in ("score", "scores"):
            self._page(drawing.sheet_table(self.screen.sheet))
        elif command == "rules":
            rules = self.session.rules.describe().items()
            self._page(Group(*(Text(printable(f"{label}: {text}")) for label, text in rules)))
        elif command == "help":
            look = self.screen.look
            words = HELP.format(moves=look.moves_help, aim=look.aim, key=look.table_help)
            self._page(Group(Text(words)))
        else:
            return False
        return True

    def _save(self, path: str) -> None:
        if not path:
            raise InputError("Name the file too, as in: save game.jsonl")
        self.session.save_as(path)
        self._page(Group(Text(f"Saved in {printable(path)}.")))

    def _page(self, page: Group) -> None:
        covers_table = self.console.is_alt_screen
        if covers_table:
            self.console.clear()
        self.console.print(page)
        if covers_table:
            self._ask("\nPress Enter to go back.")

    def _hint(self) -> None:
        screen = self.screen
        with self._thinking():
            screen.ask_hint()
        if screen.hint and not self.redraws:
            self.console.print(Group(*whole_hint(screen.scene, screen.hint, self.console.width)))

    def _sum_up_round(self) -> None:
        screen, console = self.screen, self.console
        console.print()
        console.rule(Text(screen.scene.title, "bold"), style=GOOD, align="left")
        console.print(drawing.sheet_table(screen.sheet, last=1))
        with self._thinking():
            verdicts = screen.verdicts()
        for verdict in verdicts:
            console.print(Group(*drawing.verdict_parts(verdict)))
            if (key := key_to(verdict.decisions)) and key not in self.keys_given:
                self.keys_given.add(key)
                console.print(Text(key, QUIET))

    def _wait_for_next_deal(self) -> None:
        while self.screen.phase is Phase.ROUND_OVER:
            if not (self.is_live and self._obey(self._ask("\nPress Enter for the next round."))):
                self._attempt(self.screen.go_on)

    def _sum_up_game(self) -> None:
        if len(self.session.rounds) > 1:
            self.console.print()
            self.console.rule(Text("Final score", "bold"), style=GOOD, align="left")
            self.console.print(drawing.sheet_table(self.screen.sheet))
        if accuracy := self.screen.accuracy():
            self.console.print(Group(*drawing.summary_parts(accuracy)))
        self._say(f"\n{self.screen.prompt}", f"bold {GOOD}")

    def _take_leave(self) -> None:
        session = self.session
        self._complain()
        if session.file is None or not session.file.is_current:
            if not session.is_over:
                self._say("The game is unfinished, and is not saved.")
            return
        path = printable(shlex.quote(str(session.file.path)))
        if session.is_over:
            self._say(f"To go through it again: ohio-lab review {path}")
        else:
            again = " --players ..." if OWN_BOT in session.recipes else ""
            self._say(f"Saved. To resume: ohio-lab play --record {path}{again}")


def _unasked_path(seed: int) -> Path:
    return usual_folder() / f"{time.strftime('%Y-%m-%d-%H%M%S')}-{seed}.jsonl"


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
                self._say(key_to(quiz.verdict.decisions), QUIET)
            if quiz.file and quiz.file.is_current:
                folder = printable(shlex.quote(str(quiz.file.path.parent)))
                self._say(f"Saved. To see how you are doing: ohio-lab progress {folder}")

    def _put_question(self, quiz: Quiz) -> None:
        console, scene = self.console, quiz.scene
        console.print(Text(), frame_of(scene, None, console.width, self.in_colour))
        while quiz.answer is None:
            if (line := self._ask(quiz.prompt)).lower() in LEAVING:
                raise EOFError
            try:
                if line:
                    quiz.move(line)
            except InputError as error:
                self.complaint = printable(str(error))
        self._say(quiz.prompt, f"bold {BAD if quiz.answer.is_flagged else GOOD}")
        advice, made = quiz.answer.advice, quiz.answer.move.value
        console.print(Group(*whole_hint(scene, advice, console.width, made)))
        with self._thinking():
            quiz.go_on()


def print_review(graded: GradedGame) -> None:
    """Print each deal with its grades, and then the costliest decisions and the results."""
    console, looks = _new_console(), [presenter_of(round) for round in graded.rounds]
    for look in looks:
        console.rule(Text(look.title(), "bold"), style=GOOD, align="left")
        console.print(Group(*drawing.deal_parts(look, graded.labels)))
        for seat in graded.seats:
            console.print(Group(*drawing.verdict_parts(graded.verdict(look.round, seat))))
        console.print()
    key = ", ".join(dict.fromkeys(sign for look in looks for sign in look.history_key))
    console.print(Text(f"{key}. {key_to([d for _, d in graded.decisions()])}", QUIET))
    for seat in graded.seats:
        if worst := [decision for _, decision in graded.costliest(seat)]:
            heading = f"Costliest decisions: {graded.labels[seat]}"
            console.print(Group(*drawing.verdict_parts(Verdict(heading, worst))))
    console.print(Group(*drawing.summary_parts(graded.accuracy())))
    if graded.notes:
        console.print(Text(" ".join(graded.notes)))
