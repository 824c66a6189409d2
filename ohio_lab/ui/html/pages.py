"""A display drawn by the templates, for a notebook, a saved file or a web page."""

import math
from itertools import cycle
from pathlib import Path
from typing import NamedTuple, TypedDict

from markupsafe import Markup

from ohio_lab.analysis.advice import Advice
from ohio_lab.cards.notation import SUIT_NAMES, SYMBOLS, code, show
from ohio_lab.cards.sets import rank_of
from ohio_lab.live.coach import DECISION_COLUMNS, key_to
from ohio_lab.live.display import Display, Phase
from ohio_lab.live.hint import hint_of
from ohio_lab.live.players import shortened
from ohio_lab.live.presenter import percent
from ohio_lab.live.scene import Scene
from ohio_lab.render.chart import COLOURS
from ohio_lab.render.markup import render

SCRIPT = Path(__file__).with_name("table.js").read_text("utf-8")
STYLE = Path(__file__).with_name("table.css").read_text("utf-8")

NEVER_EMOJI = {ord(suit): f"{suit}\ufe0e" for suit in SYMBOLS}
COURT = {9: "jack", 10: "queen", 11: "king", 12: "ace"}
NARROW_ROW, WIDE_ROW = 7, 13  # the most cards side by side that a finger can tell apart
LONGEST_LABEL = 18  # columns of a name in a panel
PICTURE_WIDTH = 520


class Page(TypedDict):
    """What `table.js` draws. It is ready for JSON."""

    html: str
    version: int
    phase: str
    step: int  # a card slides in when this goes up by one
    due: tuple[str, float] | None


class Chair(NamedTuple):
    seat: int
    side: str  # left, far, right or near
    row: int


def chairs_at(scene: Scene) -> list[Chair]:
    """Seat the others clockwise from the viewer: up the left, across the top, down the right."""
    players = len(scene.seats)
    pairs, is_even = (players - 1) // 2, players % 2 == 0
    rows = range(1 + is_even, 1 + is_even + pairs)
    places = [("left", row) for row in reversed(rows)] + [("far", 1)] * is_even
    places += [("right", row) for row in rows] + [("near", rows.stop)]
    return [Chair((scene.near_seat + n) % players, *place) for n, place in enumerate(places, 1)]


def spoken(card: int) -> str:
    return f"{COURT.get(rank_of(card), rank_of(card) + 2)} of {SUIT_NAMES[card >> 4]}"


def across(things: int, most: int) -> int:
    """Return how many go in a row, so that the rows are even and none has more than `most`."""
    return math.ceil(things / math.ceil(things / most)) if things else 1


def _without_emoji(html: Markup) -> Markup:
    return Markup(html.translate(NEVER_EMOJI))


def _drawn(template: str, display: Display, **values: object) -> Markup:
    html = render(
        f"ui/templates/{template}", display=display, scene=display.scene,
        labels=[shortened(seat.label, LONGEST_LABEL) for seat in display.scene.seats],
        chairs=chairs_at(display.scene), show=show, code=code, spoken=spoken, symbols=SYMBOLS,
        suit_names=SUIT_NAMES, shortened=shortened, percent=percent, key_to=key_to,
        decision_columns=DECISION_COLUMNS, inks=cycle(COLOURS), across=across, narrow=NARROW_ROW,
        wide=WIDE_ROW, **values,
    )  # fmt: skip
    return _without_emoji(html)


def page_of(display: Display, footnote: str = "") -> Page:
    html = _drawn("table.html", display, footnote=footnote, is_live=display.phase is Phase.MOVE)
    return Page(
        html=str(html), version=display.version, phase=display.phase.value, step=display.step,
        due=display.due,
    )  # fmt: skip


def hint_html(advice: Advice) -> Markup:
    """Draw advice alone, as the table does, for a place within an element of class `ohio-lab`."""
    return _without_emoji(render("ui/templates/hint.html", hint=hint_of(advice), show=show))


def picture_of(display: Display) -> str:
    """Return the cloth alone as an SVG file, which keeps its looks where styles are stripped."""
    scene = display.scene
    seats = 130 + 46 * len(scene.tableau) if scene.tableau else 96 + 60 * chairs_at(scene)[-1].row
    hand = 90 * math.ceil(max(scene.seats[scene.near_seat].held, 1) / WIDE_ROW)
    bids = 30 + 50 * math.ceil((scene.cards + 1) / WIDE_ROW) if scene.is_bidding else 0
    size = {"width": PICTURE_WIDTH, "height": 150 + seats + hand + bids}
    return str(_drawn("picture.svg", display, style=STYLE, is_live=False, **size))
