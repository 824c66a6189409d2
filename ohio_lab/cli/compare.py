"""`ohio-lab compare`"""

from typing import Annotated

from typer import Argument, Option

from ohio_lab.cli import shared


def compare(
    first: Annotated[str, Argument(metavar="A", help=f"{shared.BOT_FORMS}.")],
    second: Annotated[str, Argument(metavar="B", help="The bot to measure it against.")],
    rules: shared.Rules = "ohio",
    field: Annotated[str, Option(metavar="BOT[,BOT...]", help=shared.FIELD_HELP)] = "expert",
    games: Annotated[
        int | None, Option(help="2,000 by default. With --precision it is the cap, 200,000.")
    ] = None,
    precision: Annotated[
        float | None, Option(help="Play until the interval is within this many points each way.")
    ] = None,
    cards: shared.Cards = None,
    seed: shared.Seed = None,
    threads: shared.Threads = None,
    scheduler: shared.Scheduler = None,
    device: shared.Device = "cpu",
    json: shared.Json = False,
) -> None:
    """Give two bots the same cards, and say which wins more games."""
    import ohio_lab

    with shared.clean_output():
        result = ohio_lab.compare(
            first, second, field=field, rules=rules, games=games,
            precision=precision, cards=cards, seed=seed, threads=threads,
            scheduler=scheduler, device=device,
        )  # fmt: skip
    if json:
        names = (
            "games",
            "difference",
            "ci",
            "win_difference",
            "win_ci",
            "verdict",
            "bots",
            "field",
            "seed",
            "precision_reached",
            "partial",
        )
        return shared.print_json({name: getattr(result, name) for name in names})
    print(result)
