"""`ohio-lab study`"""

from typing import Annotated

from typer import Argument, Option

from ohio_lab.cli import shared

TOPICS = "bids, calibration, cards, trumps, shapes, guide, styles, nils, rounds, leads or skill."


def study(
    topic: Annotated[str, Argument(help=TOPICS)],
    rules: shared.Rules = "ohio",
    bot: Annotated[str, Option(metavar="NAME", help=f"{shared.BOT_FORMS}.")] = "expert",
    field: shared.Field = None,
    games: Annotated[int | None, Option(help="Each topic has its own default.")] = None,
    cards: shared.Cards = None,
    seed: shared.Seed = None,
    threads: shared.Threads = None,
    save: shared.Save = None,
    json: shared.Json = False,
) -> None:
    """Study hands or scoring, or make a bidding guide."""
    import ohio_lab

    shared.check_saves(save)
    with shared.clean_output():
        result = ohio_lab.study(
            topic, rules=rules, bot=bot, field=field,
            games=games, cards=cards, seed=seed, threads=threads,
        )  # fmt: skip
    shared.show_study(result, save, json)
