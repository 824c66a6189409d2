"""Studies of bids: how often each is made, whether `expert` knows it, and what styles cost."""

from dataclasses import replace
from functools import lru_cache
from pathlib import Path

import numpy as np
import pandas as pd

from ohio_lab.analysis.duplicate import WIN, Entry, measure_columns, paired, play_duplicate
from ohio_lab.analysis.hand_features import DEAL_POINTS, SUITS, hand_features_of, hands_of
from ohio_lab.analysis.study import Layout, Study, chart_by, heat_chart
from ohio_lab.analysis.topic import CountedTopic, Setup, Topic, watch
from ohio_lab.base.text import plain
from ohio_lab.bots.bot import Bot, policies_of
from ohio_lab.bots.built_in import built_in
from ohio_lab.bots.policy import CompiledPolicy, Policy
from ohio_lab.bots.weights import expert_settings, load_weights
from ohio_lab.compiler.bits import last_bit
from ohio_lab.compiler.jit import kernel, records
from ohio_lab.core.game import CardGame
from ohio_lab.core.match import POINT
from ohio_lab.core.rules import rounds_of
from ohio_lab.core.steps import apply_move, move_at, rewind, view_of
from ohio_lab.engine.seating import Chunk
from ohio_lab.games.ohio.analysis.studies.hands import HAND_SIZE, SIZES
from ohio_lab.games.ohio.bots.expert import (
    WORTH,
    chance_of_bid,
    options_of,
    rate_fully,
    settings_at,
)
from ohio_lab.games.ohio.rules.dtypes import DEAL
from ohio_lab.games.ohio.rules.house_rules import ohio_only
from ohio_lab.games.ohio.rules.part import OHIO
from ohio_lab.games.ohio.rules.view import View
from ohio_lab.render.chart import FEWEST, Chart, Lines
from ohio_lab.render.result import CASES, MADE, POINTS, WINS, Column
from ohio_lab.stats.intervals import block_sums, mean_of, with_ends
from ohio_lab.stats.tables import grid

BIDS = grid(cards=range(SIZES), bid=range(SIZES))
BID = Column("bid", "Bid")
OVER, UNDER = Column("overbid_rate", "Too high", ".1%"), Column("underbid_rate", "Too low", ".1%")


def _count_bids(setup: Setup, chunk: Chunk) -> np.ndarray:
    bids, tricks, scores = (chunk.results[name] for name in ("bid", "tricks", "score"))
    groups = np.array(setup.rules.hand_sizes)[:, None] * SIZES + bids
    return setup.sums(
        chunk, groups, len(BIDS), bids == tricks, bids > tricks, bids < tricks, scores
    )


def _bids_table(setup: Setup, sums: np.ndarray) -> pd.DataFrame:
    rates = {column.name: mean_of(number) for number, column in enumerate((MADE, OVER, UNDER), 1)}
    certain = {OVER.name: BIDS.bid == 0, UNDER.name: BIDS.bid == BIDS.cards}
    return setup.tabulate(BIDS, sums, certain, **rates, mean_score=mean_of(4, POINT))


def _with_bidder(setup: Setup, study: Study) -> Study:
    """Say in the title who was playing, and for what."""
    bot, goal = setup.bot, plain(setup.bot.parameters.get("goal", "points"))
    is_expert = any(bot == built_in("expert")(goal=aim) for aim in GOALS)
    aim = "to win the game" if goal == "win" else "for points"
    return replace(study, subject=f"by {'an expert' if is_expert else bot.name} playing {aim}")


SUCCESS = CountedTopic(
    Layout(
        "How often each bid is made",
        (HAND_SIZE, BID, CASES, MADE, OVER, UNDER, DEAL_POINTS),
        MADE,
        heat_chart(BID, HAND_SIZE),
    ),
    _count_bids,
    _bids_table,
    # A player who is out to win gambles when behind, on bids that it does not expect to make.
    bot="expert(goal=points)",
    complete=_with_bidder,
)

BANDS = pd.DataFrame({"band": [f"{low}–{low + 10}%" for low in range(0, 100, 10)]})
PREDICTED = Column("mean_predicted", "Predicted chance", ".1%")
FINE = 10_000  # chances are counted in whole steps of one in this many


@kernel
def _forecast(
    settings: np.ndarray, rounds: np.ndarray, logs: np.ndarray, deals: np.ndarray, out: np.ndarray
) -> None:
    for game in range(len(logs)):
        for index in range(len(rounds)):
            round, log = rounds[index], logs[game, index]
            rewind(round, deals[0], log)
            for position in range(round.players):
                bid, view = move_at(round, log, position), view_of(round, deals[0])
                chance = chance_of_bid(settings[0], view, bid)
                out[game, index, position] = chance
                apply_move(round, deals[0], bid)


@lru_cache(maxsize=1)
def _settings(setup: Setup) -> np.ndarray:
    return expert_settings(load_weights(setup.expert_weights(), OHIO), OHIO)


def predicted_chances(setup: Setup, chunk: Chunk) -> np.ndarray:
    """Return the chance that `expert` gave each bid, by game, round and position."""
    chances = np.empty(chunk.results.shape)
    _forecast(_settings(setup), rounds_of(setup.rules), chunk.logs, records(DEAL), chances)
    return chances


def _count_forecasts(setup: Setup, chunk: Chunk) -> np.ndarray:
    chances = np.take_along_axis(predicted_chances(setup, chunk), chunk.results["position"], -1)
    chances = np.rint(chances * FINE).astype(np.int64)
    bands = np.minimum(chances * len(BANDS) // FINE, len(BANDS) - 1)
    made = chunk.results["bid"] == chunk.results["tricks"]
    return setup.sums(chunk, bands, len(BANDS), chances, made)


def _calibration_chart(study: Study, measure: Column) -> Chart:
    return study.chart(Lines, PREDICTED, measure, fewest=FEWEST, limits=(0, 1), diagonal=True)


CALIBRATION = CountedTopic(
    Layout(
        "Bids made against the chance predicted",
        (Column("band", "Bids given a chance of"), CASES, PREDICTED, MADE),
        MADE,
        _calibration_chart,
    ),
    _count_forecasts,
    lambda setup, sums: setup.tabulate(
        BANDS, sums, mean_predicted=mean_of(1, FINE), exact_rate=mean_of(2)
    ),
)

GOALS = {"win": "best chance of winning", "points": "best expected score"}
WAYS_TO_BID: dict[str, dict[str, int]] = {
    "likeliest number": {"likeliest": True},
    "one lower": {"shade": -1},
    "one higher": {"shade": 1},
    "two lower": {"shade": -2},
    "two higher": {"shade": 2},
}
STYLE, COST = Column("style", "Bid"), Column("cost", "Points lost a game", ".1f")
WIN_COST = Column("win_cost", "Share of games lost", ".1%")
STYLES_LAYOUT = Layout(
    "What each way of bidding costs",
    (STYLE, POINTS, COST, MADE, WINS, WIN_COST),
    COST,
    chart_by(STYLE),
    "Each game is played from every seat, and only the bids differ. Costs are against the first. "
    "A shaded bid stays legal, so a nil cannot go lower.",
)


def _measure_styles(setup: Setup) -> Study:
    setup.expert_weights()
    own_first = sorted(GOALS, key=lambda goal: goal != plain(setup.bot.parameters["goal"]))
    ways = {GOALS[goal]: {"goal": goal} for goal in own_first} | WAYS_TO_BID
    bidders = [policies_of(setup.bot(**way))[0] for way in ways.values()]
    bots = [Bot(setup.bot.name, bidder, policies_of(setup.bot)[1]) for bidder in bidders]
    entries = [Entry(setup.rules, bot, setup.field) for bot in bots]
    measured = play_duplicate(
        entries, range(setup.games), setup.seed, setup.threads, setup.progress
    )
    pairs = measured[:, :1], measured, np.array([entry == entries[0] for entry in entries])
    columns = {"style": list(ways)} | measure_columns(measured, entries)
    columns |= with_ends(COST.name, paired(*pairs)) | with_ends(WIN_COST.name, paired(*pairs, WIN))
    return setup.after(len(measured)).study(pd.DataFrame(columns), STYLES_LAYOUT)


STYLES = Topic(_measure_styles, 2_000)

MOST_HONOURS = 12
NIL_KEYS = grid(exposed_suits=range(len(SUITS) + 1), honours=range(MOST_HONOURS + 1))


@kernel
def _bid_tricks(view: View, address: int) -> int:
    bids = options_of(view) & ~1 or view.legal & ~1 or view.legal
    return (
        rate_fully(settings_at(address), view, bids, 0, WORTH)[0] if view.hand else last_bit(bids)
    )


def _avoider(game: CardGame, weights: str | Path | None) -> CompiledPolicy:
    return CompiledPolicy(_bid_tricks, expert_settings(load_weights(weights, game), game))


def _count_nils(setup: Setup, nil: Chunk, other: Chunk) -> np.ndarray:
    as_nil, as_other = nil.results[:, 0, 0], other.results[:, 0, 0]
    features, hands = hand_features_of(setup.rules).features, hands_of(nil)
    exposed, honours = (features[name](hands)[:, 0, 0] for name in NIL_KEYS)
    groups = exposed * (MOST_HONOURS + 1) + honours
    has_choice = (as_nil["bid"] == 0) & (as_other["bid"] > 0)  # a hook may bar one
    values = [as_nil["tricks"] == 0, as_nil["score"] - as_other["score"]]
    return block_sums(nil.first_game, np.where(has_choice, groups, -1), len(NIL_KEYS), values)


def _measure_nils(setup: Setup) -> Study:
    """Play each of the largest hands at no trump twice: as a nil, and as anything but."""
    cards = max(setup.rules.hand_sizes)
    setup = replace(setup, rules=ohio_only(setup.rules, "A nil").one_round(cards, no_trump=True))
    features = hand_features_of(setup.rules)
    avoider = Policy("no nil", _avoider, (("weights", setup.expert_weights()),))
    bots = features.bidding(setup.bot, 0), Bot("no nil", avoider, policies_of(setup.bot)[1])
    seatings = list(map(setup.seating, bots))
    played, (sums,) = watch(setup, seatings, [_count_nils])
    table = played.tabulate(NIL_KEYS, sums, None, gain=mean_of(2, POINT), exact_rate=mean_of(1))

    exposed, honours = (Column(name, features.features[name].label) for name in NIL_KEYS)
    gain = Column("gain", "Points gained by bidding nil", "+.1f")
    layout = Layout(
        "When a nil at no trump pays",
        (exposed, honours, CASES, MADE._replace(label="Nils made"), gain),
        gain,
        heat_chart(exposed, honours),
        "The gain is over the best other bid, on the same cards.",
    )
    return played.study(table, layout)


NILS = Topic(_measure_nils, 100_000)
