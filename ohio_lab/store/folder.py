"""A run's folder.

`run.json` is the plan, and never changes. `tallies.npz` is replaced after each part of the rows,
and says how many games and parts are complete; anything beyond those is ignored.
"""

import json
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, fields, replace
from pathlib import Path
from typing import Any

import numpy as np
from filelock import FileLock, Timeout
from pydantic import BaseModel, PositiveInt, ValidationError

from ohio_lab.base.errors import InputError, first_problem
from ohio_lab.base.files import replacing, writing
from ohio_lab.base.text import choose, read_text
from ohio_lab.engine.tallies import empty_tallies
from ohio_lab.model.game import game_of, games
from ohio_lab.model.rules import as_options, with_options
from ohio_lab.store.plan import BotNote, Outcome, Plan

RUN_FORMAT = 1
MAX_PLAN_BYTES = 5_000_000
PLAN, TALLIES, LOCK = "run.json", "tallies.npz", ".lock"
OWN_FILES = (TALLIES, "report.html", "charts/*.png", "deals/part-*.parquet", PLAN)
COUNTERS = ("games", "seconds", "parts", "record_bytes")


class _StoredPlan(BaseModel):
    kind: str
    rules: dict[str, Any]
    bots: tuple[BotNote, ...]
    seed: int
    games: PositiveInt
    rows: bool
    record: str | None
    version: str


def part_path(folder: Path, number: int) -> Path:
    return folder / "deals" / f"part-{number:08}.parquet"


def _as_data(plan: Plan) -> dict[str, Any]:
    data = {field.name: getattr(plan, field.name) for field in fields(plan)}
    return data | {"rules": as_options(plan.rules), "bots": [asdict(bot) for bot in plan.bots]}


def read_plan(folder: Path) -> Plan:
    if not (folder / PLAN).is_file():
        cause = f"it has no {PLAN}" if folder.is_dir() else "there is no such folder"
        raise InputError(f"{folder} is not a run: {cause}.")
    try:
        data = json.loads(read_text(folder / PLAN, MAX_PLAN_BYTES))
        if isinstance(data, dict) and data.get("format") != RUN_FORMAT:
            raise InputError(f"This release reads format {RUN_FORMAT}, not {data.get('format')}.")
        stored = dict(_StoredPlan.model_validate(data))
        usual = games()[choose("game", stored.pop("kind"), games())].usual_rules
        return Plan(**{**stored, "rules": with_options(usual, stored["rules"])})
    except ValidationError as error:
        raise InputError(f"{folder / PLAN} is damaged: {first_problem(error)}.") from None
    except ValueError as error:
        raise InputError(f"Cannot use {folder / PLAN}: {error}") from None


def read_outcome(folder: Path, plan: Plan) -> Outcome:
    outcome = Outcome(empty_tallies(plan.rules))
    if not (folder / TALLIES).exists():
        return outcome
    try:
        with np.load(folder / TALLIES, allow_pickle=False) as file:
            for name, tally in outcome.tallies._asdict().items():
                # Format 1, which has a bare number of parts, lacks the tallies added since.
                if f"{name}.places" in file or file["parts"].ndim:
                    tally.put(file[f"{name}.places"], file[f"{name}.counts"])
            return replace(outcome, **{name: file[name].item() for name in COUNTERS})
    except (OSError, EOFError, LookupError, ValueError, zipfile.BadZipFile, zlib.error):
        raise InputError(f"{folder / TALLIES} is damaged.") from None


def save_outcome(folder: Path, outcome: Outcome) -> None:
    arrays = {name: getattr(outcome, name) for name in COUNTERS}
    for name, tally in outcome.tallies._asdict().items():
        places = np.flatnonzero(tally)
        arrays |= {f"{name}.places": places, f"{name}.counts": tally.take(places)}
    with replacing(folder / TALLIES) as unfinished, unfinished.open("wb") as file:
        np.savez_compressed(file, **arrays)


def has_run(folder: Path) -> bool:
    return (folder / PLAN).exists()


def check_free(folder: Path, resume: bool, overwrite: bool) -> None:
    """Refuse a folder in which a new run would destroy something."""
    with writing(folder):
        if has_run(folder):
            if not (resume or overwrite):
                raise InputError(
                    f"{folder} already holds a run. Choose another folder, or resume or overwrite."
                )
        elif taken := [path for pattern in OWN_FILES for path in folder.glob(pattern)]:
            raise InputError(f"{taken[0]} would be overwritten. Choose another folder.")


def check_same(folder: Path, plan: Plan) -> None:
    """Refuse to resume with anything changed."""
    before, now = (json.loads(json.dumps(_as_data(p))) for p in (read_plan(folder), plan))
    changed = [key for key in now if now[key] != before[key]]
    if changed:
        raise InputError(
            f"Cannot resume {folder} with different {' and '.join(changed)}. "
            f"Its own settings are in {folder / PLAN}."
        )


@contextmanager
def held(folder: Path) -> Iterator[None]:
    """Make the folder, and keep any other run out of it."""
    lock = FileLock(folder / LOCK, blocking=False)
    with writing(folder):
        folder.mkdir(parents=True, exist_ok=True)
        try:
            lock.acquire()
        except Timeout:
            raise InputError(f"Another run is writing to {folder}.") from None
    try:
        yield
    finally:
        lock.release()


def start_afresh(folder: Path, plan: Plan) -> None:
    for pattern in OWN_FILES:
        for path in folder.glob(pattern):
            path.unlink()
    with replacing(folder / PLAN) as unfinished:
        text = json.dumps(
            {"format": RUN_FORMAT, "kind": game_of(plan.rules).name} | _as_data(plan), indent=1
        )
        unfinished.write_text(text + "\n", encoding="utf-8")


def drop_unfinished_parts(folder: Path, outcome: Outcome) -> None:
    for path in folder.glob("deals/part-*.parquet"):
        if path >= part_path(folder, outcome.parts):
            path.unlink()
