"""The commands that answer a position: `advise` for people, and `engine` for programs."""

import sys
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from ohio_lab.cli import shared


def advise(
    hand: Annotated[
        list[str] | None, Argument(help='The cards still held, such as "AS 10H 2C".')
    ] = None,
    trump: Annotated[
        str, Option(metavar="CARD|SUIT|none", help="The turned card, or the suit.")
    ] = "",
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
        Option(metavar="BOT[,BOT...]", help="One for all, or one each. By default a mix."),
    ] = None,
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

    saves = [path for path in (chart, out) if path]
    shared.check_saves(saves, overwrite)
    with shared.clean_output():
        advice = ohio_lab.advise(
            " ".join(hand or ()), trump, bids=bids, moves=moves, seen=seen, round=round,
            scores=scores, goal=goal, opponents=opponents, rules=rules,
            samples=samples, weights=weights, seed=seed, threads=threads,
        )  # fmt: skip
    for path in saves:
        advice.save(path, overwrite)
    if json:
        names = ("why", "goal", "opponents", "samples", "seed")
        facts = {name: getattr(advice, name) for name in names}
        facts["trick_chances"] = {code(card): p for card, p in advice._trick_chances.items()}
        return shared.print_json({"best": advice.best, "options": advice._records()} | facts)
    print(advice)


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


COMMANDS = (advise, engine)
