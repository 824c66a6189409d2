"""The commands that play a run and report on it."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

import ohio_lab
from ohio_lab.cli import shared

if TYPE_CHECKING:
    from ohio_lab.analysis.run import Run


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

    def play() -> "Run":
        run: Run = ohio_lab.simulate(
            rules, bots, games=games, cards=cards, seed=seed, threads=threads,
            scheduler=scheduler, device=device, out=out, rows=rows, record=record,
            resume=resume, overwrite=overwrite,
        )  # fmt: skip
        if out and run.partial:
            print(f"To go on from the games kept in {out}, give the same options with --resume.")
        return run

    report = f"\nReport: {out / 'report.html'}" if out else ""
    shared.answer(
        play,
        _run_data if json else None,
        words=lambda run: f"{run} Played in {run.seconds:.1f} s.{report}",
    )


def _run_data(run: "Run") -> dict[str, object]:
    facts = shared.facts(run, "games deals seconds seed partial")
    return facts | {"rules": run.rules.name, "players": run._players()}


def report(
    folder: Annotated[Path, Argument(metavar="DIR", help="A folder made by simulate --out.")],
    json: shared.Json = False,
) -> None:
    """Print a stored run's scoreboard, and write its report afresh."""
    run = ohio_lab.load(folder)
    page = run.report()
    if json:
        return shared.print_json(_run_data(run) | {"report": str(page)})
    print(f"{run}\nReport: {page}")


COMMANDS = (simulate, report)
