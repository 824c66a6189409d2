"""Starting a run, and opening a stored one."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

from ohio_lab.analysis.run import Run
from ohio_lab.base.errors import InputError, seed_or_fresh
from ohio_lab.base.files import PathSource, user_path
from ohio_lab.bots.naming import BotSource
from ohio_lab.core.game import game_of
from ohio_lab.core.presets import RulesSource, game_rules
from ohio_lab.engine.seating import Seating, line_up
from ohio_lab.engine.simulation import plan_for, run_plan
from ohio_lab.engine.tallies import check_capacity, empty_tallies
from ohio_lab.engine.workers import Scheduler, checked_games, fitted, workers_for

GAMES = 64_000  # just over a million deals of Ohio


def simulate(
    rules: RulesSource = "ohio",
    bots: BotSource | Iterable[BotSource] | None = None,
    *,
    games: int = GAMES,
    cards: int | None = None,
    seed: int | None = None,
    threads: int | None = None,
    scheduler: Scheduler = None,
    device: str = "cpu",
    out: PathSource | None = None,
    rows: bool = True,
    record: PathSource | None = None,
    resume: bool = False,
    overwrite: bool = False,
    progress: bool = True,
) -> Any:
    """Play `games` games, and return their results as the game's kind of `Run`.

    `bots` has a bot for each seat, or one for all; by default, experts with a `counter` and a
    `novice`. `cards` makes each game one round of that size. A seed gives the same results for
    any number of `threads`, on a Dask `scheduler` (an address or a client), and with
    `device="cuda"` on a GPU.

    `out` is a folder for the tallies, the report and, unless `rows=False`, a row for each seat of
    each deal. `record` is a file for every card played. Neither is replaced unless `overwrite` is
    set. `resume` finishes the interrupted run in `out`.
    """
    house_rules, games = game_rules(rules, cards), checked_games(games)
    check_capacity(house_rules, games)
    seated = line_up(house_rules, bots)
    folder = None if out is None else user_path(out)
    if resume:
        if folder is None or overwrite:
            raise InputError("To resume, name the run's folder, and do not ask to overwrite it.")
        seed = _stored_seed(folder) if seed is None else seed
    seating = Seating(house_rules, seated, seed_or_fresh(seed))
    record_name = None if record is None else str(user_path(record))
    plan = plan_for(seating, games, rows and folder is not None, record_name)
    with workers_for(threads, scheduler, device) as workers:
        pool = fitted(workers, seating)
        outcome = run_plan(seating, plan, folder, pool, resume, overwrite, progress)
    run = Run.class_for(game_of(house_rules))(plan, outcome, folder, seating)
    if folder:
        run.report()
    return run


def _stored_seed(folder: Path) -> int | None:
    from ohio_lab.store.folder import has_run, read_plan

    return read_plan(folder).seed if has_run(folder) else None


def load(folder: PathSource) -> Any:
    """Open a run's folder. An interrupted run opens with the games that it finished."""
    from ohio_lab.store.folder import read_outcome, read_plan

    path = user_path(folder)
    plan = read_plan(path)
    outcome = read_outcome(path, empty_tallies(plan.rules))
    if not outcome.games:
        raise InputError(f"The run in {path} has not finished any games.")
    return Run.class_for(game_of(plan.rules))(plan, outcome, path)
