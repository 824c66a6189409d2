"""The score sheet, the coach's grades and a whole deal, as tables for a terminal."""

import codecs
import io
import sys
from collections.abc import Iterator, Sequence

from rich import box
from rich.console import Console, RenderableType
from rich.table import Table
from rich.text import Text

from ohio_lab.analysis.display import Summary
from ohio_lab.core.notation import SUITS, SYMBOLS
from ohio_lab.live.rounds import Round
from ohio_lab.live.scene import Mark, Sheet, scene_of, sorted_hand
from ohio_lab.live.terminal.frame import BAD, GOOD, NOTICE, QUIET, card_text
from ohio_lab.live.verdicts import DECISION_COLUMNS, Verdict, decision_cells

GRADE_STYLES = {"best": GOOD, "close": "", "slip": "yellow", "mistake": f"bold {BAD}"}
STAND_INS = dict(zip(SYMBOLS + "▶★●○·›…“”─", SUITS + '>*xo->.""-', strict=True))


def _spell_out(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeEncodeError)
    return STAND_INS.get(error.object[error.start], "?"), error.start + 1


def new_console() -> Console:
    """Where the output's encoding has no suit symbols, letters take their place."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        codecs.register_error("ohio-lab", _spell_out)
        sys.stdout.reconfigure(errors="ohio-lab")
    return Console(markup=False, emoji=False, highlight=False, force_jupyter=False)


def _table(columns: Sequence[str]) -> Table:
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, border_style=QUIET, collapse_padding=True)
    for number, column in enumerate(columns):
        table.add_column(Text(column), justify="right" if number else "left", overflow="fold")
    return table


def _mark(mark: Mark) -> Text:
    return Text.assemble(
        (f"{mark.tricks}/{mark.bid} ", QUIET), (f"{mark.points:>3}", GOOD if mark.made else BAD)
    )


def sheet_table(sheet: Sheet, last: int | None = None) -> Table:
    """Show tricks over bid and the points, for every round or only for the `last` few."""
    table = _table(["Round", *sheet.labels])
    for number, _, marks in sheet.rows[-(last or 0) :]:
        table.add_row(str(number), *map(_mark, marks))
    table.add_row("Total", *map(str, sheet.totals), style="bold")
    return table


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


def deal_parts(round: Round, labels: list[str]) -> Iterator[RenderableType]:
    """Show a finished round: the hands as dealt, and then trick by trick."""
    scene = scene_of([round], labels, 0, face_up=False)
    yield Text(f"{scene.trump_text} · {labels[scene.dealer]} dealt")
    hands = Table.grid(padding=(0, 2))
    for label, hand in zip(labels, round.deal.hands, strict=True):
        hands.add_row(Text(label), Text().join(map(card_text, sorted_hand(hand))))
    yield from (hands, Text())

    tricks = _table(["Trick", *labels])
    tricks.add_row("Bid", *(str(seat.bid) for seat in scene.seats))
    for number, trick in enumerate(round.tricks, 1):
        cells = [
            Text.assemble(
                ("★" * (move.seat == trick.winner), NOTICE),
                ("›" if move is trick.moves[0] else " ", QUIET),
                card_text(move.value),
            )
            for move in sorted(trick.moves)
        ]
        tricks.add_row(str(number), *cells)
    tricks.add_row("Took", *(str(seat.tricks) for seat in scene.seats))
    tricks.add_row("Score", *(str(seat.total) for seat in scene.seats), style="bold")
    yield tricks
