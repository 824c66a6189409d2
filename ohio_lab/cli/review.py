"""The command that goes through a finished game, or last night's deal."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from ohio_lab.cli import shared
from ohio_lab.cli.positions import Trump
from ohio_lab.cli.tables import Goal, Opponents, Samples


def review(
    file: Annotated[
        Path | None, Argument(help="A record from play or from simulate. Or else give --moves.")
    ] = None,
    trump: Trump = "",
    bids: Annotated[
        str, Option(metavar="1,0,1,1", help="With no file: every bid, in the order made.")
    ] = "",
    moves: Annotated[
        str, Option(metavar="CARDS", help="With no file: every card, in the order played.")
    ] = "",
    names: Annotated[
        str, Option(metavar="Ana,Ben,...", help="With no file: the players, from the first bidder.")
    ] = "",
    rules: Annotated[
        str | None, Option(metavar="PRESET|FILE", help="With no file: the rules. By default ohio.")
    ] = None,
    game: Annotated[int | None, Option(help="Which game, from 0. By default the first.")] = None,
    round: Annotated[int | None, Option(help="Only this round, from 1.")] = None,
    player: Annotated[
        str | None,
        Option(metavar="NAME|SEAT", help="Whom to grade. By default the people, or else seat 0."),
    ] = None,
    samples: Samples = 1_000,
    goal: Goal = "win",
    opponents: Opponents = None,
    out: Annotated[
        Path | None,
        Option(metavar="PAGE.html", help="Write a page to step through, and print only its name."),
    ] = None,
    overwrite: shared.Overwrite = False,
    json: shared.Json = False,
) -> None:
    """Grade each decision of a saved game or a typed deal, and tell luck from play."""
    import ohio_lab
    from ohio_lab.ui.terminal.reviewing import print_review

    with shared.clean_output():
        opened = ohio_lab.review(
            file, trump=trump, bids=bids, moves=moves, names=names, rules=rules, game=game,
            round=round, player=player, samples=samples, goal=goal, opponents=opponents,
        )  # fmt: skip
        saved = out and opened.save(out, overwrite=overwrite)
        facts = json and {
            "summary": opened.summary,
            "rounds": opened._graded.round_records(),
            "decisions": opened.decisions.to_dict("records"),
            "opponents": opened.opponents,
        }
    if facts:
        shared.print_json(facts)
    elif saved:
        print(f"Wrote {saved}")
    else:
        print_review(opened._graded)


COMMANDS = (review,)
