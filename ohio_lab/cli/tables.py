"""The commands for games with people in them: `play`, `drill` and `progress`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from ohio_lab.cli import shared

Goal = Annotated[
    str, Option(metavar="win|points", help="What the coach grades by: winning, or your own points.")
]
Opponents = Annotated[
    str | None,
    Option(
        metavar="BOT[,BOT...]",
        help="Whom the coach assumes: one bot, or one for each seat. By default the bots that are "
        "at the table, and a mix for a person.",
    ),
]
Samples = Annotated[int, Option(help="How many deals to sample for each decision.")]
Person = Annotated[
    str | None, Option(metavar="NAME", help="Your name, if the folder has several people's games.")
]
USUAL_FOLDER = "By default, where play saves a game that has no --record."


def play(
    rules: Annotated[
        str | None,
        Option(
            metavar="PRESET|FILE",
            help="ohio (the default), ohio-hook, oh-hell, romanian-whist, kachuful, "
            "peskac, minuses, sevens, or a TOML file.",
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
    coach: Annotated[
        bool | None, Option(help="Hints, undo and grades: on, unless a resumed game had them off.")
    ] = None,
    pace: Annotated[float, Option(metavar="SECONDS", help="The pause before a bot moves.")] = 0.7,
    goal: Goal = "win",
    opponents: Opponents = None,
) -> None:
    """Play against bots or friends, with a coach."""
    from ohio_lab.live.opening import Request, open_session
    from ohio_lab.live.table import LiveTable, checked_pace
    from ohio_lab.ui.terminal.playing import Terminal

    pace = checked_pace(pace)
    request = Request(rules, players, cards, hand, trump, dealer, seed, goal, opponents, coach)
    Terminal(LiveTable(open_session(request, record), pace)).run()


def drill(
    topic: Annotated[
        str | None,
        Argument(
            help="nils, small-hands, hook, bids, cards, minuses, sevens, gifts, or mistakes for "
            "your own. By default any decision."
        ),
    ] = None,
    rules: Annotated[
        str | None, Option(metavar="PRESET|FILE", help="By default, rules that suit the topic.")
    ] = None,
    questions: Annotated[int, Option(help="How many decisions to deal.")] = 10,
    folder: Annotated[
        Path | None,
        Option(metavar="DIR", help=f"Where to save the answers and find mistakes. {USUAL_FOLDER}"),
    ] = None,
    player: Person = None,
    seed: shared.Seed = None,
    samples: Samples = 1_000,
    goal: Goal = "win",
    opponents: Opponents = None,
) -> None:
    """Practise one decision after another, each graded at once with the reason."""
    from ohio_lab.live.history import PlayerHistory
    from ohio_lab.live.quiz import open_quiz
    from ohio_lab.ui.terminal.drilling import DrillTerminal

    practice = PlayerHistory(folder, player, goal, opponents, samples)
    DrillTerminal().run(open_quiz(topic, rules, questions, seed, practice))


def progress(
    folder: Annotated[
        Path | None, Argument(help=f"Your saved games and drills. {USUAL_FOLDER}")
    ] = None,
    player: Person = None,
    samples: Samples = 400,
    goal: Goal = "win",
    opponents: Opponents = None,
    save: shared.Save = None,
    overwrite: shared.Overwrite = False,
    as_json: shared.Json = False,
) -> None:
    """Show the points lost a decision over time, and the kind of mistake that costs most."""
    from ohio_lab.live.history import PlayerHistory

    shared.check_saves(save, overwrite)
    practice = PlayerHistory(folder, player, goal, opponents, samples)
    shared.show_study(practice.progress(), save, as_json, overwrite)


COMMANDS = (play, drill, progress)
