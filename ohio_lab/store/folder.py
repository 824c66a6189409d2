"""A run's files: its folder, and its record of every deal.

`run.json` is the plan. `tallies.npz` is replaced after each part of the rows, and lists what is
complete; anything beyond that is ignored, and dropped on resuming.
"""

import json
import os
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import asdict, fields
from io import BytesIO
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np
from filelock import FileLock, Timeout
from pydantic import BaseModel, PositiveInt, ValidationError

from ohio_lab.base.errors import InputError, first_problem
from ohio_lab.base.files import hidden_beside, is_ours, write_file, writing
from ohio_lab.base.text import choose, read_text
from ohio_lab.core.game import game_of, games
from ohio_lab.store.plan import (
    CHARTS,
    DEALS,
    PLAN,
    REPORT,
    RUN_FORMAT,
    TALLIES,
    BotNote,
    Outcome,
    Plan,
    RowsFile,
    has_run,
    part_path,
)

MAX_PLAN_BYTES = 5_000_000
PARTS = f"{DEALS}/part-{'[0-9]' * 8}.parquet"
COUNTERS = ("games", "seconds", "record_bytes")


class _StoredPlan(BaseModel):
    format: PositiveInt
    kind: str
    rules: dict[str, object]
    bots: tuple[BotNote, ...]
    seed: int
    games: PositiveInt
    rows: bool
    record: str | None
    version: str


def _as_data(plan: Plan) -> dict[str, object]:
    data: dict[str, object] = {"format": plan.format, "kind": game_of(plan.rules).name}
    data |= {field.name: getattr(plan, field.name) for field in fields(plan)}
    return data | {"rules": plan.rules.as_options(), "bots": [asdict(bot) for bot in plan.bots]}


def read_plan(folder: Path) -> Plan:
    if not (folder / PLAN).is_file():
        cause = f"it has no {PLAN}" if folder.is_dir() else "there is no such folder"
        raise InputError(f"{folder} is not a run: {cause}.")
    try:
        data = json.loads(read_text(folder / PLAN, MAX_PLAN_BYTES))
        found = data.get("format") if isinstance(data, dict) else None
        if isinstance(found, int) and found > RUN_FORMAT:
            raise InputError(f"This release reads formats up to {RUN_FORMAT}, not {found}.")
        stored = dict(_StoredPlan.model_validate(data))
        usual = games()[choose("game", stored.pop("kind"), games())].usual_rules
        return Plan(**{**stored, "rules": usual.with_options(stored["rules"])})
    except InputError as error:
        raise InputError(f"Cannot use {folder / PLAN}: {error}") from None
    except (ValueError, RecursionError) as error:
        cause = first_problem(error) if isinstance(error, ValidationError) else str(error)
        raise InputError(f"{folder / PLAN} is damaged, or another program's: {cause}.") from None


def read_outcome(folder: Path, tallies: Any) -> Outcome:
    """Read how far a run has got, into its game's empty `tallies`."""
    if not (folder / TALLIES).exists():
        return Outcome(tallies)
    try:
        with (folder / TALLIES).open("rb") as opened, np.load(opened) as file:
            if file.zip.testzip():
                raise ValueError("a checksum is wrong")
            for name, tally in tallies._asdict().items():
                if f"{name}.places" in file:  # a run has the tallies that its release counted
                    tally.put(file[f"{name}.places"], file[f"{name}.counts"])
            outcome = Outcome(tallies, **{name: file[name].item() for name in COUNTERS})
            if file["parts"].ndim == 0:  # format 1 kept only their number
                outcome.parts = [None] * file["parts"].item()
                outcome.record_checksum = None if outcome.record_bytes else 0
            else:
                outcome.parts = [RowsFile(*part) for part in file["parts"].tolist()]
                outcome.record_checksum = file["record_checksum"].item()
            return outcome
    except Exception:  # a damaged zip file can raise almost anything
        raise InputError(f"{folder / TALLIES} is damaged.") from None


def save_outcome(folder: Path, outcome: Outcome) -> None:
    arrays = {name: getattr(outcome, name) for name in (*COUNTERS, "record_checksum")}
    arrays["parts"] = np.array(outcome.parts, np.int64)
    for name, tally in outcome.tallies._asdict().items():
        places = np.flatnonzero(tally)
        arrays |= {f"{name}.places": places, f"{name}.counts": tally.take(places)}
    np.savez_compressed(file := BytesIO(), **arrays)
    write_file(folder / TALLIES, file.getvalue(), is_claimed=True)


def _check_same(folder: Path, plan: Plan) -> None:
    """Refuse to resume a run if its remaining games could differ from an unbroken run's."""
    stored = read_plan(folder)
    before, now = (
        json.loads(json.dumps(_as_data(each) | {"bots": each.names})) for each in (stored, plan)
    )
    settings = ("rules", "bots", "seed", "games", "rows", "record")
    if changed := [key for key in settings if now[key] != before[key]]:
        raise InputError(
            f"Cannot resume {folder} with different {' and '.join(changed)}. "
            f"Its own settings are in {folder / PLAN}."
        )
    other = next(
        (new.name for old, new in zip(stored.bots, plan.bots, strict=True) if old != new), None
    )
    if stored.version != plan.version:
        cause = f"Ohio Lab {stored.version} began it, and {plan.version} may play differently"
    elif other is None:
        return
    elif stored.format < plan.format:
        cause = f"an earlier release began it, and the bot {other} may play differently in this one"
    else:
        cause = f"the code, parameters or weights of the bot {other} have changed since it began"
    raise InputError(
        f"Cannot resume {folder}: {cause}. The games that it has finished can still be opened."
    )


@contextmanager
def _locked(path: Path, name: Path) -> Iterator[None]:
    """Keep other runs from writing to `path`, which messages call `name`."""
    with writing(name):
        path.parent.mkdir(parents=True, exist_ok=True)
        lock = FileLock(lock_path := hidden_beside(path.resolve(), ".lock"), blocking=False)
        try:
            lock.acquire()
        except Timeout:
            raise InputError(f"Another run is writing to {name}.") from None
    try:
        yield
    finally:
        lock.release()
        with suppress(OSError):
            lock_path.unlink()


def _checksum_and_lines(file: BinaryIO, size: float) -> tuple[int, int]:
    """Read on for at most `size` bytes, and return their CRC-32 and how many lines end in them."""
    checksum = lines = 0
    while block := file.read(int(min(size, 2**20))):
        checksum, lines = zlib.crc32(block, checksum), lines + block.count(b"\n")
        size -= len(block)
    return checksum, lines


def _opens_run(line: bytes, plan: Plan) -> bool:
    """Say whether a line of a record is a run's first deal."""
    expected = {"game": 0, "round": 1, "seed": plan.seed, "players": plan.names}
    try:
        deal = json.loads(line)
        return all(deal[key] == value for key, value in expected.items())
    except (ValueError, LookupError, TypeError):
        return False


class RunFiles(ExitStack):
    """The folder and the record that a run writes to, either of which it may lack.

    Call `claim`, which locks and checks them but changes nothing, and then `begin`.
    """

    def __init__(self, plan: Plan, folder: Path | None, tallies: Any) -> None:
        super().__init__()
        self.plan, self.folder, self.outcome = plan, folder, Outcome(tallies)
        self.record = Path(plan.record) if plan.record else None
        self._is_resumed = False
        self._record_file: BinaryIO | None = None

    def claim(self, resume: bool, overwrite: bool) -> None:
        """Refuse files in which the run would destroy anything, and read one that is resumed."""
        if self.folder and self.record:
            place, home = self.record.resolve(), self.folder.resolve()
            inside = place.relative_to(home).parts if place.is_relative_to(home) else ("",)
            if not inside or inside[0].lower() in (PLAN, TALLIES, REPORT, DEALS, CHARTS):
                raise InputError(f"The run needs {self.record} itself. Record to another file.")
        if self.folder:
            self.enter_context(_locked(self.folder / PLAN, self.folder))
            with writing(self.folder):
                self._claim_folder(self.folder, resume, overwrite)
        if self.record:
            if self.record.is_file() or not self.record.exists():  # a pipe needs no lock
                self.enter_context(_locked(self.record, self.record))
            with writing(self.record):
                self._claim_record(self.record, overwrite)

    def _claim_folder(self, folder: Path, resume: bool, overwrite: bool) -> None:
        if not has_run(folder):
            patterns = (TALLIES, REPORT, PARTS, f"{CHARTS}/*.png")
            if taken := [path for pattern in patterns for path in folder.glob(pattern)]:
                raise InputError(f"A run could overwrite {taken[0]}. Choose another folder.")
        elif resume:
            _check_same(folder, self.plan)
            self.outcome, self._is_resumed = read_outcome(folder, self.outcome.tallies), True
            if self.plan.rows:
                from ohio_lab.store.rows import checked_parts

                self.outcome.parts = list(checked_parts(folder, self.plan, self.outcome))
        else:
            read_plan(folder)  # refuses another program's
            if not overwrite:
                raise InputError(
                    f"{folder} already holds a run. Choose another folder, or resume or overwrite."
                )

    def _claim_record(self, record: Path, overwrite: bool) -> None:
        outcome, size = self.outcome, record.stat().st_size if record.is_file() else 0
        if outcome.record_bytes or (self._is_resumed and size):
            if size < outcome.record_bytes or not self._continues(record):
                raise InputError(
                    f"Cannot resume: {record} is not as this run left it, so it is left alone."
                )
        elif size and not overwrite:
            raise InputError(f"{record} already exists. Choose another file, or overwrite.")
        file = self._record_file = record.open("ab")
        self.callback(_close, file, record)

    def _continues(self, record: Path) -> bool:
        """Say whether a record has the saved deals, and after them none that resuming omits."""
        plan, outcome, rounds = self.plan, self.outcome, len(self.plan.rules.hand_sizes)
        with record.open("rb") as file:
            checksum, saved = _checksum_and_lines(file, outcome.record_bytes)
            _, unsaved = _checksum_and_lines(file, float("inf"))
            file.seek(0)
            if not _opens_run(file.readline(MAX_PLAN_BYTES), plan):
                return False
        if outcome.record_checksum is None:  # format 1 has none
            outcome.record_checksum = checksum
        is_same = checksum == outcome.record_checksum and saved == outcome.games * rounds
        return is_same and saved + unsaved <= plan.games * rounds

    def begin(self) -> None:
        """Remove what an overwritten run wrote, or what a resumed one had not finished."""
        if folder := self.folder:
            with writing(folder):
                if not self._is_resumed:
                    _remove_results(folder)
                text = json.dumps(_as_data(self.plan), indent=1)
                write_file(folder / PLAN, text + "\n", is_claimed=True)
                for path in folder.glob(PARTS):
                    if path >= part_path(folder, len(self.outcome.parts)):
                        path.unlink()
        if self.record and self.record.is_file():
            with writing(self.record):
                os.truncate(self.record, self.outcome.record_bytes)

    def add_to_record(self, lines: bytes) -> None:
        if self.record and self._record_file:
            with writing(self.record):
                self._record_file.write(lines)
                self._record_file.flush()
            self.outcome.record_bytes += len(lines)
            self.outcome.record_checksum = zlib.crc32(lines, self.outcome.record_checksum or 0)

    def save(self, unsaved: list[np.ndarray]) -> None:
        """Write the latest games' results as a part of the rows, clear them, and save `outcome`."""
        if self.folder is None:
            return
        plan, outcome = self.plan, self.outcome
        if self._record_file and self.record and self.record.is_file():
            with writing(self.record):
                os.fsync(self._record_file.fileno())
        with writing(self.folder):
            if unsaved:
                from ohio_lab.store.rows import rows_table, write_part

                results = np.concatenate(unsaved)
                table = rows_table(plan.rules, plan.names, outcome.games - len(results), results)
                outcome.parts.append(write_part(table, part_path(self.folder, len(outcome.parts))))
                unsaved.clear()
            save_outcome(self.folder, outcome)


def _close(file: BinaryIO, path: Path) -> None:
    with writing(path):  # closing retries a write that has failed
        file.close()


def _remove_results(folder: Path) -> None:
    charts = filter(is_ours, folder.glob(f"{CHARTS}/*.png"))
    for path in (folder / TALLIES, folder / REPORT, *charts):
        path.unlink(missing_ok=True)
