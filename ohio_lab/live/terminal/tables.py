"""The score sheet, the coach's grades and a whole deal, as tables for a terminal."""

import math
from collections.abc import Iterator, Sequence
from itertools import zip_longest

from rich import box
from rich.console import Console, Group, RenderableType
from rich.table import Table
from rich.text import Text

from ohio_lab.base.text import allow_any_output
from ohio_lab.games.peskac.sevens_round import whose_turn
from ohio_lab.live.players import shortened
from ohio_lab.live.rounds import Round
from ohio_lab.live.scene import scene_of
from ohio_lab.live.sheet import Mark, Sheet
from ohio_lab.live.terminal.frame import BAD, GOOD, MOST_COLUMNS, NOTICE, QUIET, card_text
from ohio_lab.live.verdicts import DECISION_COLUMNS, Verdict, decision_cells
from ohio_lab.stats.display import Summary

GRADE_STYLES = {"best": GOOD, "close": "", "slip": "yellow", "mistake": f"bold {BAD}"}


def new_console() -> Console:
    allow_any_output()  # ol.play in a script does not pass through the command
    return Console(markup=False, emoji=False, highlight=False, force_jupyter=False)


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
    return Group(*[part for table in tables for part in (Text(), table)][1:])


def verdict_parts(verdict: Verdict) -> Iterator[RenderableType]:
    yield Text(f"\n{verdict.headline}", "bold")
    if verdict.decisions:
        table = _table(DECISION_COLUMNS)
        for decision in verdict.decisions:
            *cells, grade = decision_cells(decision)
            table.add_row(*cells, Text(grade, GRADE_STYLES[grade]))
        yield table


def summary_parts(summary: Summary) -> Iterator[RenderableType]:
    table = _table(summary.columns)
    for row in summary.rows:
        table.add_row(*map(Text, row))
    yield from (Text(f"\n{summary.heading}", "bold"), table, Text(summary.note, QUIET))


def _trick_rows(round: Round) -> Iterator[list[Text]]:
    for trick in round.tricks:
        yield [
            Text.assemble(
                ("★" * (move.seat == trick.winner), NOTICE),
                ("›" if move is trick.moves[0] else " ", QUIET),
                card_text(move.value),
            )
            for move in sorted(trick.moves)
        ]


def _turn_rows(round: Round) -> Iterator[list[Text]]:
    """Give a row to each time that the turn goes round in Sevens. A gift is under its receiver."""
    columns: list[list[Text]] = [[] for _ in round.deal.seats]
    for move in round.moves:
        sign = ("+", NOTICE) if move.verb == "give" else ("›" * (move is round.moves[0]), QUIET)
        columns[whose_turn(move)].append(Text.assemble(sign, card_text(move.value)))
    return map(list, zip_longest(*columns, fillvalue=Text()))


def deal_parts(round: Round, labels: list[str]) -> Iterator[RenderableType]:
    """Show a finished round: the hands as dealt, and then trick by trick or turn by turn."""
    scene = scene_of([round], labels, 0, face_up=False)
    yield Text(scene.terms + ("" if scene.dealer is None else f" · {labels[scene.dealer]} dealt"))
    hands = Table.grid(padding=(0, 2))
    for label, hand in zip(labels, round.deal.hands, strict=True):
        hands.add_row(Text(shortened(label, 24)), Text().join(map(card_text, round.in_order(hand))))
    yield from (hands, Text())

    rows: list[list[str | Text]] = []
    if round.kind == "ohio":
        rows.append(["Bid", *(str(seat.bid) for seat in scene.seats)])
    for number, cells in enumerate((_trick_rows if round.tricks else _turn_rows)(round), 1):
        rows.append([str(number), *cells])
    if round.tricks:
        rows.append(["Took", *(str(seat.tricks) for seat in scene.seats)])
    else:
        rows.append(["Place", *(seat.place for seat in scene.seats)])
    rows.append(["Score", *(str(seat.total) for seat in scene.seats)])
    if len(labels) > max(round.deal.cards, MOST_COLUMNS + 2):  # the longer side goes down
        headings, *by_seat = zip(*rows, strict=True)
        moves = _table(["", *map(str, headings)])
        for label, row in zip(labels, by_seat, strict=True):
            moves.add_row(Text(shortened(label, 12)), *row)
    else:
        moves = _table([round.stage_name, *_headings(labels)])
        for line in rows:
            moves.add_row(*line, style="bold" if line is rows[-1] else "")
    yield moves
