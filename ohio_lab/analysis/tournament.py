"""Which of several bots is the best?"""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import product

import numpy as np
import pandas as pd

from ohio_lab.analysis.duplicate import (
    AT_EACH_TABLE,
    GAMES,
    WIN,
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
from ohio_lab.engine.workers import Scheduler, workers_for
from ohio_lab.render.result import BOT, MADE, POINTS, WINS, Column
from ohio_lab.stats.intervals import Estimate, with_ends
from ohio_lab.stats.ratings import ratings
from ohio_lab.stats.tables import grid

MAX_BOTS = 20

FIELD = Column("field", "In the other seats")
WIN_GAP = Column("win_gap", "Behind the leader", ".1%")
RATING = Column(
    "rating", "Rating", ".0f",
    "Ratings average 1500, and 400 more means winning ten times as often as a rival at the table.",
)  # fmt: skip
GAIN = Column("gain", "Points over the other seats' bot", "+.1f")
RANKING = Layout(
    "Tournament",
    (BOT, Column("rank", "Rank"), WINS, WIN_GAP, RATING, POINTS, MADE),
    WINS,
    chart_by(BOT),
    "Each bot held the same cards, in every seat, and is ranked by the games that it won.",
)
PAIRS = Layout("Head to head", (BOT, FIELD, WINS, GAIN, POINTS), WINS, heat_chart(BOT, FIELD))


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
    scheduler: Scheduler = None,
    device: str = "cpu",
    progress: bool = True,
) -> Tournament:
    """Rank bots by their wins in the same `games` games, each played from every seat.

    The other seats hold each of the other bots in turn, unless there is a `field`, as in `compare`.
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
    numbers = list(product(range(len(names)), range(len(names)) if field is None else [len(names)]))
    counted = [place for place, (bot, rival) in enumerate(numbers) if bot != rival]
    overall = measured[:, counted].reshape(len(measured), len(names), -1, measured.shape[-1])
    rating = ratings(
        measured[:, counted, WIN], [numbers[i] for i in counted], house_rules.players, len(names)
    )
    ranking = _ranking(
        overall.mean(axis=2), [entries[i] for i in counted[:: overall.shape[2]]], rating
    )

    rivals = [each.name(house_rules.players) for each in fields]
    pairs = grid(bot=names, field=rivals).assign(**measure_columns(measured, entries))
    order = pd.CategoricalDtype(ranking.bot[::-1])
    pairs, whom = pairs.astype({"bot": order}), rivals[0]
    if field is None:
        own_bots = measured[:, [numbers.index((rival, rival)) for _, rival in numbers]]
        gains = paired(measured, own_bots, np.array([entry.is_self_play for entry in entries]))
        pairs = pairs.astype({"field": order}).assign(**with_ends("gain", gains))
        whom = "each of the other bots in turn"
    is_partial = len(measured) < games
    sample = f"{rules_title(house_rules)}: {played_games(len(measured), is_partial)}"
    note, general = (f"{sample}, {at}, seed {seed}" for at in (f"against {whom}", AT_EACH_TABLE))
    head_to_head = Study(pairs, note, seed, PAIRS, field=whom, partial=is_partial)
    return Tournament(
        ranking, note, seed, RANKING, head_to_head,
        field=whom, partial=is_partial, general_note=general, lead=_verdict(ranking),
    )  # fmt: skip


def _ranking(measured: np.ndarray, entries: list[Entry], rating: Estimate) -> pd.DataFrame:
    """Return a row for each bot, the most winning first, with its gaps from that one."""
    leader = measured[..., WIN].mean(axis=0).argmax()
    is_leader = np.array([entry.bot == entries[leader].bot for entry in entries])
    ranking = pd.DataFrame(
        {"bot": [entry.bot.name for entry in entries]}
        | measure_columns(measured, entries)
        | with_ends("gap", paired(measured[:, [leader]], measured, is_leader))
        | with_ends(WIN_GAP.name, paired(measured[:, [leader]], measured, is_leader, WIN))
        | with_ends(RATING.name, rating)
    ).sort_values(WINS.name, ascending=False, kind="stable", ignore_index=True)
    ranking.insert(0, "rank", ranking.win_rate.rank(method="min", ascending=False).astype(int))
    return ranking


def _verdict(ranking: pd.DataFrame) -> str:
    leader, rest = ranking.bot[0], ranking[1:]
    if rest.win_gap_low.isna().all():
        return f"{leader} comes first, but it takes more games to say how much of that is luck."
    if close := " or ".join(rest.bot[~(rest.win_gap_low > 0)]):
        return f"{leader} comes first, but these games do not show that it is better than {close}."
    return f"{leader} wins the most games."
