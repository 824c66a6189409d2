"""The card table, the score sheet, the grades and a whole deal, drawn in text.

Every string goes in as `Text`, so a name is never read as markup.
"""

import io
import math
from collections.abc import Iterable, Iterator, Sequence

from rich import box
from rich.cells import cell_len
from rich.console import Console, Group, RenderableType
from rich.panel import Panel
from rich.table import Column, Table
from rich.text import Text

from ohio_lab.cards.notation import SYMBOLS, show
from ohio_lab.core.match import as_points
from ohio_lab.core.round import Trick
from ohio_lab.live.coach import DECISION_COLUMNS, Verdict
from ohio_lab.live.display import Display
from ohio_lab.live.hint import Hint
from ohio_lab.live.players import shortened
from ohio_lab.live.presenter import MoveRows, Presenter, chances_after, percent
from ohio_lab.live.scene import Cell, Scene, Spot
from ohio_lab.live.scoreboard import Mark, Scoreboard
from ohio_lab.render.result import Result, in_words

RED_SUITS = (1, 2)
GOOD, BAD, NOTICE, QUIET = "green", "red", "bold yellow", "dim"
# The cloth brings its own colours, so it looks the same on a light or a dark terminal.
CLOTH, FAINT, GOLD = "color(231) on color(22)", "color(151)", "bold color(221)"
STANDINGS = {"open": "", "good": "bold color(120)", "bad": "bold color(217)"}
GRADE_STYLES = {"best": GOOD, "close": "", "slip": "yellow", "mistake": f"bold {BAD}"}
MOST_COLUMNS = 5  # with more players than this, each has a row
CELL, MARGIN = 5, 7  # the widths of a card, and of the labels beside a hand


def card_style(card: int, is_dull: bool = False) -> str:
    ink = "color(160)" if card >> 4 in RED_SUITS else "color(16)"
    return f"{ink} on color(248)" if is_dull else f"bold {ink} on color(231)"


def card_text(card: int, is_dull: bool = False) -> Text:
    return Text.assemble((f"{show(card):>3} ", card_style(card, is_dull)))


def _tall_card(card: int, is_dull: bool = False) -> list[tuple[str, str]]:
    style = card_style(card, is_dull)
    return [(f"{show(card):<4}", style), (f"{SYMBOLS[card >> 4]:>3} ", style)]


def _played(trick: Trick | None, seat: int, is_tall: bool) -> Text:
    card = next((move.value for move in trick.moves if move.seat == seat), None) if trick else None
    if trick is None or card is None:
        return Text("\n" if is_tall else "")
    star = ("★ " if trick.winner == seat else "  ", GOLD)
    if not is_tall:
        return Text.assemble(star, card_text(card))
    top, bottom = _tall_card(card)
    return Text.assemble(star, top, "\n  ", bottom)


def _cell(cell: Cell) -> Text:
    words = Text.assemble((cell.words, STANDINGS[cell.standing]))
    return words if cell.card is None else words + card_text(cell.card)


def _fact(cell: Cell, room: int) -> Text:
    """Draw a cell on the cloth. If its words do not fit, only the first stays."""
    if len(cell.words) + 3 > room:
        cell = cell._replace(words=cell.words.split()[0])
    return Text("  ") + _cell(cell)


def _name(scene: Scene, number: int, room: int) -> Text:
    is_on, dealer = number == scene.turn, " (D)" if number == scene.dealer else ""
    label = shortened(scene.seats[number].label, room - len(dealer) - 3)
    return Text.assemble(
        ("▶ " if is_on else "  ", GOLD), (label, GOLD if is_on else "bold"), (dealer, FAINT)
    )


def _facts(scene: Scene, room: int, is_tall: bool) -> Iterator[tuple[str, list[Text]]]:
    """Give each thing that is shown of every player: its heading, and a cell for each seat."""
    seats = scene.seats
    yield "Score", [Text(f"  {seat.total}") for seat in seats]
    for heading, cells in scene.facts.items():
        yield heading, [_fact(cell, room) for cell in cells]
    if any(seat.on_show is not None for seat in seats):
        yield "Holds", [_fact(Cell(card=seat.on_show), room) for seat in seats]
    if not (scene.is_bidding or scene.tableau):
        yield "Trick", [_played(scene.trick, seat, is_tall) for seat in range(len(seats))]
        yield "Last", [_played(scene.last_trick, seat, False) for seat in range(len(seats))]


def _seats_in_columns(scene: Scene, width: int, is_tall: bool) -> Table:
    room = max((width - 4 - MARGIN) // len(scene.seats), 10)
    table = Table.grid(Column(width=MARGIN - 1, style=FAINT))
    for _ in scene.seats:
        table.add_column(width=room)
    table.add_row("", *(_name(scene, seat, room) for seat in range(len(scene.seats))))
    for heading, cells in _facts(scene, room, is_tall):
        table.add_row(heading, *cells)
        if is_tall and heading in ("Won", "Trick"):  # tall cards need air
            table.add_row()
    if scene.tableau:
        table.add_row()
    return table


def _seats_in_rows(scene: Scene, width: int) -> Table:
    headings, columns = zip(*_facts(scene, 15, False), strict=True)
    longest = max(cell_len(seat.label) for seat in scene.seats) + 7
    room = min(longest, max(width - 4 - 48, 12))
    table = Table.grid(Column(width=room), *(Column(min_width=8) for _ in headings))
    table.add_row("", *(Text(f"  {heading}", FAINT) for heading in headings))
    for seat, cells in enumerate(zip(*columns, strict=True)):
        table.add_row(_name(scene, seat, room), *cells)
    return table


def _seats(scene: Scene, width: int, is_tall: bool) -> Table:
    if len(scene.seats) > MOST_COLUMNS:
        return _seats_in_rows(scene, width)
    return _seats_in_columns(scene, width, is_tall)


def _in_rows(moves: Sequence[int], width: int) -> Iterator[Sequence[int]]:
    fit = max((width - MARGIN) // CELL, 1)
    return (moves[start : start + fit] for start in range(0, len(moves), fit))


def _spot(spot: Spot, is_wide: bool) -> tuple[str, str]:
    rank = show(spot.card)[:-1]
    if spot.state in ("laid", "newest"):
        paper = " on color(221)" if spot.state == "newest" else ""
        return f"{show(spot.card):>3} " if is_wide else f"{rank:>2}", card_style(spot.card) + paper
    name = "·" if spot.state == "empty" else f"({rank})" if is_wide else "+"
    return f"{name:^4}" if is_wide else f"{name:>2}", GOLD if spot.state == "playable" else FAINT


def _tableau(scene: Scene, width: int) -> Iterator[Text]:
    """Draw a suit a line. The places in brackets can be filled now."""
    for row in scene.tableau:
        is_wide = 3 + CELL * len(row) <= width
        spots = Text(" ").join(Text.assemble(_spot(spot, is_wide)) for spot in row)
        yield Text.assemble((f"{SYMBOLS[row[0].card >> 4]}  ", "bold"), spots, no_wrap=True)


def _tall_row(cards: Sequence[int], raised: list[int]) -> list[Text]:
    """Draw cards two lines tall, the legal ones a line higher than the rest."""
    lines = [Text(" " * MARGIN), Text.assemble(("Hand".ljust(MARGIN), QUIET)), Text(" " * MARGIN)]
    for card in cards:
        face = _tall_card(card, is_dull=bool(raised) and card not in raised)
        gap = [(" " * 4, "")]
        for line, part in zip(lines, face + gap if card in raised else gap + face, strict=True):
            line.append(*part).append(" ")
    return lines


def _flat_row(cards: Sequence[int], legal: list[int]) -> list[Text]:
    faces = (card_text(card, is_dull=bool(legal) and card not in legal) for card in cards)
    return [Text.assemble(("Hand".ljust(MARGIN), QUIET), Text(" ").join(faces))]


def _hand(scene: Scene, width: int, is_tall: bool) -> Iterator[Text]:
    """A hand that needs a second row is drawn flat, or the table would scroll out of sight."""
    legal, rows = [] if scene.is_bidding else scene.legal, list(_in_rows(scene.hand, width))
    for cards in rows:
        yield from (_tall_row if is_tall and not rows[1:] else _flat_row)(cards, legal)


def _plain_hand(scene: Scene) -> Iterator[Text]:
    yield Text(f"Hand:  {' '.join(map(show, scene.hand))}")
    if scene.legal and not scene.is_bidding:
        yield Text(f"Legal: {' '.join(show(card) for card in scene.hand if card in scene.legal)}")


def _figures(label: str, figures: Iterable[str], style: str = "") -> Text:
    return Text.assemble(
        (label.ljust(MARGIN), QUIET), ("".join(f"{f:>4} " for f in figures), style)
    )


def hint_parts(hint: Hint, width: int, is_brief: bool = False) -> Iterator[RenderableType]:
    """The options go across. A brief hint has only the best, so that the table stays in sight."""
    yield Text.assemble((f"{hint.verdict} ", f"bold {GOOD}"), " ".join(hint.why))
    for cards in _in_rows(list(hint.card_chances), width):
        yield _figures("Hand", map(show, cards), "bold")
        yield _figures("Takes", (f"{hint.card_chances[card]:.0%}" for card in cards))
    widest = 1 + max(cell_len(cell) for row in hint.rows for cell in row.cells)
    fit = max((width - max(map(cell_len, hint.columns)) - 1) // widest, 1)
    for start in range(0, 1 if is_brief else len(hint.rows), fit):
        rows = hint.rows[start : start + fit]
        table = Table.grid(Column(style=QUIET), padding=(0, 1))
        for row in rows:
            table.add_column(justify="right", style=f"bold {GOOD}" if row.is_best else "")
        for cells in zip(hint.columns, *(row.cells for row in rows), strict=True):
            table.add_row(*map(Text, cells))
        yield table
    cut = f"The best {fit} of {len(hint.rows)}. " if is_brief and hint.rows[fit:] else ""
    yield Text(cut + hint.note, QUIET)


def frame_of(scene: Scene, hint: Hint | None, width: int, in_colour: bool) -> RenderableType:
    terms = Text.assemble((scene.terms, GOLD), (scene.deck and f" · {scene.deck}", FAINT))
    if scene.trump_suit is not None and in_colour:
        symbol = (f" {SYMBOLS[scene.trump_suit]} ", card_style(16 * scene.trump_suit))
        terms = Text.assemble(symbol, " ", terms)
    cloth_width, is_tall = min(width, 80), in_colour and not hint  # a hint needs the lines
    cloth = Panel(
        Group(terms, _seats(scene, cloth_width, is_tall), *_tableau(scene, cloth_width - 4)),
        box.ROUNDED,
        title=Text(scene.title, "bold color(231)"),
        title_align="left",
        subtitle=Text(scene.remark) if scene.remark else None,
        subtitle_align="right",
        style=CLOTH,
        border_style=FAINT,
        width=cloth_width,
    )
    lines: list[Text] = []
    if scene.hand:
        lines += [Text(), *_hand(scene, width, is_tall)] if in_colour else _plain_hand(scene)
    lines += [Text(f"{each.caption}: {' '.join(map(show, each.cards))}") for each in scene.asides]
    return Group(cloth, *lines, *(hint_parts(hint, width, is_brief=True) if hint else ()))


def as_plain_text(display: Display) -> str:
    text = io.StringIO()
    console = Console(file=text, width=80, color_system=None, force_jupyter=False)
    console.print(*history_parts(display), frame_of(display.scene, display.hint, 80, False))
    console.print(Text(display.prompt))
    return text.getvalue().rstrip()


def _table(columns: Sequence[str]) -> Table:
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, border_style=QUIET, collapse_padding=True)
    for number, column in enumerate(columns):
        table.add_column(Text(column), justify="right" if number else "left", overflow="fold")
    return table


def _mark(mark: Mark) -> Text:
    style = {"good": GOOD, "bad": BAD}.get(mark.standing, "")
    return Text.assemble((f"{mark.detail} ", QUIET), (f"{mark.points:>3}", style))


def _headings(labels: Sequence[str]) -> list[str]:
    """Shorten the names over a table's columns, so that they fit side by side."""
    return [shortened(label, 68 // len(labels) - 1) for label in labels]


def sheet_table(sheet: Scoreboard, last: int | None = None) -> Group:
    """Show the marks and the points, for every round or only for the `last` few.

    Many players take two tables, one under the other.
    """
    players, tables = len(sheet.labels), []
    across = math.ceil(players / math.ceil(players / MOST_COLUMNS))
    for first in range(0, players, across):
        seats = slice(first, first + across)
        tables.append(table := _table(["Round", *_headings(sheet.labels[seats])]))
        for round, marks in sheet.rows[-(last or 0) :]:
            table.add_row(round, *map(_mark, marks[seats]))
        table.add_row("Total", *map(str, sheet.totals[seats]), style="bold")
        if sheet.chances:
            table.add_row("To win", *sheet.chances[seats], style=QUIET)
    return Group(*[part for table in tables for part in (Text(), table)][1:])


def verdict_parts(verdict: Verdict) -> Iterator[RenderableType]:
    yield Text(f"\n{verdict.headline}", "bold")
    if verdict.decisions:
        table = _table(DECISION_COLUMNS)
        for decision in verdict.decisions:
            *cells, grade = decision.cells()
            table.add_row(*cells, Text(grade, GRADE_STYLES[grade]))
        yield table
    yield from map(Text, verdict.why)


def result_parts(result: Result) -> Iterator[RenderableType]:
    yield Text(f"\n{result.heading}", "bold")
    if result.lead:
        yield Text(result.lead)
    if result.table:
        table = _table(result.table.headings)
        for row in result.table.rows:
            table.add_row(*(Text(in_words(entry)) for entry in row))
        yield table
    yield Text(" ".join(result.notes), QUIET)


def _moves_table(history: MoveRows, labels: list[str], corner: str = "") -> Table:
    rows = {heading: [*map(_history_cell, cells)] for heading, cells in history}
    if len(labels) > MOST_COLUMNS + 2:  # the longer side goes down
        table = _table(["", *rows])
        for label, *cells in zip(labels, *rows.values(), strict=True):
            table.add_row(Text(shortened(label, 12)), *cells)
        return table
    table = _table([corner, *_headings(labels)])
    for heading, cells in rows.items():
        table.add_row(heading, *cells)
    return table


def history_parts(display: Display) -> Iterator[RenderableType]:
    if log := display.scene.log:
        yield Text(f"{log.heading}: {' '.join(log.lines)}", QUIET)
    if display.history:
        yield Text("Played so far (› led, ★ took the trick)", QUIET)
        yield _moves_table(display.history, [seat.label for seat in display.scene.seats])


def deal_parts(presenter: Presenter, labels: list[str]) -> Iterator[RenderableType]:
    """Show a finished round: the hands as dealt, and then trick by trick or turn by turn."""
    round, scene = presenter.round, presenter.scene(labels, 0, face_up=False)
    yield Text(scene.terms + ("" if scene.dealer is None else f" · {labels[scene.dealer]} dealt"))
    hands, seats = Table.grid(padding=(0, 2)), round.deal.seats
    for label, hand in zip(labels, round.deal.hands, strict=True):
        cards = map(card_text, presenter.in_order(hand))
        hands.add_row(Text(shortened(label, 24)), Text().join(cards))
    rows = presenter.history(seats)
    rows.append(("Score", [Cell(str(as_points(round.score_of(seat)))) for seat in seats]))
    if chances := chances_after(round):
        is_final = not round.table.match.rounds_left
        rows.append(("To win", [Cell(percent(chance, is_final)) for chance in chances]))
    yield from (hands, Text(), _moves_table(rows, labels, presenter.stage_name))


def _history_cell(cell: Cell) -> Text:
    text = _cell(cell)
    text.highlight_regex("[★+]", NOTICE)
    return text
