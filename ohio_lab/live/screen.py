"""The screen that people share: whose hand is on it, what it waits for, and what is typed."""

import re
import unicodedata
from copy import copy
from enum import StrEnum

from ohio_lab.analysis.advice import Advice, read_bids
from ohio_lab.base.errors import BotError, InputError, brief, finite_number
from ohio_lab.base.text import printable
from ohio_lab.cards.notation import MAX_TEXT, card, show
from ohio_lab.core.match import as_points
from ohio_lab.core.round import Round
from ohio_lab.live import coach
from ohio_lab.live.coach import Verdict
from ohio_lab.live.presenter import Presenter, Scene, Sheet, presenter_of, sheet_of, told
from ohio_lab.live.session import Session
from ohio_lab.render.result import Summary

PACE, MAX_PACE = 0.7, 60  # seconds
LONG_PAUSE = 2  # times the pace, after a trick or a gift to the person at the screen


_NUMBER_NAMES = "zero one two three four five six seven eight nine ten eleven twelve thirteen"
_BID_WORDS = {word: bid for bid, word in enumerate(_NUMBER_NAMES.split())} | {"none": 0}
_VERB = re.compile(r"(?:i )?(bid|play|lay|give)\b\s*|(>)\s*", re.IGNORECASE)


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
    """What the notebook and the terminal show and do. It draws nothing, and they know no rules."""

    def __init__(self, session: Session, has_coach: bool, pace: float) -> None:
        self.session, self.has_coach, self._pace = session, has_coach, pace
        self.hint: Advice | None = None
        self._holder: int | None = None
        self.put_down()

    def put_down(self) -> None:
        """Turn the hand face down, unless there is nobody to hide it from."""
        people, self.hint = self.session.people, None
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
        return [self._near_seat] if self._near_seat == self._holder else []

    @property
    def look(self) -> Presenter:
        return presenter_of(self.session.round)

    @property
    def scene(self) -> Scene:
        rounds, near = len(self.session.rules.hand_sizes), self._near_seat
        return self.look.scene(self.session.labels, near, near == self._holder, rounds)

    @property
    def sheet(self) -> Sheet:
        return sheet_of(self.session.rounds, self.session.labels)

    @property
    def mover(self) -> str:
        return self.session.labels[self.session.round.turn]

    @property
    def news(self) -> str:
        return self.look.news(self.session.labels, self._viewers)

    @property
    def lasting_news(self) -> str:
        """The news for a log, which every person at the table can read."""
        people = self.session.people
        return self.look.news(self.session.labels, people if len(people) == 1 else [])

    @property
    def gifts(self) -> list[str]:
        """Each gift so far in words, the latest first."""
        gifts = [move for move in reversed(self.session.round.moves) if move.is_gift]
        return [told(gift, self.session.labels, self._viewers) for gift in gifts]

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
        return self.look.prompt(self.session.labels)

    def _require_choice(self) -> None:
        if self.phase not in CHOOSING:
            raise InputError(f"Not now. {self.prompt}")

    def move(self, typed: object) -> None:
        self._require_choice()
        hint, self.hint, steps = self.hint, None, len(self.session.round.moves)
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
        self.hint = self.session.coach.advice(self.session.round)

    def undo(self) -> None:
        self.require_coach()
        if self.session.can_undo:
            self.put_down()
        self.session.undo()

    def verdicts(self) -> list[Verdict]:
        """Grade each person's play in the round that has just ended."""
        if not self.has_coach:
            return []
        session, verdicts = self.session, []
        for seat in session.people:
            coach.expert_replay(session.round, session.recipes, seat)  # now, to spread the wait
            verdicts.append(session.coach.verdict(session.round, session.labels, seat))
        return verdicts

    def accuracy(self) -> Summary | None:
        session = self.session
        if not (session.is_over and session.people and self.has_coach):
            return None
        return coach.accuracy_summary(session.finished, session.people)


def _verb_and_rest(typed: object) -> tuple[str, str]:
    text, verb = str(typed), ""
    if len(text) > MAX_TEXT:
        raise InputError(f"That is over the limit of {MAX_TEXT:,} characters.")
    text = unicodedata.normalize("NFKC", text).strip()
    if found := _VERB.match(text):
        verb, text = (found[1] or "give").lower(), text[found.end() :]
    if verb == "give":
        text = re.sub(r"\sto\s.*", "", text, flags=re.IGNORECASE)
    return verb, re.sub(r"^(i )?the\b\s*|[.!]$", "", text, flags=re.IGNORECASE)


def read_move(typed: object, is_bid: bool) -> int:
    """Read a bid or a card as a person would type it."""
    _, text = _verb_and_rest(typed)
    if not is_bid:
        return card(text)
    bids = [_BID_WORDS.get(bid, bid) for bid in read_bids(text)]
    if len(bids) != 1 or not isinstance(bids[0], int):
        raise InputError(f"A bid is a number of tricks, such as 0 or 1, not {brief(typed)}.")
    return bids[0]


def move_in(round: Round, typed: object) -> int:
    """Read the next move. A card meant to be laid is not given away, nor the other way round."""
    verb, text = _verb_and_rest(typed)
    if text.lower() in ("pass", "skip"):
        duty = "bid" if round.is_bidding else f"{round.verb} a card"
        raise InputError(f"There is no passing: you must {duty}.")
    move = read_move(typed, round.is_bidding)
    if verb == "give" and round.verb != "give":
        raise InputError(f"No gift is due: it is your turn to {round.verb}.")
    if verb in ("lay", "play") and round.verb == "give":
        raise InputError(
            f"You cannot {verb} {show(move)} now: the next player is stuck, and needs a gift."
        )
    return move
