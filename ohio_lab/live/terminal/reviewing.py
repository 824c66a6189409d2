"""A review printed deal by deal."""

from rich.console import Group
from rich.text import Text

from ohio_lab.live.lesson import Lesson
from ohio_lab.live.scene import title_of
from ohio_lab.live.terminal import tables
from ohio_lab.live.terminal.frame import GOOD, QUIET
from ohio_lab.live.verdicts import GRADES_NOTE, Verdict


def print_review(lesson: Lesson) -> None:
    console = tables.new_console()
    for entry in lesson.entries:
        console.rule(Text(title_of(entry.round), "bold"), style=GOOD, align="left")
        console.print(Group(*tables.deal_parts(entry.round, lesson.labels)))
        for seat in lesson.seats:
            console.print(Group(*tables.verdict_parts(lesson.verdict(entry, seat))))
        console.print()
    has_gifts = any(entry.round.kind == "sevens" for entry in lesson.entries)
    key = f"› led, ★ took the trick{', + was stuck and was given this card' * has_gifts}."
    console.print(Text(f"{key} {GRADES_NOTE}", QUIET))
    for seat in lesson.seats:
        if worst := [decision for _, decision in lesson.costliest_in_game(seat)]:
            heading = f"Costliest decisions: {lesson.labels[seat]}"
            console.print(Group(*tables.verdict_parts(Verdict(heading, worst))))
    console.print(Group(*tables.summary_parts(lesson.accuracy())))
    if lesson.note:
        console.print(Text(lesson.note))
