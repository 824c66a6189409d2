"""Rebuild the reference tables: `python -m ohio_lab.analysis.rebuild data`."""

import json
import shutil
from dataclasses import fields
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import typer

from ohio_lab.ai.naming import find_bot
from ohio_lab.analysis.catalogue import INDEX, TOPICS
from ohio_lab.analysis.simulate import simulate
from ohio_lab.analysis.study import as_csv
from ohio_lab.analysis.topic import SelfPlay, Setup, watch
from ohio_lab.base.text import choose
from ohio_lab.games.peskac.state import KINDS
from ohio_lab.model.presets import rules
from ohio_lab.store.folder import PLAN, TALLIES

DATA_FORMAT = 1


def rebuild(folder: Path, deals: int = 10_240_000, seed: int = 1, game: str = "both") -> None:
    """Write the tables of `ohio`, of `peskac` or of both, each from one run of expert."""
    folder.mkdir(parents=True, exist_ok=True)
    for name, write in (("ohio", _write_ohio), ("peskac", _write_peskac)):
        if choose("game", game, ("both", "ohio", "peskac")) in ("both", name):
            write(folder, deals // len(rules(name).hand_sizes), seed)


def _write_peskac(folder: Path, games: int, seed: int) -> None:
    with TemporaryDirectory() as scratch:
        run: Any = simulate("peskac", "expert", games=games, seed=seed, out=scratch, rows=False)
        (folder / "peskac").mkdir(exist_ok=True)
        for name in (PLAN, TALLIES):
            shutil.copyfile(Path(scratch, name), folder / "peskac" / name)
    tables = {"halves": run.halves(), "seats": run.mean_score(["kind", "position"])}
    for kind in KINDS:
        tables |= {f"{kind}-cards": run.card_values(kind), f"{kind}-hands": run.hand_values(kind)}
    for name, table in tables.items():
        (folder / "peskac" / f"{name}.csv").write_text(as_csv(table), encoding="utf-8")


def _write_ohio(folder: Path, games: int, seed: int) -> None:
    expert = find_bot("expert")
    setup = Setup(rules(), expert, expert, games, seed, None, True)
    watchers = {k: t.measure for k, t in TOPICS.items() if isinstance(t.measure, SelfPlay)}
    sums = watch(setup, [setup.seating()], [watcher.count for watcher in watchers.values()])

    index = {}
    for (name, watcher), total in zip(watchers.items(), sums, strict=True):
        study = watcher.finish(setup, total)
        study.save(folder / f"{name}.csv")
        if name == "guide":
            study.save(folder / "guide.html")
        facts = (field.name for field in fields(study) if field.name not in ("table", "_layout"))
        index[name] = {fact: getattr(study, fact) for fact in facts}
    text = json.dumps({"format": DATA_FORMAT, "studies": index}, indent=1)
    (folder / INDEX).write_text(text + "\n", encoding="utf-8")


if __name__ == "__main__":
    typer.run(rebuild)
