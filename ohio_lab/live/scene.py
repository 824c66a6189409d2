"""A round as one viewer sees it. It is only data, and a card hidden from them is never in it."""

from collections.abc import Mapping, Sequence
from types import MappingProxyType
from typing import NamedTuple

from ohio_lab.core.round import Trick


class Cell(NamedTuple):
    """A few words about one player, and a card to draw after them."""

    words: str = ""
    standing: str = "open"
    card: int | None = None


class Seat(NamedTuple):
    label: str
    total: float
    held: int
    status: str  # the line under the name
    standing: str  # good, bad, open, or waiting if there is nothing to tell yet
    trophy: int | None = None  # a card taken that everyone should see
    on_show: int | None = None  # a card that is held where the viewer can see it


class Spot(NamedTuple):
    """A card's place in the middle of the table, in a game without tricks."""

    card: int
    state: str  # laid, newest, fitting, playable (by the viewer, now) or empty


class Aside(NamedTuple):
    """Some cards set apart under a caption."""

    caption: str
    cards: Sequence[int]


class Log(NamedTuple):
    heading: str
    lines: Sequence[str]


class Scene(NamedTuple):
    title: str
    seats: list[Seat]
    facts: dict[str, list[Cell]]  # for a terminal: by heading, a cell for each seat
    turn: int | None
    verb: str  # what the player on turn must do
    near_seat: int  # whose side the table is seen from
    hand: list[int]  # sorted; empty if it is face down, or hidden from its owner
    cards: int
    legal: list[int]  # empty unless the hand's owner is to move
    trick: Trick | None  # a finished one stays until the next lead
    last_trick: Trick | None  # the one before that
    terms: str  # what this round is played under
    trump_suit: int | None
    turned: int | None
    rules: Sequence[str]  # how to play, in a few lines
    remark: str = ""  # how the round stands
    deck: str = ""  # which cards are in use, unless all are
    dealer: int | None = None
    tags: Mapping[int, str] = MappingProxyType({})  # a word to write on each of these cards
    asides: Sequence[Aside] = ()
    log: Log | None = None
    tableau: Sequence[Sequence[Spot]] = ()

    @property
    def is_bidding(self) -> bool:
        return self.verb == "bid"
