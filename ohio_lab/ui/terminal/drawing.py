"""The card table, the score sheet, the grades and a whole deal, drawn in text.

Every string goes in as `Text`, so a name is never read as markup.
"""

import io
import math
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby

from rich import box
from rich.cells import cell_len
from rich.console import Console, Group, RenderableType
from rich.panel import Panel
from rich.table import Column, Table
from rich.text import Text

from ohio_lab.analysis.advice import Advice
from ohio_lab.analysis.estimates import best_option
from ohio_lab.cards.notation import SYMBOLS, show
from ohio_lab.core.match import as_points
from ohio_lab.core.round import Trick, move_name
from ohio_lab.live.coach import DECISION_COLUMNS, WIN, Verdict, measure_of
from ohio_lab.live.players import shortened
from ohio_lab.live.presenter import Cell, Mark, Presenter, Scene, Sheet, chances_after, percent
from ohio_lab.render.result import Summary

RED_SUITS = (1, 2)
GOOD, BAD, NOTICE, QUIET = "green", "red", "bold yellow", "dim"
# The felt brings its own colours, so it looks the same on a light or a dark terminal.
FELT, FAINT, GOLD = "color(231) on color(22)", "color(151)", "bold color(221)"
STANDINGS = {"open": "", "good": "bold color(120)", "bad": "bold color(217)"}
GRADE_STYLES = {"best": GOOD, "close": "", "slip": "yellow", "mistake": f"bold {BAD}"}
MOST_COLUMNS = 5  # with more players than this, each has a row
CELL, MARGIN = 5, 7  # the widths of a card, and of the labels beside a hint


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
    """Draw a cell on the felt. If its words do not fit, only the first stays."""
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
    if not (scene.is_bidding or scene.layout):
        last = None if scene.last_trick is scene.trick else scene.last_trick
        yield "Trick", [_played(scene.trick, seat, is_tall) for seat in range(len(seats))]
        yield "Last", [_played(last, seat, False) for seat in range(len(seats))]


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
    if scene.layout:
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


def _hint_lines(moves: Sequence[int], hint: Advice) -> Iterator[Text]:
    """The last row is what the coach goes by: the chance of winning, or else the points lost."""
    options = {option.move: option for option in hint._options}
    goal = (
        ("Win %", "win", 100, ".1f") if measure_of(hint) is WIN else ("Behind", "loss", 1, "z.1f")
    )
    for label, field, scale, style in (
        ("Chance", "chance", 1, ".0%"), ("Points", "expected_score", 1, ".1f"), goal,
    ):  # fmt: skip
        line = Text.assemble((label.ljust(MARGIN), QUIET))
        for option in map(options.get, moves):
            value = scale * getattr(option, field) if option else None
            figure = "" if value is None else f"{value:{style}}"
            figure = figure if len(figure) < CELL else f"{value:.0f}"
            line.append(f"{figure:>4} ", f"bold {GOOD}" if option and option.best else "")
        yield line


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


def _hand(scene: Scene, hint: Advice | None, width: int) -> Iterator[Text]:
    """A hand that needs a second row is drawn flat, or the table would scroll out of sight."""
    legal, rows = [] if scene.is_bidding else scene.legal, list(_in_rows(scene.hand, width))
    for cards in rows:
        yield from (_flat_row if rows[1:] else _tall_row)(cards, legal)
        if hint and set(cards) & set(legal):
            yield from _hint_lines(cards, hint)
        elif hint and hint._trick_chances:
            yield _takes(cards, hint)


def _given(scene: Scene) -> Iterator[Text]:
    for giver, gifts in groupby(scene.gifts, lambda gift: scene.seats[gift.seat].label):
        cards = " ".join(map(str, gifts))
        yield Text.assemble(("Given".ljust(MARGIN), QUIET), f"{cards} from {giver}")


def _plain_hand(scene: Scene) -> Iterator[Text]:
    yield Text(f"Hand:  {' '.join(map(show, scene.hand))}")
    if scene.legal and not scene.is_bidding:
        yield Text(f"Legal: {' '.join(show(card) for card in scene.hand if card in scene.legal)}")


def hint_of(scene: Scene, hint: Advice, width: int) -> Iterator[Text]:
    """Lay out a hint in rows of its own."""
    name = str if scene.is_bidding else show
    moves = scene.legal if scene.is_bidding else [c for c in scene.hand if c in scene.legal]
    for row in _in_rows(moves, width):
        yield _figures("Bid" if scene.is_bidding else "Card", map(name, row), "bold")
        yield from _hint_lines(row, hint)


def _figures(label: str, figures: Iterable[str], style: str = "") -> Text:
    return Text.assemble(
        (label.ljust(MARGIN), QUIET), ("".join(f"{f:>4} " for f in figures), style)
    )


def _takes(cards: Sequence[int], hint: Advice) -> Text:
    chances = hint._trick_chances
    return _figures("Takes", (f"{chances[card]:.0%}" for card in cards))


def whole_hint(scene: Scene, hint: Advice, width: int, made: int | None = None) -> Iterator[Text]:
    """Give a hint apart from the table. With the move `made`, the reason is set against that."""
    for row in _in_rows(scene.hand if hint._trick_chances else [], width):
        yield from (_figures("Hand", map(show, row), "bold"), _takes(row, hint))
    yield from hint_of(scene, hint, width)
    yield from _advice_lines(scene, hint) if made is None else map(Text, hint._why(made))


def _advice_lines(scene: Scene, hint: Advice) -> Iterator[Text]:
    deed = f"{scene.verb} {move_name(best_option(hint._options), scene.is_bidding)}"
    yield Text.assemble((f"The coach would {deed}. ", f"bold {GOOD}"), " ".join(hint.why))
    yield Text(f"The chance is to {scene.aim}. {hint.opponents}", QUIET)


def frame_of(scene: Scene, hint: Advice | None, width: int, in_colour: bool) -> RenderableType:
    terms = Text.assemble((scene.terms, GOLD), (scene.deck and f" · {scene.deck}", FAINT))
    if scene.trump_suit is not None and in_colour:
        symbol = (f" {SYMBOLS[scene.trump_suit]} ", card_style(16 * scene.trump_suit))
        terms = Text.assemble(symbol, " ", terms)
    felt_width, is_tall = min(width, 80), in_colour and not hint  # a hint needs the lines
    layout = scene.layout.lines(felt_width - 4) if scene.layout else ()
    felt = Panel(
        Group(terms, _seats(scene, felt_width, is_tall), *layout),
        box.ROUNDED,
        title=Text(scene.title, "bold color(231)"),
        title_align="left",
        subtitle=Text(scene.remark) if scene.remark else None,
        subtitle_align="right",
        style=FELT,
        border_style=FAINT,
        width=felt_width,
    )
    lines: list[Text] = []
    if scene.hand:
        lines += [Text(), *_hand(scene, hint, width)] if in_colour else _plain_hand(scene)
    lines += _given(scene)
    if hint and in_colour:  # the figures for cards are already under them
        lines += [
            *(hint_of(scene, hint, width) if scene.is_bidding else ()),
            *_advice_lines(scene, hint),
        ]
    elif hint:
        lines += whole_hint(scene, hint, width)
    return Group(felt, *lines)


def as_plain_text(scene: Scene, hint: Advice | None, prompt: str) -> str:
    text = io.StringIO()
    console = Console(file=text, width=80, color_system=None, force_jupyter=False)
    console.print(frame_of(scene, hint, 80, False), Text(prompt))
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


def sheet_table(sheet: Sheet, last: int | None = None) -> Group:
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
            table.add_row("To win", *map(percent, sheet.chances[seats]), style=QUIET)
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


def summary_parts(summary: Summary) -> Iterator[RenderableType]:
    table = _table(summary.columns)
    for row in summary.rows:
        table.add_row(*map(Text, row))
    yield from (Text(f"\n{summary.heading}", "bold"), table, Text(summary.note, QUIET))


def deal_parts(look: Presenter, labels: list[str]) -> Iterator[RenderableType]:
    """Show a finished round: the hands as dealt, and then trick by trick or turn by turn."""
    round, scene = look.round, look.scene(labels, 0, face_up=False)
    yield Text(scene.terms + ("" if scene.dealer is None else f" · {labels[scene.dealer]} dealt"))
    hands = Table.grid(padding=(0, 2))
    for label, hand in zip(labels, round.deal.hands, strict=True):
        hands.add_row(Text(shortened(label, 24)), Text().join(map(card_text, look.in_order(hand))))
    yield from (hands, Text())

    rows = {heading: [*map(_history_cell, cells)] for heading, cells in look.history()}
    rows["Score"] = [Text(str(as_points(round.score_of(s))), "bold") for s in round.deal.seats]
    if chances := chances_after(round):
        is_final = not round.table.match.rounds_left
        rows["To win"] = [Text(percent(chance, is_final), QUIET) for chance in chances]
    if len(labels) > max(round.deal.cards, MOST_COLUMNS + 2):  # the longer side goes down
        moves = _table(["", *rows])
        for label, *cells in zip(labels, *rows.values(), strict=True):
            moves.add_row(Text(shortened(label, 12)), *cells)
    else:
        moves = _table([look.stage_name, *_headings(labels)])
        for heading, cells in rows.items():
            moves.add_row(heading, *cells)
    yield moves


def _history_cell(cell: Cell) -> Text:
    text = _cell(cell)
    text.highlight_regex("[★+]", NOTICE)
    return text
