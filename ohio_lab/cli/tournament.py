"""`ohio-lab tournament`"""

from typing import Annotated

from typer import Argument, Option

from ohio_lab.cli import shared


def tournament(
    bots: Annotated[list[str], Argument(help=f"Two or more of {shared.BOT_FORMS}.")],
    rules: shared.Rules = "ohio",
    field: shared.Field = None,
    games: Annotated[int, Option(help="Duplicate games for each bot against each field.")] = 2_000,
    cards: shared.Cards = None,
    seed: shared.Seed = None,
    threads: shared.Threads = None,
    scheduler: shared.Scheduler = None,
    device: shared.Device = "cpu",
    save: shared.Save = None,
    json: shared.Json = False,
) -> None:
    """Rank several bots in a round robin on the same cards."""
    import ohio_lab

    shared.check_saves(save)
    with shared.clean_output():
        result = ohio_lab.tournament(
            ",".join(bots),
            field=field,
            rules=rules,
            games=games,
            cards=cards,
            seed=seed,
            threads=threads,
            scheduler=scheduler,
            device=device,
        )
    shared.show_study(result, save, json)
