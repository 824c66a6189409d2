"""What passes between a table and whatever draws it: an `Action` in, and a `Display` out."""

from collections.abc import Mapping, Sequence
from enum import StrEnum
from typing import Literal, NamedTuple, Protocol

from pydantic.dataclasses import dataclass

from ohio_lab.live.coach import Verdict
from ohio_lab.live.hint import Hint
from ohio_lab.live.presenter import MoveRows
from ohio_lab.live.scene import Scene
from ohio_lab.live.scoreboard import Scoreboard
from ohio_lab.render.result import Result

ActionName = Literal["move", "reveal", "go", "hint", "undo", "grade", "seek"]


@dataclass(frozen=True)
class Action:
    """A tap, a key or a timer. Anything of the wrong type raises pydantic's `ValidationError`."""

    name: ActionName
    value: str = ""
    version: int | None = None  # of the display that it was made on; None for the latest
    number: int | None = None  # counts a page's actions, so that one sent twice is known


class Phase(StrEnum):
    MOVE = "move"  # the viewer's
    WAIT = "wait"  # for a bot, or for a person at another screen
    HAND_OVER = "hand-over"
    ROUND_OVER = "round-over"
    GAME_OVER = "game-over"
    REVIEW = "review"


ENDED = (Phase.ROUND_OVER, Phase.GAME_OVER)


class Button(NamedTuple):
    label: str
    action: ActionName
    keys: str  # that press it, as JavaScript names them
    is_enabled: bool = True
    is_main: bool = False
    value: str = ""


class Chooser(NamedTuple):
    title: str
    labels: Mapping[str, str]  # by the place in a review that each leads to
    chosen: str


class Grades(NamedTuple):
    heading: str
    verdict: Verdict
    places: Sequence[str] = ()  # in a review, where each decision is
    hindsight: Sequence[str] = ()  # what all the cards show, which no grade uses


class Retrospect(NamedTuple):
    """What only a review shows."""

    story: str  # of the whole game
    place: str
    choosers: list[Chooser]
    hands: list[list[tuple[int, bool]]]  # by seat: each card, and whether it is still held
    chances: Mapping[int, Sequence[float]]  # of winning, by the round that they follow
    round: int
    is_last_round: bool
    costliest: Grades | None
    note: str


class Display(NamedTuple):
    """All that one viewer may see at one moment."""

    version: int
    phase: Phase
    step: int  # moves made in the round
    scene: Scene
    news: str
    prompt: str
    buttons: Sequence[Button] = ()
    complaint: str = ""
    hint: Hint | None = None
    grades: Sequence[Grades] = ()
    results: Sequence[Result] = ()
    scoreboard: Scoreboard | None = None
    history: MoveRows | None = None
    review: Retrospect | None = None
    is_new_kind: bool = False  # of round, whose rules should therefore be on show
    due: tuple[ActionName, float] | None = None  # to be asked for after so many seconds


class Screen(Protocol):
    """One page's, or one terminal's, side of a game, a drill or a review. Any thread may use it."""

    def show(self) -> Display: ...

    def act(self, action: Action) -> Display: ...
