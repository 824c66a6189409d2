"""What changes when one rule, or one parameter of a bot, does?"""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import asdict
from itertools import islice
from typing import Any

import pandas as pd
from matplotlib.axes import Axes

from ohio_lab.ai.bots import Bot
from ohio_lab.ai.naming import BotSource, find_bots
from ohio_lab.analysis.duplicate import (
    GAMES,
    SCORE,
    Entry,
    checked_duplicate_games,
    measure_columns,
    play_duplicate,
)
from ohio_lab.analysis.study import Layout, Study, draw_bars, draw_lines
from ohio_lab.base.errors import InputError, seed_or_fresh
from ohio_lab.base.text import choose, plain
from ohio_lab.engine.workers import workers_for
from ohio_lab.games.ohio.rules import Rules
from ohio_lab.games.ohio.scoring import SYSTEMS
from ohio_lab.model import presets
from ohio_lab.model.rules import GameRules, as_options
from ohio_lab.stats.display import MADE, POINTS, WINS, Column, counted
from ohio_lab.stats.intervals import sample_mean, with_ends

MAX_VALUES = 100

NILS = Column("nil_rate", "Bids that are nil", ".1%")
DIFFERENCE = Column("difference", "Points over the first", "+.1f")
COEFFICIENTS = [f"scoring.{key}" for key in asdict(SYSTEMS["ohio"]) if key != "system"]

Change = Callable[[Any], tuple[GameRules, Bot]]


def _change(name: str, rules: GameRules, bot: Bot) -> tuple[str, Change]:
    """Return the proper spelling of `name`, and a function that gives it a value."""
    house = ["rules", *as_options(rules), *COEFFICIENTS * isinstance(rules, Rules)]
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
        if value is None or isinstance(value, bool) or not pd.api.types.is_number(value):
            return str(getattr(value, "name", getattr(value, "__name__", value)))
        return value

    items = values.items() if isinstance(values, Mapping) else ((label(v), v) for v in values)
    if not 1 <= len(listed := list(islice(items, MAX_VALUES + 1))) <= MAX_VALUES:
        raise InputError(f"A sweep takes from 1 to {MAX_VALUES} values.")
    return listed


def _layout(name: str) -> Layout:
    varied = Column("value", name)

    def chart(study: Study, ax: Axes | None, measure: Column | None) -> Axes:
        if pd.api.types.is_numeric_dtype(study.table.value):
            table = study.table.sort_values("value")
            return draw_lines(study, ax, measure or POINTS, table, varied)
        return draw_bars(study, ax, measure or POINTS, study.table, varied)

    columns = (varied, POINTS, DIFFERENCE, WINS, MADE, NILS)
    return Layout(f"Varying {name}", columns, chart, "The difference is paired.")


def sweep(
    name: str,
    values: Iterable[Any] | Mapping[Any, Any],
    *,
    bot: BotSource = "expert",
    field: BotSource | None = None,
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
    hold `field`: by default, `bot` as it was given.
    """
    games, seed = checked_duplicate_games(games), seed_or_fresh(seed)
    base, (own, *others) = presets.rules(rules), find_bots([bot] if field is None else [bot, field])
    opponent = others[0] if others else own
    (name, change), listed = _change(name, base, own), _labelled(values)
    changed = [change(value) for _, value in listed]
    entries = [Entry(presets.game_rules(game, cards), one, opponent) for game, one in changed]

    with workers_for(threads, scheduler, device) as workers:
        measured = play_duplicate(entries, range(games), seed, workers, progress)
    differences = sample_mean(measured[..., SCORE] - measured[:, :1, SCORE])
    table = pd.DataFrame(
        {"value": [label for label, _ in listed]}
        | measure_columns(measured)
        | with_ends("difference", *differences)
    )
    played = f"{counted(games, 'duplicate game')}, {own.name} against {opponent.name}, seed {seed}"
    return Study(
        table, played if name == "rules" else f"{base.name}: {played}", seed, _layout(name)
    )
