"""Playing a run: tallying its chunks in order, and writing them out as it goes."""

import time
from contextlib import ExitStack
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import Any, BinaryIO, NamedTuple

import numpy as np

from ohio_lab.base.errors import BotError, InputError
from ohio_lab.base.files import replacing, writing
from ohio_lab.engine.seating import Chunk, Seating
from ohio_lab.engine.tallies import add_games, empty_tallies
from ohio_lab.engine.workers import Gpu, Workers, on_gpu, play_chunks
from ohio_lab.store.plan import Outcome, Plan

PART_ROWS = 1_000_000
PART_SECONDS = 30.0  # the most that a killed run loses


class _Played(NamedTuple):
    games: int
    results: Any  # None if they stayed on a GPU
    lines: bytes
    tallies: Any = None  # if a GPU has counted them


@dataclass
class _Keeper:
    """Takes in finished chunks."""

    plan: Plan
    outcome: Outcome
    folder: Path | None
    record: BinaryIO | None
    unsaved: list[np.ndarray] = field(default_factory=list)
    saved_at: float = field(default_factory=time.monotonic)
    started_at: float = 0.0

    def start_clock(self) -> None:
        self.started_at = time.perf_counter() - self.outcome.seconds

    def add(self, played: _Played) -> None:
        plan, outcome = self.plan, self.outcome
        if played.tallies is None:
            add_games(outcome.tallies, plan.rules, plan.names, outcome.games, played.results)
        else:
            for total, more in zip(outcome.tallies, played.tallies, strict=True):
                total += more
        outcome.games += played.games
        if self.record:
            with writing(Path(self.record.name)):
                outcome.record_bytes += self.record.write(played.lines)
                self.record.flush()
        if plan.rows:
            self.unsaved.append(played.results)
        is_full = sum(part.size for part in self.unsaved) >= PART_ROWS
        if is_full or time.monotonic() > self.saved_at + PART_SECONDS:
            self.save()
        outcome.seconds = time.perf_counter() - self.started_at

    def save(self) -> None:
        if self.folder is None:
            return
        from ohio_lab.store.folder import part_path, save_outcome

        with writing(self.folder):
            if self.unsaved:
                self._write_part(part_path(self.folder, self.outcome.parts))
            save_outcome(self.folder, self.outcome)
        self.saved_at = time.monotonic()

    def _write_part(self, path: Path) -> None:
        from ohio_lab.store.rows import rows_table, write_rows

        results, self.unsaved = np.concatenate(self.unsaved), []
        first_game = self.outcome.games - len(results)
        path.parent.mkdir(exist_ok=True)
        with replacing(path) as unfinished:
            table = rows_table(self.plan.rules, self.plan.names, first_game, results)
            write_rows(table, unfinished)
        self.outcome.parts += 1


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


def _play_on_gpu(seating: Any, plan: Plan, games: range, stop: np.ndarray) -> _Played:
    chunk, tallies = seating.tallied(games, stop, plan.rows, logged=plan.record is not None)
    return _Played(len(games), chunk and chunk.results, _lines(plan, chunk, stop), tallies)


def _open_record(path: Path, may_replace: bool) -> BinaryIO:
    with writing(path):
        if not may_replace and path.is_file() and path.stat().st_size:
            raise InputError(f"{path} already exists. Choose another file, or overwrite.")
        path.parent.mkdir(parents=True, exist_ok=True)
        return path.open("ab")


def _cut_record(record: BinaryIO, size: int) -> None:
    have = Path(record.name).stat().st_size
    if have < size:
        raise InputError(f"Cannot resume: {record.name} has lost some of its deals.")
    if have > size:
        record.truncate(size)


def _prepare(
    stack: ExitStack, plan: Plan, folder: Path | None, resume: bool, overwrite: bool
) -> _Keeper:
    """Make every check before anything that exists is touched."""
    outcome, record = Outcome(empty_tallies(plan.rules)), None
    if folder:
        from ohio_lab.store import folder as stored

        stack.enter_context(stored.held(folder))
        stored.check_free(folder, resume, overwrite)
        if resume := resume and stored.has_run(folder):
            stored.check_same(folder, plan)
            outcome = stored.read_outcome(folder, plan)
    if plan.record:
        record = stack.enter_context(_open_record(Path(plan.record), resume or overwrite))
        _cut_record(record, outcome.record_bytes)
    if folder:
        with writing(folder):
            if resume:
                stored.drop_unfinished_parts(folder, outcome)
            else:
                stored.start_afresh(folder, plan)
    return _Keeper(plan, outcome, folder, record)


def run_plan(
    seating: Seating,
    plan: Plan,
    folder: Path | None,
    workers: Workers,
    resume: bool,
    overwrite: bool,
    progress: bool,
) -> Outcome:
    """Play the games that are left. If it is interrupted, the folder keeps those finished."""
    rounds, work = len(plan.rules.hand_sizes), partial(_play, seating, plan)
    if isinstance(workers, Gpu):
        work = partial(_play_on_gpu, on_gpu(seating), plan)
        work(range(1), np.zeros(1, np.int64))  # compiles the tallying
        if plan.rows or plan.record:
            workers = replace(workers, most_deals=PART_ROWS // plan.rules.players)
    with ExitStack() as stack:
        keeper = _prepare(stack, plan, folder, resume, overwrite)
        outcome = keeper.outcome
        games = range(outcome.games, plan.games)
        try:
            play_chunks(work, games, workers, keeper.add, progress, rounds, keeper.start_clock)
        except (KeyboardInterrupt, BotError):
            keeper.save()
            raise
        keeper.save()
    return outcome
