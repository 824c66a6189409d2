"""Answering a position: `advise` and `solve` for people, and `engine` for programs."""

import sys
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from ohio_lab.cli import shared

Trump = Annotated[str, Option(metavar="CARD|SUIT|none", help="The turned card, or the suit.")]


def advise(
    hand: Annotated[
        list[str] | None, Argument(help='The cards still held, such as "AS 10H 2C".')
    ] = None,
    trump: Trump = "",
    bids: Annotated[
        str, Option(metavar="1,0", help="The bids so far, from the first bidder on.")
    ] = "",
    moves: Annotated[
        str,
        Option(
            metavar="CARDS",
            help="The cards played so far, in order. In Sevens a gift is >KS or >?, "
            "and a last > asks which card to give.",
        ),
    ] = "",
    seen: Annotated[str, Option(metavar="CARDS", help="The cards on the others' foreheads.")] = "",
    round: Annotated[int | None, Option(metavar="N", help="The round's number, from 1.")] = None,
    scores: Annotated[
        str | None,
        Option(metavar="A,B,C,D", help="The totals before it, from the first bidder on."),
    ] = None,
    goal: Annotated[
        str, Option(metavar="win|points", help="Without scores, win seeks the best margin.")
    ] = "win",
    opponents: Annotated[
        str | None,
        Option(
            metavar="BOT[,BOT...]", help="One for all, or each from your left. By default a mix."
        ),
    ] = None,
    names: Annotated[
        str, Option(metavar="Ana,Ben,Cy", help="What to call the others, from your left.")
    ] = "",
    rules: shared.Rules = "ohio",
    samples: Annotated[int, Option(help="How many deals to sample.")] = 4_000,
    weights: Annotated[
        Path | None, Option(metavar="FILE", help="Assume players with these trained weights.")
    ] = None,
    chart: Annotated[
        Path | None, Option(metavar="FILE", help="Also draw the options, as PNG, SVG or PDF.")
    ] = None,
    out: Annotated[
        Path | None, Option(metavar="PAGE.html", help="Also save the advice as one page.")
    ] = None,
    overwrite: shared.Overwrite = False,
    seed: shared.Seed = None,
    threads: shared.Threads = None,
    json: shared.Json = False,
) -> None:
    """Weigh every legal bid or card for a hand."""
    import ohio_lab
    from ohio_lab.cards.notation import code
    from ohio_lab.render.showing import PICTURES, SUFFIXES, checked_target

    wanted = ((chart, PICTURES), (out, SUFFIXES))
    targets = [checked_target(path, overwrite, suffixes) for path, suffixes in wanted if path]
    with shared.clean_output():
        advice = ohio_lab.advise(
            " ".join(hand or ()), trump, bids=bids, moves=moves, seen=seen, round=round,
            scores=scores, goal=goal, opponents=opponents, names=names, rules=rules,
            samples=samples, weights=weights, seed=seed, threads=threads,
        )  # fmt: skip
    for target in targets:
        advice.save(target, overwrite)
    if not json:
        return print(advice)
    keys = ("best", "verdict", "why", "goal", "opponents", "samples", "seed")
    roles = advice._reasons.card_roles()
    shared.print_json(
        {key: getattr(advice, key) for key in keys}
        | {"options": advice._records()}
        | {"trick_chances": {code(card): p for card, p in advice._trick_chances.items()}}
        | {role: list(map(code, cards)) for role, cards in roles.items()}
    )


def solve(
    hands: Annotated[
        list[str],
        Argument(metavar="HAND HAND ...", help="Each hand in quotes, from the first bidder's on."),
    ],
    trump: Trump = "",
    moves: Annotated[str, Option(metavar="CARDS", help="Any cards played so far, in order.")] = "",
    rules: shared.Rules = "ohio",
    names: Annotated[str, Option(metavar="Ana,Ben,...", help="Whose hands they are.")] = "",
    work: Annotated[int, Option(help="Give up after trying so many cards.")] = 40_000_000,
    json: shared.Json = False,
) -> None:
    """Say how many tricks each player can force with all cards seen, and how."""
    import ohio_lab

    solution = ohio_lab.solve(hands, trump, moves=moves, rules=rules, names=names, work=work)
    if json:
        return shared.print_json({"players": solution._players()})
    print(solution)


def engine(
    rules: shared.Rules = "ohio",
    bot: Annotated[str, Option(metavar="NAME", help=f"{shared.BOT_FORMS}.")] = "expert",
    seed: Annotated[int, Option(help="Fixes the bot's random draws.")] = 0,
) -> None:
    """Answer JSON positions on standard input with moves, one a line."""
    from ohio_lab.base.errors import seed_or_fresh
    from ohio_lab.bots.naming import find_bot
    from ohio_lab.core import presets
    from ohio_lab.engine.protocol import answers
    from ohio_lab.engine.seating import SeatedBot

    output, house_rules, seed = sys.stdout, presets.rules(rules), seed_or_fresh(seed)
    with shared.clean_output():
        for answer in answers(sys.stdin.buffer, house_rules, SeatedBot(find_bot(bot)), seed):
            print(answer, file=output, flush=True)


COMMANDS = (advise, solve, engine)
