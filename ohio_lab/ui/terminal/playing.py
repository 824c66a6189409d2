"""A game in a terminal, redrawn in place for a person or logged for a pipe."""

import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from rich.console import Group
from rich.text import Text

from ohio_lab.base.errors import BotError, InputError
from ohio_lab.base.files import PathSource
from ohio_lab.base.text import command_line, printable
from ohio_lab.cards.notation import code
from ohio_lab.live.coach import key_to
from ohio_lab.live.display import ENDED, Action, ActionName, Phase
from ohio_lab.live.presenter import presenter_of
from ohio_lab.live.scoreboard import scoreboard_of
from ohio_lab.live.session import usual_folder
from ohio_lab.live.table import LiveTable, TableScreen
from ohio_lab.store.records import OWN_BOT
from ohio_lab.ui.terminal import drawing
from ohio_lab.ui.terminal.dialogue import LEAVING, Dialogue, drop_type_ahead
from ohio_lab.ui.terminal.drawing import GOOD, QUIET

HELP = """\
Type {moves} in any usual way: 10h, TH, ten of hearts.
  hint or ?   what the coach would do, and why
  undo        take back the last move
  score       the score sheet
  rules       how to play, and the house rules
  save FILE   save there from now on
  quit        leave
{key}"""


class Terminal(Dialogue):
    def __init__(self, table: LiveTable) -> None:
        super().__init__()
        self.table, self.session, self.screen = table, table.session, TableScreen(table)
        self.shown = self.screen.show()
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
                    self._sum_up_round()
                    self._wait_for_next_deal()
                self._sum_up_game()
        finally:
            self._take_leave()

    def _act(self, name: ActionName, value: str = "") -> None:
        """Do something, tell any move that it made, and keep any complaint for the next prompt."""
        session, round, steps = self.session, self.session.round, self.shown.step
        self.shown = self.screen.act(Action(name, value))
        if self.table.fault:
            raise BotError(self.table.fault)
        self.complaint = self.shown.complaint or self.complaint
        if self.saves_unasked and session.file is None and session.last_person is not None:
            self.saves_unasked = False
            self._save(usual_folder() / f"{time.strftime('%Y-%m-%d-%H%M%S')}-{session.seed}.jsonl")
        if not self.redraws and len(round.moves) > steps:
            readers = session.people if len(session.people) == 1 else []  # all can read a log
            self._say(presenter_of(round).news(session.labels, readers))

    @contextmanager
    def _own_screen(self) -> Iterator[None]:
        """The alternate screen has no scrollback, so no hand can be found there afterwards."""
        if self.redraws:
            self.console.set_alt_screen(True)
        try:
            yield
        finally:
            if self.redraws:
                self._clear()
                self.console.set_alt_screen(False)

    def _draw(self) -> None:
        shown, console = self.shown, self.console
        frame = drawing.frame_of(shown.scene, shown.hint, console.width, self.in_colour)
        with console:  # one write, so that nothing flickers
            if self.redraws:
                self._clear()
            console.print(frame)
            if self.redraws:
                self._say(shown.news, QUIET)

    def _play_round(self) -> None:
        with self._own_screen():
            while self.shown.phase not in ENDED:
                if self.shown.phase is Phase.WAIT:
                    self._linger()
                    self._act("go")
                elif self.shown.phase is Phase.HAND_OVER:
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
            self._say(self.shown.prompt, "bold")
            return self._act("reveal")
        if not self.redraws:
            self._say("\n" * self.console.height)
        self._draw()
        drop_type_ahead()
        if not self._obey(self._ask(f"{self.shown.prompt} Then press Enter.")):
            self._act("reveal")

    def _take_turn(self) -> None:
        session, round = self.session, self.session.round
        version, is_drawn = self.shown.version, False
        is_first = all(move.seat != round.turn for move in round.moves)
        only = round.legal[0] if self.is_live and len(round.legal) == 1 else None
        forced = "" if only is None or round.is_bidding else code(only)
        # A secret move is not echoed in a log that several people share.
        is_secret = presenter_of(round).is_move_secret and len(session.people) > 1
        while self.shown.version == version:
            if self.redraws or not is_drawn:
                self._draw()
                if is_first and self.shown.is_new_kind and not self.shown.hint:
                    self.console.print(Text(" ".join(self.shown.scene.rules), QUIET))
            if self.redraws or not (is_drawn or session.last_person is not None):
                coach = "hint · undo · " if session.has_coach else ""
                enter = " · Enter plays it" if forced else ""
                self._say(f"{coach}score · rules · help · quit{enter}", QUIET)
            line, is_drawn = self._ask(self.shown.prompt, is_secret) or forced, True
            if line and not self._obey(line):
                self._act("move", line)

    def _obey(self, line: str) -> bool:
        """Carry out `line` if it is a command, and say whether it was."""
        word, _, rest = line.partition(" ")
        command = "save" if word.lower() == "save" else line.lower()
        if command in LEAVING:
            raise EOFError
        if command in ("hint", "?", "h"):
            self._hint()
        elif command in ("undo", "u"):
            self._act("undo")
        elif command == "save":
            if not (path := rest.strip().strip("'\"")):
                self.complaint = "Name the file too, as in: save game.jsonl"
            elif self._save(path):
                self._page(f"Saved in {printable(path)}.")
        elif command in ("score", "scores"):
            self._page(self._scores())
        elif command == "rules":
            house = (f"{label}: {text}" for label, text in self.session.rules.describe().items())
            self._page("\n".join([*self.shown.scene.rules, "", *map(printable, house)]))
        elif command == "help":
            presenter = presenter_of(self.session.round)
            self._page(HELP.format(moves=presenter.moves_help, key=presenter.table_help))
        else:
            return False
        return True

    def _save(self, path: PathSource) -> bool:
        try:
            self.session.save_as(path)
        except InputError as error:
            self.complaint = printable(str(error))
            return False
        return True

    def _page(self, page: Group | str) -> None:
        is_playing = self.redraws and self.shown.phase not in ENDED
        if is_playing:
            self._clear()
        self.console.print(page)
        if is_playing:
            self._ask("\nPress Enter to go back.")

    def _hint(self) -> None:
        with self._thinking():
            self._act("hint")
        if self.shown.hint and not self.redraws:
            self.console.print(Group(*drawing.hint_parts(self.shown.hint, self.console.width)))

    def _scores(self, last: int | None = None) -> Group:
        return drawing.sheet_table(scoreboard_of(self.session.rounds, self.session.labels), last)

    def _heading(self, words: str) -> None:
        self.console.print()
        self.console.rule(Text(words, "bold"), style=GOOD, align="left")

    def _sum_up_round(self) -> None:
        self._heading(self.shown.scene.title)
        self.console.print(self._scores(last=1))
        with self._thinking():
            self._act("grade")
        for grades in self.shown.grades:
            self.console.print(Group(*drawing.verdict_parts(grades.verdict)))
            if (key := key_to(grades.verdict.decisions)) and key not in self.keys_given:
                self.keys_given.add(key)
                self.console.print(Text(key, QUIET))

    def _wait_for_next_deal(self) -> None:
        while self.shown.phase is Phase.ROUND_OVER:
            if not (self.is_live and self._obey(self._ask("\nPress Enter for the next round."))):
                self._act("go")

    def _sum_up_game(self) -> None:
        if len(self.session.rounds) > 1:
            self._heading("Final score")
            self.console.print(self._scores())
        if self.shown.due and not self.complaint:  # the game was over when it was opened
            self._act("grade")
        for result in self.shown.results:
            self.console.print(Group(*drawing.result_parts(result)))
        self._say(f"\n{self.shown.prompt}", f"bold {GOOD}")

    def _take_leave(self) -> None:
        session = self.session
        self._complain()
        if session.file is None or not session.file.is_current:
            if not session.is_over:
                self._say("The game is unfinished, and is not saved.")
            return
        path = str(session.file.path)
        if session.is_over:
            self._say(f"To go through it again: {command_line('ohio-lab', 'review', path)}")
        else:
            command = command_line("ohio-lab", "play", "--record", path)
            again = " --players ..." if OWN_BOT in session.bot_specs else ""
            self._say(f"Saved. To resume: {command}{again}")
