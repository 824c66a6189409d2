"""Cards and lettering in SVG. Suits are paths, so they need no font and never turn into emoji."""

from html import escape

from rich.cells import cell_len

from ohio_lab.cards.notation import SUIT_NAMES, show
from ohio_lab.cards.sets import rank_of
from ohio_lab.live.players import shortened

WIDTH, HEIGHT = 56, 80  # of a card
INK, RED, GOLD, CHALK, FAINT = "#1d232b", "#c8202f", "#ffd166", "#ffffff", "#b9d8c7"
DARK, BLUE = "#0f3a29", "#33508c"
LETTER = 0.6  # a typical letter's width, in font sizes
SMALLEST = 0.72  # the share of its size to which text may shrink

# Each fits a square from -10 to 10.
_STEM = "M-1 2Q-1 8-4.5 10H4.5Q1 8 1 2Z"
_LEAVES = "".join(
    f"M{x - 4.6:g} {y}a4.6 4.6 0 0 0 9.2 0a4.6 4.6 0 0 0-9.2 0Z"
    for x, y in ((0, -5.4), (-5, 2), (5, 2))
)
_SUITS = (
    _LEAVES + "M-2-2V3H2V-2Z" + _STEM,
    "M0-10.5Q3.5-4.5 8.2 0Q3.5 4.5 0 10.5Q-3.5 4.5-8.2 0Q-3.5-4.5 0-10.5Z",
    "M0 10C-3 5-9.5 1-9.5-4C-9.5-10.5-1.5-11 0-4.5C1.5-11 9.5-10.5 9.5-4C9.5 1 3 5 0 10Z",
    "M0-10.5C-3-5.5-9-2.5-9 2.3C-9 7.8-2 8 0 3C2 8 9 7.8 9 2.3C9-2.5 3-5.5 0-10.5Z" + _STEM,
)
_COURT = {9: "jack", 10: "queen", 11: "king", 12: "ace"}


def spoken(card: int) -> str:
    return f"{_COURT.get(rank_of(card), rank_of(card) + 2)} of {SUIT_NAMES[card >> 4]}"


def ink_of(suit: int) -> str:
    return RED if suit in (1, 2) else INK


def placed(x: float, y: float, content: str, scale: float = 1) -> str:
    return f'<g transform="translate({x:.1f} {y:.1f}) scale({scale:g})">{content}</g>'


def box(width: float, height: float, radius: float, fill: str, more: str = "") -> str:
    """Return a rounded rectangle about the origin."""
    return (
        f'<rect x="{-width / 2:g}" y="{-height / 2:g}" width="{width:g}" height="{height:g}" '
        f'rx="{radius:g}" fill="{fill}" {more}/>'
    )


def text(
    x: float,
    y: float,
    words: object,
    size: float,
    fill: str = CHALK,
    *,
    bold: bool = False,
    anchor: str = "middle",
    room: float = 1000,
) -> str:
    """Set `words` as plain text, smaller and then shortened if they need more than `room`."""
    letter = LETTER * (1.1 if bold else 1)
    shown = shortened(str(words), int(room / (letter * SMALLEST * size)))
    fitted = min(size, room / (max(cell_len(shown), 1) * letter))
    weight = ' font-weight="700"' if bold else ""
    return (
        f'<text x="{x:g}" y="{y:g}" font-size="{fitted:.1f}" fill="{fill}" '
        f'text-anchor="{anchor}"{weight}>{escape(shown)}</text>'
    )


def pip(x: float, y: float, suit: int, size: float, ink: str = "") -> str:
    return placed(x, y, f'<path d="{_SUITS[suit]}" fill="{ink or ink_of(suit)}"/>', size / 20)


def face(card: int, trump_suit: int | None = None) -> str:
    """Return a card about the origin. Trumps are cream, and the rest white."""
    suit, rank = card >> 4, show(card)[:-1]
    paper = "#fff3cf" if suit == trump_suit else CHALK
    return (
        box(WIDTH, HEIGHT, 6, paper, 'stroke="#000" stroke-opacity=".4"')
        + text(-15.5, -21, rank, 19, ink_of(suit), bold=True, room=20.5)
        + pip(-15.5, -9, suit, 14)
        + pip(8, 19, suit, 28)
    )


def small_face(card: int) -> str:
    suit = card >> 4
    return (
        box(22, 34, 3, CHALK, 'stroke="#000" stroke-opacity=".35"')
        + text(0, -3, show(card)[:-1], 13, ink_of(suit), bold=True)
        + pip(0, 7.5, suit, 12)
    )


def back() -> str:
    border = f'stroke="{CHALK}" stroke-opacity=".55" stroke-width="1.5"'
    return box(WIDTH, HEIGHT, 6, "#f3efe6", 'stroke="#000" stroke-opacity=".4"') + (
        box(WIDTH - 7, HEIGHT - 7, 4, BLUE) + box(WIDTH - 18, HEIGHT - 18, 2, "none", border)
    )


def sliding(drawing: str, x: float, y: float) -> str:
    """Have the last card played come in from an offset."""
    return f'<g class="ohio-newest" style="--x:{x:.0f}px;--y:{y:.0f}px">{drawing}</g>'


def ring(width: float, height: float, radius: float, more: str = "") -> str:
    return box(width, height, radius, "none", f'stroke="{GOLD}" stroke-width="3" {more}')
