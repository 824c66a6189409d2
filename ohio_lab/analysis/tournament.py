"""Which of several bots is the best?"""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from itertools import product
from typing import Any

import numpy as np
import pandas as pd

from ohio_lab.analysis.duplicate import (
    GAMES,
    SCORE,
    Entry,
    Field,
    FieldSource,
    checked_duplicate_games,
    measure_columns,
    paired,
    play_duplicate,
    played_games,
    read_table,
)
from ohio_lab.analysis.study import Layout, Study, chart_by, heat_chart
from ohio_lab.base.errors import InputError, seed_or_fresh
from ohio_lab.bots.naming import BotSource, listed_bots
from ohio_lab.core.presets import RulesSource, game_rules, rules_title
from ohio_lab.engine.workers import workers_for
from ohio_lab.render.result import BOT, MADE, POINTS, WINS, Column
from ohio_lab.stats.intervals import with_ends
from ohio_lab.stats.tables import grid

MAX_BOTS = 20

FIELD = Column("field", "The field in the other seats")
GAP = Column("gap", "Behind the leader", ".1f")
GAIN = Column("gain", "Points over the field's own bot", "+.1f")
RANKING = Layout(
    "Tournament",
    (BOT, Column("rank", "Rank"), POINTS, GAP, WINS, MADE),
    POINTS,
    chart_by(BOT),
    "Each bot held the same cards, in every seat. The gap is taken game by game, so judge a place "
    "by it.",
)
PAIRS = Layout("Head to head", (BOT, FIELD, GAIN, POINTS, WINS), GAIN, heat_chart(BOT, FIELD))


@dataclass(frozen=True, repr=False, eq=False)
class Tournament(Study):
    """The ranking. `pairs` is a study of each bot against each field."""

    pairs: Study


def tournament(
    bots: str | Iterable[BotSource],
    *,
    field: FieldSource | None = None,
    rules: RulesSource = "ohio",
    games: int = GAMES,
    cards: int | None = None,
    seed: int | None = None,
    threads: int | None = None,
    scheduler: Any = None,
    device: str = "cpu",
    progress: bool = True,
) -> Tournament:
    """Rank bots by their points on the same `games` games, each played from every seat.

    The other seats hold each of the bots in turn, unless there is a `field`, as in `compare`.
    """
    games, seed = checked_duplicate_games(games), seed_or_fresh(seed)
    house_rules, (entrants, given) = game_rules(rules, cards), read_table(listed_bots(bots), field)
    names = [bot.name for bot in entrants]
    if not 2 <= len(names) <= MAX_BOTS:
        raise InputError(f"A tournament takes from 2 to {MAX_BOTS} bots, not {len(names)}.")
    if len(set(names)) < len(names):
        raise InputError(f"{max(names, key=names.count)} is entered twice.")

    fields = [Field((bot,)) for bot in entrants] if field is None else [given]
    entries = [Entry(house_rules, bot, rivals) for bot, rivals in product(entrants, fields)]
    with workers_for(threads, scheduler, device) as workers:
        measured = play_duplicate(entries, range(games), seed, workers, progress)
    overall = measured.reshape(len(measured), len(names), len(fields), -1).mean(axis=2)
    leader = overall[..., SCORE].mean(axis=0).argmax()
    gaps = paired(
        overall[:, [leader]], overall, np.array([b == entrants[leader] for b in entrants])
    )
    ranking = pd.DataFrame(
        {"bot": names}
        | measure_columns(overall, () if field is None else entries)
        | with_ends("gap", gaps)
    ).sort_values("mean_score", ascending=False, kind="stable", ignore_index=True)
    ranking.insert(0, "rank", ranking.mean_score.rank(method="min", ascending=False).astype(int))

    rivals = [each.name(house_rules.players) for each in fields]
    pairs = grid(bot=names, field=rivals).assign(**measure_columns(measured, entries))
    order = pd.CategoricalDtype(ranking.bot[::-1])
    pairs, layout, whom = pairs.astype({"bot": order}), replace(PAIRS, measure=POINTS), rivals[0]
    if field is None:
        own_bots = measured[:, np.tile(np.arange(len(names)) * (len(names) + 1), len(names))]
        gains = paired(measured, own_bots, np.array([entry.is_self_play for entry in entries]))
        pairs = pairs.astype({"field": order}).assign(**with_ends("gain", gains))
        layout, whom = PAIRS, "each of the bots in turn"
    facts: dict[str, Any] = {"field": whom, "partial": len(measured) < games}
    played = played_games(len(measured), facts["partial"])
    note = f"{rules_title(house_rules)}: {played}, against {whom}, seed {seed}"
    return Tournament(
        ranking, note, seed, RANKING, Study(pairs, note, seed, layout, **facts), **facts
    )
