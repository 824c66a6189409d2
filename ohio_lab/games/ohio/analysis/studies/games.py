"""How a game unfolds: what each round contributes, and what a lead is worth."""

import numpy as np
import pandas as pd

from ohio_lab.analysis.hand_features import DEAL_POINTS
from ohio_lab.analysis.round_shares import POINTS_SHARE, ROUND, SWING_SHARE, round_sums, round_table
from ohio_lab.analysis.study import Layout, Study, heat_chart
from ohio_lab.analysis.topic import CountedTopic, Setup
from ohio_lab.core.match import POINT
from ohio_lab.core.rules import GameRules, rounds_of
from ohio_lab.engine.seating import Chunk
from ohio_lab.games.ohio.analysis.studies.hands import HAND_SIZE
from ohio_lab.render.chart import Chart, Lines
from ohio_lab.render.result import CASES, Column
from ohio_lab.stats.intervals import (
    WHOLE_WIN,
    block_sums,
    end_names,
    mean_of,
    win_shares,
)
from ohio_lab.stats.tables import grid

SHARES = (POINTS_SHARE, SWING_SHARE)
BOTH = Column("share", "Share of the game's total", ".1%")


def _rounds_chart(study: Study, measure: Column) -> Chart:
    if measure != BOTH:
        return study.chart(Lines, ROUND, measure)
    table = pd.concat(
        study.table[["round", share.name, *end_names(share.name)]]
        .set_axis(["round", BOTH.name, *end_names(BOTH.name)], axis=1)
        .assign(of=share.label)
        for share in SHARES
    )
    return study.chart(Lines, ROUND, BOTH, table, group=Column("of", ""))


ROUNDS = CountedTopic(
    Layout(
        "Where a game's points and swings come from",
        (ROUND, HAND_SIZE, DEAL_POINTS, *SHARES),
        BOTH,
        _rounds_chart,
    ),
    lambda setup, chunk: round_sums(
        setup.rules, chunk.first_game, chunk.results["score"][..., setup.own_seats]
    ),
    lambda setup, sums: round_table(setup.rules, sums, int(setup.own_seats.sum())),
)

STEPS_EACH_WAY = 5
ROUND_NUMBERS = np.outer(10.0 ** np.arange(-2, 6), [1, 2, 5]).ravel()
LEAD = Column("lead", "Lead over the best of the others")
WINS = Column("win_rate", "Goes on to win", ".1%")


def _step(rules: GameRules) -> float:
    """Return a round number of points near to what making a modest bid is worth."""
    points = rounds_of(rules)["points"]
    stake = np.mean([points[i, n // 3 + 1, n // 3 + 1] for i, n in enumerate(rules.hand_sizes)])
    return float(ROUND_NUMBERS[np.abs(ROUND_NUMBERS - abs(stake) / POINT).argmin()])


def _lead_keys(rules: GameRules) -> pd.DataFrame:
    leads = np.arange(-STEPS_EACH_WAY, STEPS_EACH_WAY + 1) * _step(rules)
    rounds = range(1, len(rules.hand_sizes) + 1)
    return grid(round=rounds, lead=pd.to_numeric(leads, downcast="integer").tolist())


def _count_leads(setup: Setup, chunk: Chunk) -> np.ndarray:
    totals = chunk.results["score"].cumsum(axis=1, dtype=np.int64)
    second, first = np.moveaxis(np.sort(totals)[..., -2:, None], -2, 0)
    leads = totals - np.where(totals == first, second, first)
    # Halves go away from zero, so that every band but the middle one is as wide as the next.
    steps = np.sign(leads) * np.floor(np.abs(leads) / (POINT * _step(setup.rules)) + 0.5)
    steps = steps.clip(-STEPS_EACH_WAY, STEPS_EACH_WAY).astype(np.int64) + STEPS_EACH_WAY
    rounds, bands = np.arange(totals.shape[1])[:, None], 2 * STEPS_EACH_WAY + 1
    wins = np.rint(WHOLE_WIN * win_shares(totals[:, -1]))[:, None]
    groups = np.where((rounds < len(rounds) - 1) & setup.own_seats, rounds * bands + steps, -1)
    return block_sums(chunk.first_game, groups, len(rounds) * bands, [wins])


LEADS = CountedTopic(
    Layout(
        "The chance of winning from a lead",
        (ROUND._replace(label="After round"), LEAD, CASES, WINS),
        WINS,
        heat_chart(LEAD, ROUND._replace(label="After round")),
        "A lead goes to the nearest band, and the outer bands take all beyond.",
    ),
    _count_leads,
    lambda setup, sums: setup.tabulate(
        _lead_keys(setup.rules), sums, win_rate=mean_of(1, WHOLE_WIN)
    ),
)
