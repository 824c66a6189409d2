"""A review printed deal by deal."""

from rich.console import Group
from rich.text import Text

from ohio_lab.analysis.display import counted
from ohio_lab.live.lesson import Lesson
from ohio_lab.live.terminal import tables
from ohio_lab.live.terminal.frame import GOOD, QUIET
from ohio_lab.live.verdicts import GRADES_NOTE


def print_review(lesson: Lesson) -> None:
    console = tables.new_console()
    for entry in lesson.entries:
        deal = entry.round.deal
        title = Text(f"Round {deal.number} · {counted(deal.cards, 'card')}", "bold")
        console.rule(title, style=GOOD, align="left")
        console.print(Group(*tables.deal_parts(entry.round, lesson.labels)))
        for seat in lesson.seats:
            console.print(Group(*tables.verdict_parts(lesson.verdict(entry, seat))))
        console.print()
    console.print(Text(f"› led, ★ took the trick. {GRADES_NOTE}", QUIET))
    console.print(Group(*tables.summary_parts(lesson.accuracy())))
    if lesson.note:
        console.print(Text(lesson.note))
