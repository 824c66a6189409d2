"""The commands for games with people in them: `play` and `review`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from ohio_lab.cli import shared


def play(
    rules: Annotated[
        str | None,
        Option(
            metavar="PRESET|FILE",
            help="ohio (the default), ohio-hook, oh-hell, peskac, minuses, sevens, or TOML.",
        ),
    ] = None,
    players: Annotated[
        str | None,
        Option(
            metavar="Ana,expert,...",
            help=f"People's names and bots, in seat order. The bots are {shared.BOT_FORMS}. "
            "expert takes the seats left over.",
        ),
    ] = None,
    seed: shared.Seed = None,
    record: Annotated[
        Path | None,
        Option(metavar="FILE", help="Save here after every move. A game already there resumes."),
    ] = None,
    cards: Annotated[int | None, Option(help="Play one Ohio round of this size.")] = None,
    hand: Annotated[
        str | None, Option(metavar="CARDS", help="Play one round with these cards.")
    ] = None,
    trump: Annotated[
        str | None, Option(metavar="CARD|SUIT|none", help="The trump of that one round.")
    ] = None,
    dealer: Annotated[
        str | None,
        Option(metavar="NAME|SEAT", help="Ohio's first dealer. By default the last seat."),
    ] = None,
    coach: Annotated[bool, Option(help="Offer hints and undo, and grade each round.")] = True,
    pace: Annotated[float, Option(metavar="SECONDS", help="The pause before a bot moves.")] = 0.7,
) -> None:
    """Play against bots or friends, with a coach."""
    from ohio_lab.live.opening import Request, open_session
    from ohio_lab.live.screen import Screen, checked_pace
    from ohio_lab.live.terminal.playing import Terminal

    pace = checked_pace(pace)
    session = open_session(Request(rules, players, cards, hand, trump, dealer, seed), record)
    Terminal(Screen(session, coach, pace)).run()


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


COMMANDS = (play, review)
