"""The topics, played afresh by `study` or read from the shipped tables by `reference`."""

import json
from pathlib import Path
from typing import Any

import pandas as pd

from ohio_lab.ai.naming import BotSource, find_bots
from ohio_lab.analysis import skill
from ohio_lab.analysis.simulate import load
from ohio_lab.analysis.study import Study
from ohio_lab.analysis.topic import Setup, Topic
from ohio_lab.base.errors import InputError, seed_or_fresh
from ohio_lab.base.files import shipped_folder
from ohio_lab.base.text import choose, plain
from ohio_lab.engine.workers import checked_games
from ohio_lab.games.ohio.rules import ohio_only
from ohio_lab.games.ohio.studies import bids, cards, games, nils, shapes, styles
from ohio_lab.games.ohio.studies.guide import GUIDE, Guide
from ohio_lab.model.presets import RulesSource, game_rules

INDEX = "index.json"
TOPICS: dict[str, Topic] = {
    "bids": bids.SUCCESS.topic(),
    "calibration": bids.CALIBRATION.topic(),
    "cards": cards.CARDS.topic(),
    "trumps": shapes.TRUMPS.topic(),
    "shapes": shapes.SHAPES.topic(),
    "guide": GUIDE.topic(),
    "styles": styles.TOPIC,
    "nils": nils.TOPIC,
    "rounds": games.ROUNDS.topic(),
    "leads": games.LEADS.topic(),
    "skill": skill.TOPIC,
}


def study(
    topic: str,
    *,
    rules: RulesSource = "ohio",
    bot: BotSource = "expert",
    field: BotSource | None = None,
    games: int | None = None,
    cards: int | None = None,
    seed: int | None = None,
    threads: int | None = None,
    progress: bool = True,
) -> Study:
    """Answer a question by simulation, with `bot` in every seat.

    - `"bids"`: how often each bid is made, at each hand size.
    - `"calibration"`: whether `expert`'s bids are made as often as it predicts.
    - `"cards"`, `"trumps"`, `"shapes"`: what each card, trump length and suit shape is worth.
    - `"guide"`: a one-page bidding guide, and what bidding from it costs.
    - `"styles"`: the cost of bidding the likeliest number, or of shading bids up or down.
    - `"nils"`: which hands do better to bid nil at no trump.
    - `"rounds"`: where a game's points and variance come from.
    - `"leads"`: the chance of winning from each lead, after each round.
    - `"skill"`: how well each scoring system, or each half of Peskac, rewards the better player.

    For `"styles"`, `"nils"` and `"skill"`, `field` names the bot in the other seats.
    """
    name = choose("topic", topic, TOPICS)
    chosen = TOPICS[name]
    if field is not None and chosen.field is None:
        raise InputError(f"The study of {name} has one bot in every seat, so it takes no field.")
    field = field or chosen.field
    seated = find_bots([bot, field] if field else [bot])
    games, seed = checked_games(chosen.games if games is None else games), seed_or_fresh(seed)
    house_rules = game_rules(rules, cards)
    if not chosen.has_peskac:
        ohio_only(house_rules, f"The study of {name}")
    return chosen.measure(Setup(house_rules, seated[0], seated[-1], games, seed, threads, progress))


def reference(topic: str) -> Any:
    """Open a shipped `Study` of ten million deals by `expert`, or for `"peskac"` a whole run."""
    if plain(topic) == "peskac":
        return load(shipped_folder("data") / "peskac")
    return read_study(shipped_folder("data"), topic)


def read_study(folder: Path, topic: str) -> Study:
    index = json.loads((folder / INDEX).read_text(encoding="utf-8"))["studies"]
    name = choose("reference table", topic, index)
    table = pd.read_csv(folder / f"{name}.csv", dtype={"rank": str, "shape": str})
    kind = Guide if name == "guide" else Study
    return kind(table=table, _layout=TOPICS[name].layout, **index[name])
