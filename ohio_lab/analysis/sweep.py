"""What changes when one rule, or one parameter of a bot, does?"""

from collections.abc import Callable, Iterable, Mapping
from itertools import islice
from typing import Any

import numpy as np
import pandas as pd

from ohio_lab.analysis.duplicate import (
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
from ohio_lab.base.errors import InputError, seed_or_fresh
from ohio_lab.base.text import choose, plain
from ohio_lab.bots.bot import Bot
from ohio_lab.bots.naming import BotSource
from ohio_lab.core import presets
from ohio_lab.core.rules import GameRules
from ohio_lab.engine.workers import workers_for
from ohio_lab.render.result import MADE, POINTS, WINS, Column
from ohio_lab.stats.intervals import with_ends

MAX_VALUES = 100

ROUNDS, NILS = Column("rounds", "Rounds"), Column("nil_rate", "Bids that are nil", ".1%")
DIFFERENCE = Column("difference", "Points over the first", "+.1f")

Change = Callable[[Any], tuple[GameRules, Bot]]


def _change(name: str, rules: GameRules, bot: Bot) -> tuple[str, Change]:
    """Return the proper spelling of `name`, and a function that gives it a value."""
    house = ["rules", *rules.as_options(), *rules.coefficients]
    own = {(f"bot.{key}" if key in house else key): key for key in bot.parameters}
    if plain(name).startswith("bot."):
        own = {f"bot.{key}": key for key in bot.parameters}
    name = choose("rule or parameter", name, [*own, *house])
    if name in own:
        return name, lambda value: (rules, bot(**{own[name]: value}))
    if name == "rules":
        return name, lambda value: (presets.rules(value), bot)
    rule, _, key = name.partition(".")
    return name, lambda value: (presets.rules(rules, **{rule: {key: value} if key else value}), bot)


def _labelled(values: Iterable[Any] | Mapping[Any, Any]) -> list[tuple[Any, Any]]:
    if isinstance(values, str) or not isinstance(values, Iterable):
        raise InputError("values must be a list, or a dict from labels to values.")

    def label(value: Any) -> Any:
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
    values: Iterable[Any] | Mapping[Any, Any],
    *,
    bot: BotSource = "expert",
    field: FieldSource | None = None,
    rules: presets.RulesSource = "ohio",
    games: int = GAMES,
    cards: int | None = None,
    seed: int | None = None,
    threads: int | None = None,
    scheduler: Any = None,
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

    is_partial, varied = len(measured) < games, Column("value", name)
    whom = rivals.name(max(entry.rules.players for entry in entries))
    note = f"{played_games(len(measured), is_partial)}, {own.name} against {whom}, seed {seed}"
    if name != "rules":
        title = presets.rules_title(base) + (f", one {cards}-card round" if cards else "")
        note = f"{title}: {note}"
    keys = [varied]
    if table.rounds.nunique() > 1:
        keys.append(ROUNDS)
        note += (
            f". These games have from {table.rounds.min()} to {table.rounds.max()} rounds, "
            "and a longer one brings more points"
        )
    described = pd.DataFrame([entry.rules.describe() for entry in entries])
    if name != "rules" and len(differing := described.columns[described.nunique() > 1]) > 1:
        note += f". The games differ in these ways: {', '.join(differing).lower()}"
    layout = Layout(
        f"Varying {name}", (*keys, POINTS, DIFFERENCE, WINS, MADE, NILS), POINTS, chart_by(varied),
        "Each game is played from every seat, and differences are taken game by game.",
    )  # fmt: skip
    return Study(table, note, seed, layout, field=whom, partial=is_partial)
