"""Playing a run: tallying its chunks in order, and writing them out as it goes."""

import time
from contextlib import ExitStack, suppress
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from ohio_lab.base.errors import InputError
from ohio_lab.base.progress import in_another_process
from ohio_lab.bots.bot import compiled_policies
from ohio_lab.compiler.cache import was_ever_compiled
from ohio_lab.core.game import game_of
from ohio_lab.engine.loop import play_games
from ohio_lab.engine.seating import Chunk, Seating
from ohio_lab.engine.tallies import add_games, empty_tallies
from ohio_lab.engine.workers import Gpu, Workers, on_gpu, play_chunks
from ohio_lab.store.plan import Outcome, Plan, note_of

if TYPE_CHECKING:
    from ohio_lab.engine.gpu import GpuSeating
    from ohio_lab.store.folder import RunFiles

PART_ROWS = 1_000_000
PART_SECONDS = 30.0  # the most that a killed run loses


def plan_for(seating: Seating, games: int, rows: bool, record: str | None) -> Plan:
    notes = tuple(note_of(bot, seating.rules) for bot in seating.bots)
    return Plan(seating.rules, notes, seating.seed, games, rows, record)


class _Played(NamedTuple):
    games: int
    results: np.ndarray | None  # None if they stayed on a GPU
    lines: bytes  # of the record
    tallies: tuple[np.ndarray, ...] | None = None  # if a GPU has counted them


@dataclass
class _Keeper:
    """Adds finished chunks to a run's outcome, and saves them from time to time."""

    plan: Plan
    outcome: Outcome
    files: "RunFiles | None"
    unsaved: list[np.ndarray] = field(default_factory=list)
    started_at: float = 0.0
    saved_at: float = 0.0
    has_unsaved: bool = False

    def begin(self) -> None:
        if self.files:
            self.files.begin()
        self.saved_at = time.perf_counter()
        self.started_at = self.saved_at - self.outcome.seconds

    def add(self, played: _Played) -> None:
        plan, outcome = self.plan, self.outcome
        # Saved deals are the surest sign that a record is the run's own, so save some at once.
        starts_record = played.lines and not outcome.record_bytes
        if self.files:
            self.files.add_to_record(played.lines)  # first, since it can fail
        if played.tallies is not None:
            for total, more in zip(outcome.tallies, played.tallies, strict=True):
                total += more
        elif played.results is not None:
            add_games(outcome.tallies, plan.rules, plan.names, outcome.games, played.results)
        if plan.rows and played.results is not None:
            self.unsaved.append(played.results)
        outcome.games += played.games
        now, self.has_unsaved = time.perf_counter(), True
        outcome.seconds = now - self.started_at
        is_full = sum(results.size for results in self.unsaved) >= PART_ROWS
        if is_full or starts_record or now > self.saved_at + PART_SECONDS:
            self.save()

    def save(self) -> None:
        if self.files and self.has_unsaved:
            self.files.save(self.unsaved)
        self.saved_at, self.has_unsaved = time.perf_counter(), False


def _lines(plan: Plan, chunk: Chunk, stop: np.ndarray) -> bytes:
    if plan.record is None or stop[0]:
        return b""
    from ohio_lab.store.records import record_lines

    return "".join(record_lines(plan.rules, plan.names, plan.seed, chunk)).encode()


def _play(seating: Seating, plan: Plan, games: range, stop: np.ndarray) -> _Played:
    chunk = seating.play(games, stop, logged=plan.record is not None)
    if not games:  # the call that compiles
        add_games(empty_tallies(plan.rules), plan.rules, plan.names, 0, chunk.results)
    return _Played(len(games), chunk.results, _lines(plan, chunk, stop))


def _play_on_gpu(seating: "GpuSeating", plan: Plan, games: range, stop: np.ndarray) -> _Played:
    chunk, tallies = seating.tallied(games, stop, plan.rows, logged=plan.record is not None)
    lines = _lines(plan, chunk, stop) if chunk else b""
    return _Played(len(games), chunk and chunk.results, lines, tallies)


def _share_compiling(seating: Seating) -> None:
    """On a first run, have another process compile all but the network, which takes as long."""
    game = game_of(seating.rules)
    if not was_ever_compiled(play_games) and any(
        policy.is_network for bot in seating.bots for policy in compiled_policies(bot, game)
    ):
        plain = [bot.name for bot in seating.bots if bot.name in ("counter", "novice")]
        call = f"compile_ahead({game.name!r}, {plain or ['random']})"
        in_another_process(f"from ohio_lab.analysis.compile_ahead import compile_ahead; {call}")


def run_plan(
    seating: Seating,
    plan: Plan,
    folder: Path | None,
    workers: Workers,
    resume: bool,
    overwrite: bool,
    progress: bool,
) -> Outcome:
    """Play a plan's remaining games. However that ends, the folder keeps the finished ones."""
    rounds, work = len(plan.rules.hand_sizes), partial(_play, seating, plan)
    if isinstance(workers, Gpu):
        work = partial(_play_on_gpu, on_gpu(seating), plan)
        work(range(1), np.zeros(1, np.int64))  # compiles the tallying
        if plan.rows or plan.record:
            workers = replace(workers, most_deals=PART_ROWS // plan.rules.players)
    elif isinstance(workers, int) and workers > 1:
        _share_compiling(seating)
    with ExitStack() as stack:
        outcome, files = Outcome(empty_tallies(plan.rules)), None
        if folder or plan.record:
            from ohio_lab.store.folder import RunFiles  # whose libraries are slow to import

            files = stack.enter_context(RunFiles(plan, folder, outcome.tallies))
            files.claim(resume, overwrite)
            outcome = files.outcome
        keeper, games = _Keeper(plan, outcome, files), range(outcome.games, plan.games)
        try:
            play_chunks(work, games, workers, keeper.add, progress, rounds, keeper.begin)
        except BaseException:
            with suppress(InputError):  # the first failure is the one to report
                keeper.save()
            raise
        keeper.save()
    return outcome
