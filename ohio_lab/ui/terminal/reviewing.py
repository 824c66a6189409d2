"""A review, printed in a terminal."""

from rich.console import Group
from rich.text import Text

from ohio_lab.live.coach import Verdict, key_to
from ohio_lab.live.presenter import presenter_of
from ohio_lab.live.review import GradedGame
from ohio_lab.ui.terminal import drawing
from ohio_lab.ui.terminal.dialogue import new_console
from ohio_lab.ui.terminal.drawing import GOOD, QUIET


def print_review(graded: GradedGame) -> None:
    """Print each deal with its grades, and then the costliest decisions, results and luck."""
    console, presenters = new_console(), [presenter_of(round) for round in graded.rounds]
    for presenter in presenters:
        console.rule(Text(presenter.title(), "bold"), style=GOOD, align="left")
        console.print(Group(*drawing.deal_parts(presenter, graded.labels)))
        for seat in graded.seats:
            console.print(Group(*drawing.verdict_parts(graded.verdict(presenter.round, seat))))
            console.print(Text("\n".join(["", *graded.hindsight(presenter.round, seat)])))
        console.print()
    key = ", ".join(
        dict.fromkeys(sign for presenter in presenters for sign in presenter.history_key)
    )
    console.print(Text(f"{key}. {key_to([d for _, d in graded.decisions()])}", QUIET))
    for seat in graded.seats:
        if worst := [decision for _, decision in graded.costliest(seat)]:
            heading = f"Costliest decisions: {graded.labels[seat]}"
            console.print(Group(*drawing.verdict_parts(Verdict(heading, worst))))
    console.print(Group(*drawing.result_parts(graded.accuracy())))
    for seat in graded.seats:
        console.print(Group(*drawing.result_parts(graded.luck(seat))))
    if graded.notes:
        console.print(Text(" ".join(graded.notes)))
