"""`ohio-lab review`"""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option


def review(
    file: Annotated[Path, Argument(help="A record from play or from simulate.")],
    game: Annotated[int | None, Option(help="Which game, from 0. By default the first.")] = None,
    round: Annotated[int | None, Option(help="Only this round, from 1.")] = None,
    player: Annotated[
        str | None,
        Option(metavar="NAME|SEAT", help="Whom to grade. By default the people, or else seat 0."),
    ] = None,
    samples: Annotated[int, Option(help="How many deals to sample for each decision.")] = 1_000,
) -> None:
    """Go through a saved or simulated game, and grade each decision."""
    from ohio_lab.live.review import review as open_review
    from ohio_lab.live.terminal.playing import print_review

    print_review(open_review(file, game=game, round=round, player=player, samples=samples)._graded)
