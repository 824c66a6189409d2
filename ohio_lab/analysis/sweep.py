"""What changes when one rule, or one parameter of a bot, does?"""

from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import partial
from itertools import islice
from typing import cast

import numpy as np
import pandas as pd

from ohio_lab.analysis.duplicate import (
    AT_EACH_TABLE,
    GAMES,
    Entry,
    FieldSource,
    checked_duplicate_games,
    measure_columns,
    paired,
    play_duplicate,
    played_games,
    read_table,
)
from ohio_lab.analysis.study import Layout, Study, chart_by
from ohio_lab.analysis.topic import studies_of
from ohio_lab.base.errors import InputError, seed_or_fresh
from ohio_lab.base.text import choose, plain
from ohio_lab.bots.bot import Bot
from ohio_lab.bots.naming import BotSource
from ohio_lab.core import presets
from ohio_lab.core.game import game_of
from ohio_lab.core.rules import GameRules
from ohio_lab.engine.workers import Scheduler, workers_for
from ohio_lab.render.chart import Chart
from ohio_lab.render.result import POINTS, WINS, Column
from ohio_lab.stats.intervals import with_ends

MAX_VALUES = 100
WHOLE_SYSTEMS = ("rules", "scoring")  # what a sweep varies when each row has points of its own kind

ROUNDS = Column("rounds", "Rounds")
DIFFERENCE = Column("difference", "Points over the first", "+.1f")

Change = Callable[[object], tuple[GameRules, Bot]]


def _change(name: str, rules: GameRules, bot: Bot) -> tuple[str, Change]:
    """Return the proper spelling of `name`, and a function that gives it a value."""
    house = ["rules", *rules.option_names, *rules.coefficients]
    own = {(f"bot.{key}" if key in house else key): key for key in bot.parameters}
    if plain(name).startswith("bot."):
        own = {f"bot.{key}": key for key in bot.parameters}
    name = choose("rule or parameter", name, [*own, *house])
    if name in own:
        return name, lambda value: (rules, bot(**{own[name]: value}))
    if name == "rules":
        return name, lambda value: (presets.rules(cast(presets.RulesSource, value)), bot)
    return name, lambda value: (presets.rules(rules, **{name: value}), bot)


def _labelled(values: Iterable[object]) -> list[tuple[object, object]]:
    if isinstance(values, str) or not isinstance(values, Iterable):
        raise InputError("values must be a list, or a dict from labels to values.")

    def label(value: object) -> object:
        if isinstance(value, GameRules):
            return presets.rules_title(value)
        if value is None or isinstance(value, bool) or not pd.api.types.is_number(value):
            return str(getattr(value, "name", getattr(value, "__name__", value)))
        return value

    items = values.items() if isinstance(values, Mapping) else ((label(v), v) for v in values)
    if not 1 <= len(listed := list(islice(items, MAX_VALUES + 1))) <= MAX_VALUES:
        raise InputError(f"A sweep takes from 1 to {MAX_VALUES} values.")
    return listed


def sweep(
    name: str,
    values: Iterable[object],
    *,
    bot: BotSource = "expert",
    field: FieldSource | None = None,
    rules: presets.RulesSource = "ohio",
    games: int = GAMES,
    cards: int | None = None,
    seed: int | None = None,
    threads: int | None = None,
    scheduler: Scheduler = None,
    device: str = "cpu",
    progress: bool = True,
) -> Study:
    """Play the same duplicate games afresh for each of `values`, and measure `bot`.

    `name` is a house rule (`"nil_bonus"`), a coefficient (`"scoring.made"`), `"rules"` for whole
    sets of rules, or a parameter of `bot`. A dict of `values` gives them labels. The other seats
    hold `field`, as in `compare`: by default, `bot` as it was given.
    """
    games, seed = checked_duplicate_games(games), seed_or_fresh(seed)
    base, ((own,), rivals) = presets.rules(rules), read_table([bot], field)
    (name, change), listed = _change(name, base, own), _labelled(values)
    changed = [change(value) for _, value in listed]
    entries = [Entry(presets.game_rules(game, cards), one, rivals) for game, one in changed]

    with workers_for(threads, scheduler, device) as workers:
        measured = play_duplicate(entries, range(games), seed, workers, progress)
    is_first = np.array([entry == entries[0] for entry in entries])
    table = pd.DataFrame(
        {"value": [label for label, _ in listed]}
        | measure_columns(measured, entries)
        | with_ends("difference", paired(measured, measured[:, :1], is_first))
        | {"rounds": [len(entry.rules.hand_sizes) for entry in entries]}
    )

    is_partial = len(measured) < games
    whom = rivals.name(max(entry.rules.players for entry in entries))
    sample = f"{played_games(len(measured), is_partial)}, {own.name}"
    if name != "rules":
        sample = (
            f"{presets.rules_title(base)}{f', one {cards}-card round' if cards else ''}: {sample}"
        )
    note, general = (
        ". ".join([f"{sample} {where}, seed {seed}", *_differences(name, entries)])
        for where in (f"against {whom}", AT_EACH_TABLE)
    )
    layout = _layout(name, entries, table)
    return Study(table, note, seed, layout, field=whom, partial=is_partial, general_note=general)


def _differences(name: str, entries: list[Entry]) -> Iterator[str]:
    """Say how the games differ, beyond what was varied."""
    if len(rounds := {len(entry.rules.hand_sizes) for entry in entries}) > 1:
        yield (
            f"These games have from {min(rounds)} to {max(rounds)} rounds, "
            "and a longer one brings more points"
        )
    described = pd.DataFrame([entry.rules.describe() for entry in entries])
    if name != "rules" and len(differing := described.columns[described.nunique() > 1]) > 1:
        yield f"The games differ in these ways: {', '.join(differing).lower()}"


def _layout(name: str, entries: list[Entry], table: pd.DataFrame) -> Layout:
    """Lead with points only if a point is worth the same in every row."""
    words = name.removeprefix("bot.").replace("_", " ")
    varied = Column("value", words.capitalize())
    keys = [varied, *[ROUNDS] * (table.rounds.nunique() > 1)]
    rates = [rate for rate in studies_of(game_of(entries[0].rules)).rates if rate.name in table]
    how = "Each game is played from every seat"
    if len({entry.rules.scoring_in_words for entry in entries}) == 1:
        columns = (*keys, POINTS, DIFFERENCE, WINS, *rates)
        how += ", and differences are taken game by game."
        return Layout(f"Varying {words}", columns, POINTS, chart_by(varied), how)
    # Copies of one bot share the wins evenly under any scoring, so their wins would show nothing.
    measure = rates[0] if rates and all(entry.is_self_play for entry in entries) else WINS
    chart = partial(_chart_without_points, varied) if name in WHOLE_SYSTEMS else chart_by(varied)
    how += ". The rows are scored differently, so their points cannot be compared."
    return Layout(f"Varying {words}", (*keys, WINS, *rates, POINTS), measure, chart, how)


def _chart_without_points(varied: Column, study: Study, measure: Column) -> Chart:
    if measure == POINTS:
        raise InputError("These rules are scored differently, so chart win_rate, and not points.")
    return chart_by(varied)(study, measure)
