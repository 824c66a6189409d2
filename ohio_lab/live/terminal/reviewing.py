"""A review printed deal by deal."""

from rich.console import Group
from rich.text import Text

from ohio_lab.analysis.display import counted
from ohio_lab.live.study import Study
from ohio_lab.live.terminal import tables
from ohio_lab.live.terminal.frame import GOOD, QUIET
from ohio_lab.live.verdicts import GRADES_NOTE


def print_review(study: Study) -> None:
    console = tables.new_console()
    for entry in study.entries:
        deal = entry.round.deal
        title = Text(f"Round {deal.number} · {counted(deal.cards, 'card')}", "bold")
        console.rule(title, style=GOOD, align="left")
        console.print(Group(*tables.deal_parts(entry.round, study.labels)))
        for seat in study.seats:
            console.print(Group(*tables.verdict_parts(study.verdict(entry, seat))))
        console.print()
    console.print(Text(f"› led, ★ took the trick. {GRADES_NOTE}", QUIET))
    console.print(Group(*tables.summary_parts(study.accuracy())))
    if study.note:
        console.print(Text(study.note))
