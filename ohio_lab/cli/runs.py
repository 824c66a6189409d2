"""The commands that report on games, played by bots or people: `simulate`, `report`, `sheet`."""

import sys
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from ohio_lab.cli import shared


def simulate(
    rules: shared.Rules = "ohio",
    bots: Annotated[
        str | None,
        Option(
            metavar="A,B,C,D",
            help=f"A bot for each seat, or one for all: {shared.BOT_FORMS}. "
            "By default expert,expert,counter,novice.",
        ),
    ] = None,
    games: Annotated[int, Option(help="A game of Ohio is 16 deals.")] = 64_000,
    cards: shared.Cards = None,
    seed: shared.Seed = None,
    threads: shared.Threads = None,
    scheduler: shared.Scheduler = None,
    device: shared.Device = "cpu",
    out: Annotated[
        Path | None, Option(metavar="DIR", help="A folder for the report, tallies and rows.")
    ] = None,
    rows: Annotated[bool, Option(help="Keep a row for each seat of each deal in DIR.")] = True,
    record: Annotated[
        Path | None, Option(metavar="FILE", help="Write every deal here, as JSON Lines.")
    ] = None,
    resume: Annotated[bool, Option("--resume", help="Finish the interrupted run in DIR.")] = False,
    overwrite: Annotated[bool, Option("--overwrite", help="Replace DIR's run, and FILE.")] = False,
    json: shared.Json = False,
) -> None:
    """Play bots against each other, and print the scoreboard."""
    import ohio_lab

    resuming = f"To go on from the games kept in {out}, give the same options with --resume."
    try:
        with shared.clean_output():
            run = ohio_lab.simulate(
                rules, bots, games=games, cards=cards, seed=seed, threads=threads,
                scheduler=scheduler, device=device, out=out, rows=rows, record=record,
                resume=resume, overwrite=overwrite,
            )  # fmt: skip
    except KeyboardInterrupt:
        if out:
            print(resuming, file=sys.stderr)
        raise
    if json:
        shared.print_json(shared.run_data(run))
    else:
        print(run, f"Played in {run.seconds:.1f} s.")
        if out:
            print(f"Report: {out / 'report.html'}")
    if out and run.partial:
        print(resuming, file=sys.stderr)
    shared.fail_if_partial(run)


def report(
    folder: Annotated[Path, Argument(metavar="DIR", help="A folder made by simulate --out.")],
    json: shared.Json = False,
) -> None:
    """Print a stored run's scoreboard, and write its report afresh."""
    import ohio_lab

    run = ohio_lab.load(folder)
    page = run.report()
    if json:
        return shared.print_json(shared.run_data(run) | {"report": str(page)})
    print(f"{run}\nReport: {page}")


COMMANDS = (simulate, report)
