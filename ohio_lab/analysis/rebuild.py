"""Rebuild the reference tables: `python -m ohio_lab.analysis.rebuild data`."""

import json
from dataclasses import fields
from pathlib import Path
from tempfile import TemporaryDirectory

import typer

from ohio_lab.analysis.catalogue import INDEX, table_folder
from ohio_lab.analysis.duplicate import TABLES, read_table
from ohio_lab.analysis.simulate import simulate
from ohio_lab.analysis.study import Study
from ohio_lab.analysis.topic import CountedTopic, Setup, studies_of, watch
from ohio_lab.base.errors import InputError
from ohio_lab.base.files import write_file
from ohio_lab.base.text import choose
from ohio_lab.core.game import games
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
        raise InputError(f"{folder} holds files that are not reference tables. Use --overwrite.")
    for name in games() if game is None else [choose("game", game, games())]:
        rules, studies = games()[name].usual_rules, studies_of(games()[name])
        topics = {k: v for k, v in studies.topics.items() if isinstance(v, CountedTopic)}
        for field in TABLES:
            (place := table_folder(folder, field)).mkdir(parents=True, exist_ok=True)
            for bot in dict.fromkeys(["expert", *(topic.bot for topic in topics.values())]):
                (own,), rivals = read_table([bot], None if field == TABLES[0] else field)
                setup = Setup(rules, own, rivals, deals // len(rules.hand_sizes), seed, None, True)
                if own_topics := {k: v for k, v in topics.items() if v.bot == bot}:
                    _write_studies(place, setup, own_topics)
                if studies.has_reference_run and bot == "expert":
                    _write_run(place / name, setup)


def _write_run(folder: Path, setup: Setup) -> None:
    with TemporaryDirectory() as scratch:
        bots = setup.seating().bots
        run = simulate(
            setup.rules, bots, games=setup.games, seed=setup.seed, out=scratch, rows=False
        )
        folder.mkdir(exist_ok=True)
        for name in (PLAN, TALLIES):
            write_file(folder / name, Path(scratch, name).read_bytes(), is_claimed=True)
    for name, table in run._reference_tables(setup.bot).items():
        write_file(folder / f"{name}.csv", as_csv(table), is_claimed=True)


def _write_studies(folder: Path, setup: Setup, topics: dict[str, CountedTopic]) -> None:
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
