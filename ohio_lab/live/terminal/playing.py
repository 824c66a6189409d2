"""A game in a terminal: a table redrawn in place for a person, or a running log for a pipe."""

import shlex
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext, suppress
from pathlib import Path

from platformdirs import user_data_path
from rich.console import Group
from rich.text import Text

from ohio_lab.base.errors import InputError
from ohio_lab.cards.notation import code
from ohio_lab.games.ohio.rules import Rules
from ohio_lab.live.players import OWN_BOT, printable
from ohio_lab.live.rounds import Round
from ohio_lab.live.screen import ENDED, Phase, Screen
from ohio_lab.live.terminal import keyboard, tables
from ohio_lab.live.terminal.frame import BAD, GOOD, QUIET, advice_line, frame_of, hint_of
from ohio_lab.live.verdicts import GRADES_NOTE
from ohio_lab.model.rules import describe

HELP = """\
Type {moves} in any usual way: 10h, TH, ten of hearts.
  hint or ?   each option's chance to {aim}, and its expected points
  undo        take back the last move
  score       the score sheet
  rules       the house rules
  save FILE   save there from now on
  quit        leave
{key}"""
KEYS = {
    "ohio": "(D) marks the dealer, ▶ whose turn it is, and ★ who took the trick.",
    "minuses": "Follow suit if you can. There is no trump, and Q♥ costs 6 in all.\n"
    "▶ marks whose turn it is, and ★ who took the trick.",
    "sevens": "Lay a seven, or the next card on either end of a suit: those in brackets fit.\n"
    "A player who is stuck is given a card, face down, by the player before.\n"
    "The first out of cards scores 32, the next 16, then 8 and 4. ▶ marks who chooses.",
}


class Terminal:
    def __init__(self, screen: Screen) -> None:
        self.screen, self.session = screen, screen.session
        self.console = tables.new_console()
        self.is_live = keyboard.prepare()
        is_capable = self.console.is_terminal and not self.console.is_dumb_terminal
        self.redraws = self.is_live and is_capable
        self.in_colour = self.console.color_system is not None and not self.console.no_color
        self.complaint = ""
        self.has_explained_grades = False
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

    def _say(self, words: str, style: str = "", end: str = "\n") -> None:
        self.console.print(Text(words, style), end=end, soft_wrap=True)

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
        keyboard.drop_type_ahead()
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
                coach = "hint · undo · " * screen.has_coach
                self._say(f"{coach}score · help · quit{' · Enter plays it' * bool(forced)}", QUIET)
            line, is_drawn = self._ask(screen.prompt) or forced, True
            if line and not self._obey(line):
                self._attempt(lambda: screen.move(line))  # noqa: B023 (called at once)

    def _ask(self, prompt: str) -> str:
        self._complain()
        self._say(f"{prompt} > ", "bold", end="")
        try:
            line = keyboard.read_line()
        except (EOFError, KeyboardInterrupt):
            self._say("")
            raise
        if not self.is_live:
            self._say("" if self._is_secret else printable(line[:60]))
        return line

    @property
    def _is_secret(self) -> bool:
        """A sealed bid or a gift is not echoed in a log that several people share."""
        rules, verb = self.session.rules, self.session.round.verb
        is_sealed = verb == "bid" and isinstance(rules, Rules) and rules.bidding == "simultaneous"
        return (is_sealed or verb == "give") and len(self.session.people) > 1

    def _complain(self) -> None:
        if self.complaint:
            self._say(self.complaint, f"bold {BAD}")
        self.complaint = ""

    def _obey(self, line: str) -> bool:
        """Carry out `line` if it is a command, and say whether it was."""
        word, _, rest = line.partition(" ")
        command = "save" if word.lower() == "save" else line.lower()
        if command in ("quit", "exit"):
            raise EOFError
        if command in ("hint", "?", "h"):
            self._attempt(self._hint)
        elif command in ("undo", "u"):
            self._attempt(self.screen.undo)
        elif command == "save":
            self._attempt(lambda: self._save(rest.strip().strip("'\"")))
        elif command in ("score", "scores"):
            self._page(Group(tables.sheet_table(self.screen.sheet)))
        elif command == "rules":
            rules = describe(self.session.rules).items()
            self._page(Group(*(Text(printable(f"{label}: {text}")) for label, text in rules)))
        elif command == "help":
            self._page(Group(Text(_help_for(self.session.round))))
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
        if not self.redraws:
            lines = hint_of(screen.scene, screen.hint, self.console.width)
            self.console.print(Group(*lines, advice_line(screen.scene, screen.hint)))

    @contextmanager
    def _thinking(self) -> Iterator[None]:
        with self.console.status("The coach is thinking") if self.redraws else nullcontext():
            yield

    def _sum_up_round(self) -> None:
        screen, console = self.screen, self.console
        console.print()
        console.rule(Text(screen.scene.title, "bold"), style=GOOD, align="left")
        console.print(tables.sheet_table(screen.sheet, last=1))
        with self._thinking():
            verdicts = screen.verdicts()
        for verdict in verdicts:
            console.print(Group(*tables.verdict_parts(verdict)))
        if verdicts and not self.has_explained_grades:
            console.print(Text(GRADES_NOTE, QUIET))
            self.has_explained_grades = True

    def _wait_for_next_deal(self) -> None:
        while self.screen.phase is Phase.ROUND_OVER:
            if not (self.is_live and self._obey(self._ask("\nPress Enter for the next round."))):
                self._attempt(self.screen.go_on)

    def _sum_up_game(self) -> None:
        if len(self.session.rounds) > 1:
            self.console.print()
            self.console.rule(Text("Final score", "bold"), style=GOOD, align="left")
            self.console.print(tables.sheet_table(self.screen.sheet))
        if accuracy := self.screen.accuracy():
            self.console.print(Group(*tables.summary_parts(accuracy)))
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
            again = " --players ..." * (OWN_BOT in session.recipes)
            self._say(f"Saved. To resume: ohio-lab play --record {path}{again}")


def _help_for(round: Round) -> str:
    is_ohio = round.kind == "ohio"
    moves = "a bid as a number, and a card" if is_ohio else "a card"
    return HELP.format(moves=moves, aim=round.aim + " the bid" * is_ohio, key=KEYS[round.kind])


def _unasked_path(seed: int) -> Path:
    return user_data_path("ohio-lab") / "games" / f"{time.strftime('%Y-%m-%d-%H%M%S')}-{seed}.jsonl"
