"""The table drawn in text. Every string goes in as `Text`, so a name is never read as markup."""

import io
from collections.abc import Iterator, Sequence

from rich import box
from rich.console import Console, Group, RenderableType
from rich.panel import Panel
from rich.table import Table
from rich.text import Text

from ohio_lab.analysis.options import Option
from ohio_lab.core.notation import SYMBOLS, show
from ohio_lab.live.rounds import Trick
from ohio_lab.live.scene import Scene, Seat
from ohio_lab.live.screen import Screen

RED_SUITS = (1, 2)
GOOD, BAD, NOTICE, QUIET = "green", "red", "bold yellow", "dim"
CELL, MARGIN = 5, 7  # the widths of a card, and of the labels beside a hint


def card_style(card: int, is_dull: bool = False) -> str:
    ink = "color(160)" if card >> 4 in RED_SUITS else "color(16)"
    return f"{ink} on color(248)" if is_dull else f"bold {ink} on color(231)"


def card_text(card: int) -> Text:
    return Text.assemble((f"{show(card):>3} ", card_style(card)))


def _played(trick: Trick | None, seat: int) -> Text:
    for move in trick.moves if trick else ():
        if trick and move.seat == seat:
            return card_text(move.value).append(" ★" if trick.winner == seat else "", NOTICE)
    return Text()


def _won(seat: Seat, is_bidding: bool) -> Text:
    if is_bidding or seat.bid is None:
        return Text()
    style = GOOD if seat.tricks == seat.bid else BAD if seat.tricks > seat.bid else ""
    pips = "●" * seat.tricks + "○" * (seat.bid - seat.tricks)
    return Text(f"{seat.tricks} {pips if len(pips) <= 7 else ''}", style)


def _seats(scene: Scene, width: int) -> Table:
    table = Table(box=None, header_style=QUIET, pad_edge=False, padding=(0, 1))
    table.add_column(max_width=max(width - 48, 12), overflow="ellipsis", no_wrap=True)
    table.add_column("Bid", justify="right")
    table.add_column("Won", min_width=3, no_wrap=True)
    table.add_column("Trick", min_width=6, no_wrap=True)
    table.add_column("Last", min_width=6, no_wrap=True)
    table.add_column("Score", justify="right")
    for number, seat in enumerate(scene.seats):
        is_on = number == scene.turn
        table.add_row(
            Text.assemble(
                ("▶ " if is_on else "  ", NOTICE),
                ("D " if number == scene.dealer else "  ", "bold cyan"),
                (seat.label, "bold" if is_on else ""),
            ),
            Text(str(seat.bid) if seat.bid is not None else "?" * seat.has_bid),
            _won(seat, scene.is_bidding),
            _played(scene.trick, number),
            _played(None if scene.last_trick is scene.trick else scene.last_trick, number),
            Text(str(seat.total)),
        )
    return table


def _in_rows(moves: Sequence[int], width: int) -> Iterator[Sequence[int]]:
    fit = max((width - MARGIN) // CELL, 1)
    return (moves[start : start + fit] for start in range(0, len(moves), fit))


def _hint_lines(moves: Sequence[int], hint: list[Option]) -> Iterator[Text]:
    options = {option.move: option for option in hint}
    for label, field, style in (("Chance", "chance", ".0%"), ("Points", "expected_score", ".1f")):
        line = Text.assemble((label.ljust(MARGIN), QUIET))
        for option in map(options.get, moves):
            figure = f"{getattr(option, field):{style}}" if option else ""
            figure = figure if len(figure) < CELL else figure.partition(".")[0]
            line.append(f"{figure:>4} ", f"bold {GOOD}" if option and option.best else "")
        yield line


def _hand(scene: Scene, hint: list[Option], width: int) -> Iterator[Text]:
    """Draw cards two lines tall, the legal ones a line higher than the rest."""
    raised = [] if scene.is_bidding else scene.legal
    for cards in _in_rows(scene.hand, width):
        lines = [
            Text(" " * MARGIN),
            Text.assemble(("Hand".ljust(MARGIN), QUIET)),
            Text(" " * MARGIN),
        ]
        for card in cards:
            style = card_style(card, is_dull=bool(raised) and card not in raised)
            face = [(f"{show(card):<4}", style), (f"{SYMBOLS[card >> 4]:>3} ", style)]
            gap = [(" " * 4, "")]
            for line, part in zip(lines, face + gap if card in raised else gap + face, strict=True):
                line.append(*part).append(" ")
        yield from lines
        if hint and not scene.is_bidding:
            yield from _hint_lines(cards, hint)


def _plain_hand(scene: Scene) -> Iterator[Text]:
    yield Text(f"Hand:  {' '.join(map(show, scene.hand))}")
    if scene.legal and not scene.is_bidding:
        yield Text(f"Legal: {' '.join(show(card) for card in scene.hand if card in scene.legal)}")


def hint_of(scene: Scene, hint: list[Option], width: int) -> Iterator[Text]:
    """Lay out a hint in a row of its own."""
    name = str if scene.is_bidding else show
    moves = scene.legal if scene.is_bidding else [c for c in scene.hand if c in scene.legal]
    for row in _in_rows(moves, width):
        label = ("Bid" if scene.is_bidding else "Card").ljust(MARGIN)
        yield Text.assemble((label, QUIET), ("".join(f"{name(m):>4} " for m in row), "bold"))
        yield from _hint_lines(row, hint)


def advice_line(scene: Scene, hint: list[Option]) -> Text:
    best = next(option.move for option in hint if option.best)
    deed = f"bid {best}" if scene.is_bidding else f"play {show(best)}"
    return Text(f"The coach would {deed}.", f"bold {GOOD}")


def frame_of(scene: Scene, hint: list[Option], width: int, in_colour: bool) -> RenderableType:
    facts = " · ".join(filter(None, [scene.trump_text, scene.bids_text]))
    trump = Text(facts)
    if scene.trump_suit is not None and in_colour:
        symbol = (f" {SYMBOLS[scene.trump_suit]} ", card_style(16 * scene.trump_suit))
        trump = Text.assemble(symbol, " ", facts)
    felt = Panel(
        Group(trump, _seats(scene, width)),
        box.ROUNDED,
        title=Text(scene.title, "bold"),
        title_align="left",
        border_style=GOOD,
        width=min(width, 78),
    )
    lines: list[Text] = []
    if scene.hand:
        lines += _hand(scene, hint, width) if in_colour else _plain_hand(scene)
    if hint and (scene.is_bidding or not in_colour):
        lines += hint_of(scene, hint, width)
    return Group(felt, *lines, *([advice_line(scene, hint)] if hint else []))


def as_plain_text(screen: Screen) -> str:
    text = io.StringIO()
    console = Console(file=text, width=80, color_system=None, force_jupyter=False)
    console.print(frame_of(screen.scene, screen.hint, 80, False), Text(screen.prompt))
    return text.getvalue().rstrip()
