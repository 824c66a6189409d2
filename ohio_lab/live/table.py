"""A live game that any number of screens and threads share.

The `LiveTable` has the game, and a `TableScreen` has all that belongs to one page: whose hand is
face up, their hint and their slips. A page that is opened again gets a new screen, which knows
nothing, so no secret can reach it before a click.
"""

from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from threading import RLock

from ohio_lab.base.errors import BotError, InputError, brief, finite_number
from ohio_lab.base.text import printable
from ohio_lab.core.match import as_points
from ohio_lab.core.round import Round
from ohio_lab.live.accuracy import accuracy_summary, expert_replay
from ohio_lab.live.display import ENDED, Action, ActionName, Button, Display, Grades, Phase
from ohio_lab.live.hint import Hint, hint_of
from ohio_lab.live.moves import move_in
from ohio_lab.live.presenter import presenter_of
from ohio_lab.live.scoreboard import Scoreboard, scoreboard_of
from ohio_lab.live.session import Session
from ohio_lab.render.result import Result
from ohio_lab.store.records import RecordedGame

PACE = 0.7  # seconds
MAX_PACE = 60
LONG_PAUSE = 2  # times the pace
BEFORE_GRADING = 0.05  # seconds, so that the last card shows before the coach starts to think


def checked_pace(pace: object) -> float:
    seconds = finite_number("pace", pace)
    if not 0 <= seconds <= MAX_PACE:
        raise InputError(f"pace must be from 0 to {MAX_PACE} seconds, not {brief(pace)}.")
    return seconds


class LiveTable:
    """Hold `lock` to read the session, and be inside `changing` to change it."""

    def __init__(self, session: Session, pace: float = PACE) -> None:
        self.session, self.pace, self.lock = session, pace, RLock()
        self.watchers: list[Callable[[], None]] = []  # called, under the lock, after each change
        self.version = 0
        self.chosen_at = 0  # the version that a person's latest move made
        self.spell = 0  # goes up whenever a shared screen must turn its hand face down
        self.fault = ""  # of the bot to move
        self.ready: set[int] = set()  # for the next deal
        self._person = session.person_to_move

    @contextmanager
    def changing(self, covers: bool = True) -> Iterator[Session]:
        """Change the game and tell the watchers. With `covers`, hands on shared screens go down."""
        with self.lock:
            self.fault = ""
            try:
                yield self.session
            finally:
                person = self.session.person_to_move
                self.spell += covers or person not in (None, self._person)
                self._person = self._person if person is None else person
                self.version += 1
                self.ready.clear()
                self._tell_watchers()

    def _tell_watchers(self) -> None:
        for watcher in self.watchers:
            watcher()

    def move(self, typed: object) -> None:
        """Make the move of the person on turn. A slip changes nothing."""
        with self.lock:
            round = self.session.round
            round.copy().make(move := move_in(round, typed))
            with self.changing(covers=False) as session:
                self.chosen_at = self.version + 1
                session.make(move)

    def let_bot_move(self) -> None:
        with self.changing(covers=False) as session:
            try:
                session.step()
            except BotError as error:  # whose own message gives the bot's hand away
                cause, deed = error.__cause__, "made an illegal move"
                if cause is not None:
                    deed = f"raised {type(cause).__name__}: {str(cause).rstrip('.')}"
                self.fault = printable(f"The bot {session.labels[session.round.turn]} {deed}.")

    def deal_when_ready(self, seats: Collection[int]) -> None:
        """Deal the next round once every person has asked for it."""
        with self.lock:
            self.ready.update(seats)
            if not self.ready.issuperset(self.session.people):
                return self._tell_watchers()
            with self.changing() as session:
                session.step()

    def require_coach(self) -> None:
        if not self.session.has_coach:
            raise InputError("This game is played without the coach, so with no hints or undo.")

    def undo(self, seats: Collection[int]) -> None:
        """Take back the last move that a person made, if that was one of `seats`."""
        with self.lock:
            self.require_coach()
            if (seat := self.session.last_person) is None:
                raise InputError("There is nothing to undo.")
            if seat not in seats:
                raise InputError(f"{self.session.labels[seat]} has moved since you did.")
            with self.changing() as session:
                session.undo()


class TableScreen:
    """One page at a table, for the people in `seats`: all of them, unless given.

    Several people hand it over, and each must ask to see their cards. With no seats it watches.
    """

    def __init__(self, table: LiveTable, seats: Collection[int] | None = None) -> None:
        self.table, self.session = table, table.session
        self.seats = [seat for seat in self.session.people if seats is None or seat in seats]
        self._watches = seats is not None and not self.seats
        self._last_number = -1
        # Each of these lapses by itself: the first with its spell, the next two with their version.
        self._revealed = (-1, 0)
        self._hint: tuple[int, Hint] | None = None
        self._complaint = (-1, "")
        self._graded: tuple[Round, list[Grades], list[Result]] | None = None

    @property
    def _holder(self) -> int | None:
        """The seat whose secrets are on show."""
        if len(self.seats) == 1:
            return self.seats[0]
        spell, seat = self._revealed
        return seat if spell == self.table.spell else None

    @property
    def _phase(self) -> Phase:
        session = self.session
        if session.round.is_over:
            return Phase.GAME_OVER if session.is_over else Phase.ROUND_OVER
        if session.round.turn not in self.seats:
            return Phase.WAIT
        return Phase.MOVE if session.round.turn == self._holder else Phase.HAND_OVER

    @property
    def pause(self) -> float:
        """How many seconds to leave the table as it is before a bot moves."""
        viewers = [] if self._holder is None else [self._holder]
        is_long = presenter_of(self.session.round).calls_for_pause(viewers)
        return self.table.pace * (LONG_PAUSE if is_long else 1)

    def act(self, action: Action) -> Display:
        """Do what is asked, unless it is stale or repeated. The coach thinks outside the lock."""
        try:
            with self.table.lock:
                slow_part = self._start(action) if self._counts(action) else None
            if slow_part:
                slow_part()
        except InputError as refusal:
            self._complaint = (self.table.version, printable(str(refusal)))
        return self.show()

    def _counts(self, action: Action) -> bool:
        if action.number is not None:
            if action.number <= self._last_number:
                return False
            self._last_number = action.number
        if self._watches or action.version is None:
            return not self._watches
        # An undo means the same until a person moves again, so three quick ones take back three.
        oldest = self.table.chosen_at if action.name == "undo" else self.table.version
        return oldest <= action.version <= self.table.version

    def _start(self, action: Action) -> Callable[[], None] | None:
        """Carry out an action, or return the part of it that is too slow for the lock."""
        table, session, version = self.table, self.session, self.table.version
        self._complaint = (-1, "")
        match action.name, self._phase:
            case "move", Phase.MOVE:
                table.move(action.value)
            case "reveal", Phase.HAND_OVER:
                self._revealed = (table.spell, session.round.turn)
            case "go", Phase.WAIT if session.person_to_move is None:
                table.let_bot_move()
            case "go", Phase.ROUND_OVER:
                table.deal_when_ready(self.seats)
            case "undo", _:
                table.undo(self.seats)
            case "hint", Phase.MOVE:
                table.require_coach()
                round = session.round.copy()
                return lambda: self._advise(round, version)
            case "grade", phase if phase in ENDED and session.has_coach:
                game, is_over = session.finished, session.is_over
                return lambda: self._grade(game, is_over)
            case "move" | "hint", _:
                raise InputError(f"Not now. {self.show().prompt}")
        return None

    def _advise(self, round: Round, version: int) -> None:
        hint = hint_of(self.session.coach.advice(round))
        with self.table.lock:
            if version == self.table.version:
                self._hint = (version, hint)

    def _grade(self, game: RecordedGame, is_over: bool) -> None:
        session, round, grades = self.session, game.rounds[-1], []
        for seat in self.seats:
            expert_replay(round, session.bot_specs, seat)  # now, to spread the wait
            grades.append(Grades("Coach", session.coach.verdict(round, session.labels, seat)))
        results = [accuracy_summary(game, self.seats)] if is_over and self.seats else []
        self._graded = (round, grades, results)

    def show(self) -> Display:
        with self.table.lock:
            table, session, phase, holder = self.table, self.session, self._phase, self._holder
            round, labels = session.round, session.labels
            presenter, viewers = presenter_of(round), [] if holder is None else [holder]
            near = round.turn if phase is Phase.HAND_OVER else [*viewers, *self.seats, 0][0]
            board = scoreboard_of(session.rounds, labels)
            complaint = self._complaint[1] if self._complaint[0] == table.version else table.fault
            hint = self._hint[1] if self._hint and self._hint[0] == table.version else None
            graded = self._graded if self._graded and self._graded[0] is round else None
            due: tuple[ActionName, float] | None = None
            if phase is Phase.WAIT and session.person_to_move is None:
                due = ("go", self.pause)
            elif phase in ENDED and session.has_coach and self.seats and not graded:
                due = ("grade", BEFORE_GRADING)
            return Display(
                table.version,
                phase,
                len(round.moves),
                presenter.scene(labels, near, near == holder, len(session.rules.hand_sizes)),
                presenter.news(labels, viewers),
                self._prompt(phase, board),
                self._buttons(phase, is_stalled=bool(complaint and due)),
                complaint,
                hint,
                graded[1] if graded else (),
                graded[2] if graded else (),
                board,
                is_new_kind=all(earlier.kind != round.kind for earlier in session.rounds[:-1]),
                due=None if complaint or self._watches else due,
            )

    @property
    def _awaited(self) -> list[int]:
        """The people at other screens whom this one waits for, having asked for the next deal."""
        ready = self.table.ready
        has_asked = ready.issuperset(self.seats)
        return [seat for seat in self.session.people if has_asked and seat not in ready]

    def _prompt(self, phase: Phase, board: Scoreboard) -> str:
        round, labels = self.session.round, self.session.labels
        match phase:
            case Phase.MOVE:
                return presenter_of(round).prompt(labels)
            case Phase.WAIT:
                return f"Waiting for {labels[round.turn]}…"
            case Phase.HAND_OVER:
                return f"Pass the screen to {labels[round.turn]}."
            case Phase.GAME_OVER:
                *others, last = board.winners
                who = f"{', '.join(others)} and {last} shared the win" if others else f"{last} won"
                return f"Game over. {who} with {max(board.totals)}."
        over = f"Round {round.deal.number} is over."
        if self._awaited:
            return f"{over} Waiting for {', '.join(labels[seat] for seat in self._awaited)}…"
        if len(self.seats) != 1:
            return over
        return f"{over} {labels[self.seats[0]]} scored {as_points(round.score_of(self.seats[0]))}."

    def _buttons(self, phase: Phase, is_stalled: bool) -> list[Button]:
        session, buttons = self.session, []
        if self._watches:
            return []
        if phase is Phase.HAND_OVER:
            label = f"I am {session.labels[session.round.turn]}"
            buttons.append(Button(label, "reveal", "Enter", is_main=True))
        elif phase is Phase.ROUND_OVER and not self._awaited:
            buttons.append(Button("Next round", "go", "Enter", is_main=True))
        elif phase is Phase.WAIT and is_stalled:
            buttons.append(Button("Carry on", "go", "Enter", is_main=True))
        if session.has_coach:
            buttons.append(Button("Hint", "hint", "h ?", phase is Phase.MOVE))
            buttons.append(Button("Undo", "undo", "u", session.last_person in self.seats))
        return buttons
