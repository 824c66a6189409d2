"""Which of several bots is the best?"""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import product
from typing import Any

import pandas as pd

from ohio_lab.ai.naming import BotSource, find_bots
from ohio_lab.analysis.duplicate import (
    GAMES,
    SCORE,
    Entry,
    checked_duplicate_games,
    measure_columns,
    play_duplicate,
)
from ohio_lab.analysis.study import Layout, Study, bar_chart, heat_chart
from ohio_lab.base.errors import InputError, seed_or_fresh
from ohio_lab.engine.workers import workers_for
from ohio_lab.model.presets import RulesSource, game_rules
from ohio_lab.stats.blocks import grid
from ohio_lab.stats.display import MADE, POINTS, WINS, Column, counted
from ohio_lab.stats.intervals import sample_mean, with_ends

MAX_BOTS = 20

BOT, FIELD = Column("bot", "Bot"), Column("field", "The field in the other seats")
GAP = Column("gap", "Behind the leader", ".1f")
GAIN = Column("gain", "Points over the field's own bot", "+.1f")
RANKING = Layout(
    "Tournament",
    (BOT, Column("rank", "Rank"), POINTS, GAP, WINS, MADE),
    bar_chart(BOT, POINTS),
    "Each bot held the same cards, in every seat, against a field of each bot. "
    "The gap is paired, so judge a place by it.",
)
PAIRS = Layout("Head to head", (BOT, FIELD, GAIN, POINTS, WINS), heat_chart(BOT, FIELD, GAIN))


@dataclass(frozen=True, repr=False, eq=False)
class Tournament(Study):
    """The ranking. `pairs` is a study of each bot against each field."""

    pairs: Study


def tournament(
    bots: str | Iterable[BotSource],
    *,
    rules: RulesSource = "ohio",
    games: int = GAMES,
    cards: int | None = None,
    seed: int | None = None,
    threads: int | None = None,
    scheduler: Any = None,
    device: str = "cpu",
    progress: bool = True,
) -> Tournament:
    """Play every bot against a field of every bot, on the same `games` duplicate games."""
    games, seed = checked_duplicate_games(games), seed_or_fresh(seed)
    house_rules, entrants = game_rules(rules, cards), find_bots(bots)
    names = [bot.name for bot in entrants]
    if not 2 <= len(names) <= MAX_BOTS:
        raise InputError(f"A tournament takes from 2 to {MAX_BOTS} bots, not {len(names)}.")
    if len(set(names)) < len(names):
        raise InputError(f"{max(names, key=names.count)} is entered twice.")

    entries = [Entry(house_rules, bot, field) for bot, field in product(entrants, repeat=2)]
    with workers_for(threads, scheduler, device) as workers:
        measured = play_duplicate(entries, range(games), seed, workers, progress)
    by_field = measured.reshape(games, len(names), len(names), -1)
    scores, overall = by_field[..., SCORE], by_field.mean(axis=2)
    totals = overall[..., SCORE]
    gaps = totals[:, [totals.mean(axis=0).argmax()]] - totals
    gains = (scores - scores.diagonal(axis1=1, axis2=2)[:, None]).reshape(games, -1)

    ranking = pd.DataFrame(
        {"bot": names} | measure_columns(overall) | with_ends("gap", *sample_mean(gaps))
    ).sort_values("mean_score", ascending=False, kind="stable", ignore_index=True)
    ranking.insert(0, "rank", ranking.mean_score.rank(method="min", ascending=False).astype(int))
    pairs = grid(bot=names, field=names).assign(
        **measure_columns(measured), **with_ends("gain", *sample_mean(gains))
    )
    pairs = pairs.astype(dict.fromkeys(["bot", "field"], pd.CategoricalDtype(ranking.bot[::-1])))
    note = f"{house_rules.name}: {counted(games, 'duplicate game')}, seed {seed}"
    return Tournament(ranking, note, seed, RANKING, Study(pairs, note, seed, PAIRS))
