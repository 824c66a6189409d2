"""The one screen that the people share: whose hand is on it, and what it waits for."""

from copy import copy
from enum import StrEnum

from ohio_lab.analysis.options import Option
from ohio_lab.base.errors import BotError, InputError, brief, finite_number
from ohio_lab.live import coach
from ohio_lab.live.news import gifts_told, news_of
from ohio_lab.live.players import USUAL_PERSON, printable
from ohio_lab.live.reading import move_in
from ohio_lab.live.scene import Scene, scene_of
from ohio_lab.live.session import Session
from ohio_lab.live.sheet import Sheet, sheet_of
from ohio_lab.live.verdicts import Verdict, accuracy_summary, verdict_on
from ohio_lab.model.match import as_points
from ohio_lab.stats.display import Summary

PACE, MAX_PACE = 0.7, 60  # seconds
LONG_PAUSE = 2  # times the pace, after a trick or a gift to the person at the screen


class Phase(StrEnum):
    BOT = "bot"
    HAND_OVER = "hand-over"
    BID = "bid"
    CARD = "card"
    GIFT = "gift"
    ROUND_OVER = "round-over"
    GAME_OVER = "game-over"


CHOOSING = (Phase.BID, Phase.CARD, Phase.GIFT)
ENDED = (Phase.ROUND_OVER, Phase.GAME_OVER)


def checked_pace(pace: object) -> float:
    seconds = finite_number("pace", pace)
    if not 0 <= seconds <= MAX_PACE:
        raise InputError(f"pace must be from 0 to {MAX_PACE} seconds, not {brief(pace)}.")
    return seconds


class Screen:
    """All that a face needs. It holds no drawing, and a face holds no rules."""

    def __init__(self, session: Session, has_coach: bool, pace: float) -> None:
        self.session, self.has_coach, self._pace = session, has_coach, pace
        self.hint: list[Option] = []
        self._holder: int | None = None
        self.put_down()

    def put_down(self) -> None:
        """Turn the hand face down, unless there is nobody to hide it from."""
        people, self.hint = self.session.people, []
        self._holder = people[0] if len(people) == 1 else None

    def covered(self) -> "Screen":
        """Return the screen as anyone at the table may see it."""
        if len(self.session.people) < 2:
            return self
        screen = copy(self)
        screen.put_down()
        return screen

    @property
    def phase(self) -> Phase:
        session = self.session
        if session.round.is_over:
            return Phase.GAME_OVER if session.is_over else Phase.ROUND_OVER
        if session.person_to_move is None:
            return Phase.BOT
        if session.person_to_move != self._holder:
            return Phase.HAND_OVER
        return {"bid": Phase.BID, "give": Phase.GIFT}.get(session.round.verb, Phase.CARD)

    @property
    def _near_seat(self) -> int:
        seats = (self.session.person_to_move, self._holder, *self.session.people, 0)
        return next(seat for seat in seats if seat is not None)

    @property
    def _viewers(self) -> list[int]:
        """The seat whose secrets are on show, if any."""
        return [self._near_seat] * (self._near_seat == self._holder)

    @property
    def scene(self) -> Scene:
        session, near = self.session, self._near_seat
        rounds = len(session.rules.hand_sizes)
        return scene_of(session.rounds, session.labels, near, near == self._holder, rounds)

    @property
    def sheet(self) -> Sheet:
        return sheet_of(self.session.rounds, self.session.labels)

    @property
    def mover(self) -> str:
        return self.session.labels[self.session.round.turn]

    @property
    def news(self) -> str:
        return news_of(self.session.round, self.session.labels, self._viewers)

    @property
    def lasting_news(self) -> str:
        """The news for a log, which every person at the table can read."""
        session = self.session
        return news_of(session.round, session.labels, session.people * (len(session.people) == 1))

    @property
    def gifts(self) -> list[str]:
        return gifts_told(self.session.round, self.session.labels, self._viewers)

    @property
    def pause(self) -> float:
        """How long to leave the table as it is before a bot moves."""
        tricks, moves = self.session.round.tricks, self.session.round.moves
        is_taken = bool(tricks) and tricks[-1].winner is not None
        is_given = bool(moves) and moves[-1].receiver in self._viewers
        return self._pace * (LONG_PAUSE if is_taken or is_given else 1)

    @property
    def prompt(self) -> str:
        round, phase = self.session.round, self.phase
        if phase is Phase.GAME_OVER:
            leaders, top = self.sheet.leaders, max(self.sheet.totals)
            sharers = f"{', '.join(leaders[:-1])} and {leaders[-1]} shared the win"
            return f"Game over. {sharers if leaders[1:] else f'{leaders[0]} won'} with {top}."
        if phase is Phase.ROUND_OVER:
            over = f"Round {round.deal.number} is over."
            if len(self.session.people) != 1:
                return over
            (seat,) = self.session.people
            return f"{over} {self.session.labels[seat]} scored {as_points(round.score_of(seat))}."
        if phase is Phase.HAND_OVER:
            return f"Pass the screen to {self.mover}."
        if phase is Phase.BOT:
            return f"Waiting for {self.mover}…"
        task = round.task(self.session.labels)
        if self.mover != USUAL_PERSON:
            return f"{self.mover} to {task}."
        return f"Your {'turn to ' * (round.kind == 'sevens')}{task}."

    def _require_choice(self) -> None:
        if self.phase not in CHOOSING:
            raise InputError(f"Not now. {self.prompt}")

    def move(self, typed: object) -> None:
        self._require_choice()
        hint, self.hint, steps = self.hint, [], len(self.session.round.moves)
        try:
            self.session.make(move_in(self.session.round, typed))
        finally:
            if len(self.session.round.moves) == steps:  # a slip does not cost the hint
                self.hint = hint

    def go_on(self) -> None:
        """Show the next person their hand, let a bot move, or deal the next round."""
        phase = self.phase
        if phase is Phase.HAND_OVER:
            self._holder = self.session.person_to_move
        elif phase is Phase.ROUND_OVER:
            self.put_down()
            self.session.step()
        elif phase is Phase.BOT:
            try:
                self.session.step()
            except BotError as error:
                # The full message gives the bot's hand away.
                cause, deed = error.__cause__, "made an illegal move"
                if cause is not None:
                    deed = f"raised {type(cause).__name__}: {str(cause).rstrip('.')}"
                raise BotError(printable(f"The bot {self.mover} {deed}.")) from None

    def require_coach(self) -> None:
        if not self.has_coach:
            raise InputError("This game is played without the coach, so with no hints or undo.")

    def ask_hint(self) -> None:
        self.require_coach()
        self._require_choice()
        self.hint = coach.options_for(self.session.round, coach.SAMPLES)

    def undo(self) -> None:
        self.require_coach()
        if self.session.can_undo:
            self.put_down()
        self.session.undo()

    def verdicts(self) -> list[Verdict]:
        """Grade each person's play in the round that has just ended."""
        entry, people = self.session.finished[-1], self.session.people * self.has_coach
        for seat in people:
            coach.par_of(entry, seat)  # now, to spread the wait over the game
        return [verdict_on(entry, seat, coach.SAMPLES) for seat in people]

    def accuracy(self) -> Summary | None:
        session = self.session
        if not (session.is_over and session.people and self.has_coach):
            return None
        return accuracy_summary(session.finished, session.people)
