"""Rebuild the reference tables: `python -m ohio_lab.analysis.rebuild data`."""

import json
from dataclasses import fields
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import typer

from ohio_lab.analysis.catalogue import INDEX, table_folder
from ohio_lab.analysis.duplicate import TABLES, read_table
from ohio_lab.analysis.simulate import simulate
from ohio_lab.analysis.study import Study
from ohio_lab.analysis.topic import CountedTopic, Setup, studies_of, watch
from ohio_lab.base.errors import InputError
from ohio_lab.base.files import write_file
from ohio_lab.base.text import choose
from ohio_lab.core.game import game_of, games
from ohio_lab.render.showing import as_csv
from ohio_lab.store.folder import PLAN, TALLIES

DATA_FORMAT = 1


def rebuild(
    folder: Path,
    deals: int = 1_000_000,
    seed: int = 1,
    game: str | None = None,
    overwrite: bool = False,
) -> None:
    """Write every game's tables, or one's, from a run of expert against each of three fields."""
    if any(folder.glob("*")) and not (folder / INDEX).exists() and not overwrite:
        raise InputError(f"{folder} holds files that are not reference tables. Choose another.")
    for name in games() if game is None else [choose("game", game, games())]:
        rules = games()[name].usual_rules
        for field in TABLES:
            (expert,), rivals = read_table(["expert"], field)
            setup = Setup(rules, expert, rivals, deals // len(rules.hand_sizes), seed, None, True)
            (place := table_folder(folder, field)).mkdir(parents=True, exist_ok=True)
            _write_studies(place, setup)
            if studies_of(games()[name]).has_reference_run:
                _write_run(place / name, setup)


def _write_run(folder: Path, setup: Setup) -> None:
    with TemporaryDirectory() as scratch:
        options: dict[str, Any] = {"games": setup.games, "seed": setup.seed, "rows": False}
        run = simulate(setup.rules, setup.seating().bots, out=scratch, **options)
        folder.mkdir(exist_ok=True)
        for name in (PLAN, TALLIES):
            write_file(folder / name, Path(scratch, name).read_bytes(), is_claimed=True)
    for name, table in run._reference_tables(setup.bot).items():
        write_file(folder / f"{name}.csv", as_csv(table), is_claimed=True)


def _write_studies(folder: Path, setup: Setup) -> None:
    topics = {
        k: v
        for k, v in studies_of(game_of(setup.rules)).topics.items()
        if isinstance(v, CountedTopic)
    }
    if not topics:
        return
    played, sums = watch(setup, [setup.seating()], [topic.count for topic in topics.values()])
    path = folder / INDEX  # another game's studies may be listed in it
    index = json.loads(path.read_text(encoding="utf-8"))["studies"] if path.exists() else {}
    for (name, topic), total in zip(topics.items(), sums, strict=True):
        study = topic.finish(played, total)
        write_file(folder / f"{name}.csv", as_csv(study.table), is_claimed=True)
        if topic.kind is not Study:  # it has a page of its own
            write_file(folder / f"{name}.html", study._html(), is_claimed=True)
        facts = (field.name for field in fields(study) if field.name[0] != "_")
        index[name] = {fact: getattr(study, fact) for fact in facts if fact != "table"}
    text = json.dumps({"format": DATA_FORMAT, "studies": index}, indent=1)
    write_file(path, text + "\n", is_claimed=True)


if __name__ == "__main__":
    typer.run(rebuild)
