"""Studies by name: played afresh, or read from the shipped tables."""

import json
from pathlib import Path
from typing import Any

import pandas as pd

from ohio_lab.analysis.duplicate import TABLES, FieldSource, read_table
from ohio_lab.analysis.simulate import load
from ohio_lab.analysis.study import Study
from ohio_lab.analysis.topic import SKILL, CountedTopic, Setup, Topic, studies_of
from ohio_lab.base.errors import InputError, seed_or_fresh
from ohio_lab.base.files import shipped_folder
from ohio_lab.base.text import choose, read_text
from ohio_lab.bots.naming import BotSource
from ohio_lab.core.game import game_of
from ohio_lab.core.game import games as all_games
from ohio_lab.core.presets import RulesSource, game_rules
from ohio_lab.engine.workers import checked_games

INDEX, MAX_INDEX_BYTES = "index.json", 1_000_000
SHARED_TOPICS = {"skill": SKILL}


def all_topics() -> dict[str, Topic | CountedTopic]:
    """Return the topics of every game, by name."""
    own = (topic for game in all_games().values() for topic in studies_of(game).topics.items())
    return {**dict(own), **SHARED_TOPICS}


def study(
    topic: str,
    *,
    rules: RulesSource = "ohio",
    bot: BotSource | None = None,
    opponents: FieldSource | None = None,
    field: FieldSource | None = None,
    games: int | None = None,
    cards: int | None = None,
    seed: int | None = None,
    threads: int | None = None,
    progress: bool = True,
) -> Study:
    """Answer a question about `bot`, which is `expert` unless named, by simulation.

    - `"bids"`: how often each bid is made, at each hand size. Here `expert` plays for points.
    - `"calibration"`: whether `expert`'s bids are made as often as it predicts.
    - `"cards"`, `"trumps"`, `"shapes"`: what each card, trump length and suit shape is worth.
    - `"guide"`: a one-page bidding guide, and what bidding from it costs.
    - `"styles"`: the cost of bidding the likeliest number, or of shading bids up or down.
    - `"nils"`: which hands do better to bid nil at no trump.
    - `"rounds"`: where a game's points and variance come from.
    - `"leads"`: the chance of winning from each lead, after each round.
    - `"skill"`: how well each scoring system, or each half of Peskac, rewards the better player.

    `opponents`, also called `field`, fill the other seats: one bot, one for each seat from the
    left, or `"mixed"`. By default they are `bot` too, or for `"skill"` `counter`. Only the seats
    that hold `bot` are counted.
    """
    if opponents is not None and field is not None:
        raise InputError("opponents and field are the same thing, so give only one of them.")
    field = field if opponents is None else opponents
    name, house_rules = choose("topic", topic, all_topics()), game_rules(rules, cards)
    chosen = {**studies_of(game_of(house_rules)).topics, **SHARED_TOPICS}.get(name)
    if chosen is None:
        owner = next(game.name for game in all_games().values() if name in studies_of(game).topics)
        raise InputError(f"The study of {name} is for {owner.title()}, not for {house_rules.name}.")
    (own,), rivals = read_table(
        [chosen.bot if bot is None else bot], chosen.field if field is None else field
    )
    games, seed = checked_games(chosen.games if games is None else games), seed_or_fresh(seed)
    return chosen.measure(Setup(house_rules, own, rivals, games, seed, threads, progress))


def table_folder(data: Path, field: str) -> Path:
    """Return the folder, within `data`, of the reference tables for one of `TABLES`."""
    return data if field == TABLES[0] else data / field


def reference(topic: str, *, field: str = "expert") -> Any:
    """Open a shipped `Study` of `expert`, or for `"peskac"` a whole run.

    `field` says who was in the other seats: `"expert"`, `"counter"` or `"mixed"`.
    """
    folder = table_folder(shipped_folder("data"), choose("reference field", field, TABLES))
    runs = [game.name for game in all_games().values() if studies_of(game).has_reference_run]
    studies = [name for name, found in all_topics().items() if isinstance(found, CountedTopic)]
    name = choose("reference table", topic, [*studies, *runs])
    return load(folder / name) if name in runs else read_study(folder, name)


def read_study(folder: Path, name: str) -> Study:
    """Read a study that `analysis.rebuild` has written."""
    index = json.loads(read_text(folder / INDEX, MAX_INDEX_BYTES))["studies"]
    table = pd.read_csv(folder / f"{name}.csv", dtype={"rank": str, "shape": str})
    topic = all_topics()[name]
    assert isinstance(topic, CountedTopic)
    return topic.kind(table=table, _layout=topic.layout, **index[name])
