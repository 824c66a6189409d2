"""How do hands like this do?"""

import math
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np
import pandas as pd

from ohio_lab.analysis.duplicate import AT_EACH_TABLE, Field, FieldSource, played_games, read_table
from ohio_lab.analysis.hand_dealer import PatternDealer
from ohio_lab.analysis.hand_features import (
    DEAL_POINTS,
    Feature,
    HandFeatures,
    PlayFeature,
    hand_features_of,
    hands_of,
    is_of_cards,
    written,
)
from ohio_lab.analysis.patterns import Condition, holding, read_pattern
from ohio_lab.analysis.study import Layout, Study, chart_by
from ohio_lab.base.errors import InputError, seed_or_fresh, whole_number
from ohio_lab.bots.bot import Bot
from ohio_lab.bots.naming import BotSource, listed_bots
from ohio_lab.cards.notation import Cards, check_in_deck, code, parse_cards, read_trump, show
from ohio_lab.cards.sets import NO_CARD, suit_of
from ohio_lab.core.presets import RulesSource, game_rules, rules_title
from ohio_lab.core.rules import GameRules
from ohio_lab.engine.seating import Seating, line_up
from ohio_lab.engine.workers import Work, Workers, fitted, play_chunks
from ohio_lab.render.chart import COLOURS, FEWEST, Bars, Chart
from ohio_lab.render.result import CASES, Column, counted
from ohio_lab.stats.intervals import binomial_interval, game_mean, with_ends

DEALS, MAX_HANDS = 10_000, 5_000_000  # each hand that fits is kept, once for each forced bid
# A comparison about the play cannot be dealt directly. It gets so many deals to be met at all, and
# so many for each hand that is wanted.
TRIES_FOR_THE_FIRST, TRIES_A_HAND = 20_000, 1_000
MOST_BARS = 14
GAIN = Column("gain", "Points over the first bid", "+.1f")
SPREAD = Column("hand_rate", "Share of the hands", ".1%")


@dataclass(frozen=True, repr=False, eq=False)
class HandStudy(Study):
    """`share` is the exact chance of being dealt such a hand, whatever the seat and the bids."""

    share: float


def hands(
    rules: RulesSource = "ohio",
    *,
    cards: int | None = None,
    where: str | None = None,
    by: str | Iterable[str] | None = None,
    hand: Cards | None = None,
    trump: str | None = None,
    bid: int | str | Iterable[int] | None = None,
    bots: BotSource | Iterable[BotSource] = "expert",
    opponents: FieldSource | None = None,
    deals: int = DEALS,
    seed: int | None = None,
    threads: int | None = None,
    progress: bool = True,
) -> HandStudy:
    """Deal `deals` hands that fit `where`, play each as a lone round, and group them `by` features.

    `where` is comparisons, such as `"trumps >= 3, aces + kings = 0"`. Its names, and those of `by`,
    include `trumps`, `aces`, `shape`, `position`, `bid` and any card; a wrong one lists them all.

    `hand` fixes some or all of the cards, and `trump` the turned card, the suit or `"none"`. `bid`
    forces a bid, or each of several on the same deals.

    The first of `bots` holds the hand. The other seats hold the rest of them, or `opponents`: one
    bot, one for each seat from the left, or `"mixed"`.

    >>> hands(cards=1, where="aces = 1", by="trumps", bots="counter", deals=100).share * 13
    1.0
    """
    held = [] if hand is None else parse_cards(hand)
    house_rules, lone = _lone_round(rules, cards, len(held), trump)
    features, seed = hand_features_of(lone), seed_or_fresh(seed)
    conditions = read_pattern(where, features)
    pattern = "; ".join(map(str, conditions))
    if held:
        conditions.append(holding(" ".join(map(code, held)), features))
    bids = _read_bids(bid, lone)
    keys = features.find_all(by)
    deals = whole_number("deals", deals, 1, MAX_HANDS // max(len(bids), 1))
    own, rivals = _read_table(lone, bots, opponents)
    holders: dict[int | None, Bot] = {bid: features.bidding(own, bid) for bid in bids}
    holders = holders or {None: own}
    if bids:
        keys["bid"] = features.features["bid"]

    draws, trump_words = _trump_draws(features, trump)
    size, described = lone.hand_sizes[0], [" ".join(map(show, held)), trump_words]
    asked = ", ".join(filter(None, [counted(size, "card"), *described]))
    asked += f", with {pattern}" if pattern else ""
    of_cards = [each for each in conditions if is_of_cards(each.feature)]
    of_play = [each for each in conditions if not is_of_cards(each.feature)]
    dealer = PatternDealer(of_cards, size, lone.players, features.deck, draws, seed)
    if not dealer.share or not _can_be_met(of_play):
        raise InputError(f"No hand fits all of: {asked}.")

    others = rivals.seated(lone.players)
    seatings = {b: Seating(lone, (bot, *others), seed, source=dealer) for b, bot in holders.items()}
    outcome = {features.outcome: features.features[features.outcome]}
    work = partial(_play, seatings, features, of_play, keys or outcome)
    rows, played = _play_until(deals, work, fitted(threads, *seatings.values()), progress)
    if rows.empty:
        raise InputError(
            f"None of the first {played:,} deals went that way: {asked}. "
            "These bots may never play so, or the hook may bar it. A bid can be forced with bid."
        )

    found, field = rows.deal.nunique(), rivals.name(lone.players)
    whom = "in every seat" if set(others) == {own} and not bids else f"against {field}"
    sample = f"{rules_title(house_rules)}: {played_games(found, found < deals, 'deal')}, {own.name}"
    note, general = (f"{sample} {where}, seed {seed}" for where in (whom, AT_EACH_TABLE))
    settled = {*keys, *(each.name for each in of_play if each.sign == "=")}
    measures = [*features.measures, *([GAIN] if len(bids) > 1 else [])]
    table = _tabulate(rows, keys, measures, settled, bids)
    columns = [Column(name, feature.label) for name, feature in keys.items()]
    shown = [each for each in measures if each.name.removeprefix("mean_") not in settled]
    layout = Layout(
        f"Hands of {asked}", (*columns, CASES, *shown),
        DEAL_POINTS if "bid" in keys else shown[0] if keys else SPREAD,
        partial(_chart, columns) if keys else partial(_spread_chart, rows, outcome),
        _explanation(dealer.share, found, played, bids),
    )  # fmt: skip
    return HandStudy(
        table,
        note,
        seed,
        layout,
        dealer.share,
        field=field,
        partial=found < deals,
        general_note=general,
    )


def _lone_round(
    source: RulesSource, cards: int | None, held: int, trump: str | None
) -> tuple[GameRules, GameRules]:
    """Return the house rules, and the one round of them that is to be played."""
    rules = game_rules(source, None)
    sizes = set(rules.hand_sizes)
    if trump is not None and "trump" not in rules.set_up_options:
        raise InputError(f"There is no trump in {rules.name}.")
    if "cards" not in rules.set_up_options and cards not in (None, *sizes):
        raise InputError(f"The hand size cannot be chosen in {rules.name}.")
    if cards is None and len(sizes) > 1 and not held:
        raise InputError("Say how many cards are in a hand, or give the hand.")
    usual = held if len(sizes) > 1 else max(sizes)
    return rules, rules.set_up_round(usual if cards is None else cards, trump)


def _trump_draws(features: HandFeatures, trump: str | None) -> tuple[list[tuple[int, int]], str]:
    """Return the ways in which the trump may fall, and words for any that was named."""
    draws = features.trump_draws()
    if trump is None:
        is_choice = "trump" in features.rules.set_up_options
        return draws, "no trump" if is_choice and draws == [(0, 0)] else ""
    trumps, turned = read_trump(trump)
    if turned == NO_CARD:
        return draws, f"{show(trumps.bit_length() - 1)[-1]} as trumps" if trumps else "no trump"
    check_in_deck([turned], features.deck)
    return [(suit_of(turned), 1 << turned)], f"{show(turned)} turned up"


def _read_bids(bid: object, rules: GameRules) -> list[int]:
    if isinstance(bid, str):
        words = re.findall(r"[^\s,;\[\]]+", bid.lower().replace("nil", "0"))
        bid = [int(word) if re.fullmatch("[0-9]{1,9}", word) else word for word in words]
    listed = [] if bid is None else bid if isinstance(bid, Iterable) else [bid]
    return list(dict.fromkeys(whole_number("bid", one, 0, rules.hand_sizes[0]) for one in listed))


def _read_table(
    rules: GameRules, bots: FieldSource, opponents: FieldSource | None
) -> tuple[Bot, Field]:
    if opponents is None:
        own, *others = line_up(rules, bots)
        return own, Field(tuple(others))
    if len(listed := listed_bots(bots)) != 1:
        raise InputError("With opponents, bots names only the bot that holds the hand.")
    (own,), rivals = read_table(listed, opponents)
    return own, rivals


def _can_be_met(conditions: Sequence[Condition]) -> bool:
    """Say whether each feature of the play has a value that meets all its conditions."""
    left: dict[str, np.ndarray] = {}
    for condition in conditions:
        if isinstance(feature := condition.feature, PlayFeature):
            values = left.get(condition.name, np.arange(feature.least, feature.most + 1))
            left[condition.name] = values[condition.passes(values)]
    return all(map(len, left.values()))


def _play(
    seatings: Mapping[int | None, Seating], features: HandFeatures, conditions: Sequence[Condition],
    keys: Mapping[str, Feature], games: range, stop: np.ndarray,
) -> pd.DataFrame:  # fmt: skip
    """Play some deals with each forced bid, or with none, and return a row for each that fits."""
    parts, first_scores = [], None
    for bid, seating in seatings.items():
        played = hands_of(seating.play(games, stop, logged=True))
        if stop[0]:
            return pd.DataFrame()
        columns = {name: feature(played) for name, feature in keys.items()}
        columns |= {column.name: of(played.results) for column, of in features.measures.items()}
        rows = pd.DataFrame({"deal": games} | {k: v[:, 0, 0] for k, v in columns.items()})
        fits = np.ones(len(games), bool) if bid is None else rows.bid.to_numpy() == bid
        scores = rows[DEAL_POINTS.name].where(fits)
        first_scores = scores if first_scores is None else first_scores
        for condition in conditions:
            fits = fits & condition.passes(condition.feature(played)[:, 0, 0])
        parts.append(rows.assign(**{GAIN.name: scores - first_scores})[fits])
    return pd.concat(parts)


def _play_until(
    deals: int, work: Work[pd.DataFrame], threads: Workers, progress: bool
) -> tuple[pd.DataFrame, int]:
    """Return the rows of the first `deals` deals that fit, and how many deals it took."""
    parts: list[pd.DataFrame] = []
    played, wanted = 0, deals
    while played < wanted:
        played = play_chunks(work, range(played, wanted), threads, parts.append, progress)
        found = sum(part.deal.nunique() for part in parts)
        if played < wanted or found >= deals:
            break
        most = max(TRIES_A_HAND * deals, TRIES_FOR_THE_FIRST) if found else TRIES_FOR_THE_FIRST
        wanted = min(math.ceil(played * min(1.02 * deals / max(found, 0.1), 30)), most)
    rows = pd.concat(parts, ignore_index=True)
    if found >= deals:
        played = int(np.unique(rows.deal)[deals - 1]) + 1
    return rows[rows.deal < played].sort_values("deal", kind="stable"), played


def _tabulate(
    rows: pd.DataFrame, keys: Mapping[str, Feature], measures: Sequence[Column],
    settled: set[str], bids: Sequence[int],
) -> pd.DataFrame:  # fmt: skip
    """Return a row for each group. The features in `settled` are the same throughout a group."""
    grouping = rows.groupby(list(keys) or np.zeros(len(rows)))
    table, groups = grouping.size().rename("n").reset_index(drop=not keys), grouping.ngroup()
    table = pd.DataFrame(table)
    for name, *_ in measures:
        is_rate = name.endswith("_rate")
        is_certain = table.bid == bids[0] if name == GAIN.name else name[len("mean_") :] in settled
        span = np.where(is_certain, 0, 1 if is_rate else np.nan)
        values = rows[name].to_numpy(float)
        means = game_mean(values, groups.to_numpy(), is_rate=is_rate, span=span)
        table = table.assign(**with_ends(name, means))
    return table.assign(**{name: written(feature, table[name]) for name, feature in keys.items()})


def _explanation(share: float, found: int, played: int, bids: Sequence[int]) -> str:
    sentences = []
    if share < 1:
        odds = (
            f"{share:.1%} of hands have" if share > 0.1 else f"1 hand in {_rounded(1 / share)} has"
        )
        sentences.append(f"{odds} such cards.")
    if played > found:
        sentences.append(f"Of {played:,} deals, {found:,} had such a seat and play.")
    if bids:
        sentences.append("Each bid is forced on the same deals, except where the hook bars it.")
    return " ".join(sentences)


def _rounded(number: float) -> str:
    return f"{number:,.{0 if number >= 100 else 1}f}"


def _chart(keys: Sequence[Column], study: Study, measure: Column) -> Chart:
    """Draw the first key across, and a line for each of the commonest values of the others."""
    (first, *others), table = keys, study.table[study.table.n >= FEWEST]
    if not pd.api.types.is_numeric_dtype(table[first.name]):
        table = _commonest(table, first.name, MOST_BARS)
    if others:
        lines = table[[key.name for key in others]].sort_values([key.name for key in others])
        names = [", ".join(map("{0.label}: {1}".format, others, row)) for row in lines.to_numpy()]
        table = _commonest(table.loc[lines.index].assign(line=names), "line", len(COLOURS))
    group = Column("line", "") if others else None
    return chart_by(first, group)(replace(study, table=table), measure)


def _commonest(table: pd.DataFrame, column: str, most: int) -> pd.DataFrame:
    return table[table[column].isin(table.groupby(column).n.sum().nlargest(most).index)]


def _spread_chart(
    rows: pd.DataFrame, outcome: Mapping[str, Feature], study: Study, measure: Column
) -> Chart:
    """With no groups, draw how the hands ended, or the one bar of a measure that is asked for."""
    if measure != SPREAD:
        return study.chart(Bars, Column("all", ""), measure, study.table.assign(all=""))
    ((name, feature),) = outcome.items()
    table = rows[name].value_counts(normalize=True).rename(SPREAD.name).reset_index()
    table["hand_low"], table["hand_high"] = binomial_interval(table[SPREAD.name], len(rows))
    return chart_by(Column(name, feature.label))(replace(study, table=table), SPREAD)
