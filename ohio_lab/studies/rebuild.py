"""Rebuild the reference tables: `python -m ohio_lab.studies.rebuild data`."""

import json
from dataclasses import fields
from pathlib import Path

import typer

from ohio_lab.bots.naming import find_bot
from ohio_lab.games.presets import rules
from ohio_lab.studies.catalogue import INDEX, TOPICS
from ohio_lab.studies.topic import SelfPlay, Setup, watch

DATA_FORMAT = 1


def rebuild(folder: Path, games: int = 640_000, seed: int = 1) -> None:
    """Write every study that one run of expert against itself can answer."""
    expert = find_bot("expert")
    setup = Setup(rules(), expert, expert, games, seed, None, True)
    watchers = {k: t.measure for k, t in TOPICS.items() if isinstance(t.measure, SelfPlay)}
    sums = watch(setup, [setup.seating()], [watcher.count for watcher in watchers.values()])

    folder.mkdir(parents=True, exist_ok=True)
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
