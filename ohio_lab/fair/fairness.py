"""What would these rules do to our evenings?

Each set of rules is played at an even table, at one with a better player, and at one for each
simple habit that might beat honest play. All get the same deals. The player who differs sits in
seat 0, and the first deal moves on a seat with each game, so they start from each place in turn.
"""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from functools import partial
from itertools import islice
from os import PathLike
from typing import NamedTuple

import numpy as np
import pandas as pd

from ohio_lab.analysis.duplicate import FieldSource, played_games, read_table
from ohio_lab.analysis.round_shares import round_sums, round_table, swing_shares
from ohio_lab.analysis.topic import studies_of
from ohio_lab.base.errors import MAX_SEED, InputError, seed_or_fresh, whole_number
from ohio_lab.base.text import labels_for
from ohio_lab.bots.bot import Bot, renamed
from ohio_lab.bots.naming import BotSource, find_bots
from ohio_lab.core.game import game_of
from ohio_lab.core.presets import RulesSource, game_rules, rules_titles
from ohio_lab.core.rules import GameRules
from ohio_lab.engine.seating import Seating
from ohio_lab.engine.workers import fitted, play_all, play_chunks
from ohio_lab.fair import page
from ohio_lab.sheets.reading import Source
from ohio_lab.sheets.sheet import Sheet
from ohio_lab.sheets.sheet import sheet as read_sheet
from ohio_lab.stats.intervals import Estimate, game_mean, jackknife, win_shares, with_ends
from ohio_lab.stats.series import games_to_lead

GAMES, MAX_RULES = 8_000, 10
MAX_HANDS = 50_000_000  # over all the rules, since each is kept
GAMES_A_HABIT_GAME = 4  # a habit gains or loses so much that fewer games show it
FEWEST_HABIT_GAMES = 200
TRIAL_GAMES = 500  # which find the best player of a group
BETTER, USUAL = "casual(skill=0.8)", "casual(skill=0.5)"


class _Tables(NamedTuple):
    """The line-ups that try one set of rules. A group's own table is both `even` and `uneven`."""

    even: Seating
    uneven: Seating
    habits: dict[str, Seating]


class _Played(NamedTuple):
    results: np.ndarray  # of the even table, by game, round and seat
    totals: np.ndarray  # of the uneven table, by game and seat
    habit_wins: np.ndarray  # seat 0's share of the win, by game and habit


def fairness(
    rules: RulesSource | Iterable[RulesSource] | Mapping[str, RulesSource] = "ohio",
    *more: RulesSource,
    sheet: Sheet | Source | list[Source] | None = None,
    better: BotSource | None = None,
    field: FieldSource | None = None,
    games: int = GAMES,
    seed: int | None = None,
    threads: int | None = None,
    progress: bool = True,
) -> page.Fairness:
    """Say how well each set of rules rewards skill, what decides its games, and what it pays for.

    `rules` are presets, files or `Rules` of either game, and a dict gives them names. By default
    the `better` player is `casual(skill=0.8)`, in a `field` of `casual(skill=0.5)`. With a score
    `sheet`, the players are that group's own, and the better one is its best. A sheet given as a
    file is read under the first rules that have bids.
    """
    names, candidates = _read_candidates(rules, more)
    hands = sum(len(each.hand_sizes) * each.players for each in candidates)
    games, seed = whole_number("games", games, 1, MAX_HANDS // hands), seed_or_fresh(seed)
    faults: list[str] = []
    if sheet is None:
        (best,), rivals = read_table([better or BETTER], field or USUAL)
        others = [rivals.seated(each.players) for each in candidates]
        line_ups = [((seated[-1], *seated), (best, *seated)) for seated in others]
        who = f"{best.name} among {rivals.name(max(each.players for each in candidates))}"
        who = "a better club player among ordinary ones" if better is field is None else who
    elif better is field is None:
        if not isinstance(sheet, Sheet):
            sheet = read_sheet(sheet, rules=next((r for r in candidates if r.kind == "ohio"), None))
        faults = list(dict.fromkeys([*sheet.left_out, *sheet.problems]))
        line_ups, who = _group_line_ups(sheet, candidates, seed, threads)
    else:
        raise InputError("A sheet gives all the players, so leave out better and field.")

    tables = [_seat(each, *bots, seed) for each, bots in zip(candidates, line_ups, strict=True)]
    chunks: list[list[_Played]] = []
    workers = fitted(threads, *(each.uneven for each in tables))
    work = partial(_play, tables, max(games // GAMES_A_HABIT_GAME, FEWEST_HABIT_GAMES))
    reached = play_chunks(work, range(games), workers, chunks.append, progress)
    measured = [
        _measure(own, _Played(*map(np.concatenate, zip(*parts, strict=True))))
        for own, parts in zip(tables, zip(*chunks, strict=True), strict=True)
    ]
    table, seats, rounds, habits = (
        pd.concat(parts, keys=names, names=["name"]).reset_index(0).reset_index(drop=True)
        for parts in zip(*measured, strict=True)
    )
    note = f"{played_games(reached, reached < games)} under each set of rules, {who}, seed {seed}"
    styles = dict.fromkeys(c for each in candidates for c in studies_of(game_of(each)).styles)
    return page.Fairness(
        table, seats, rounds, habits, note, seed, reached < games, faults, tuple(styles)
    )


def _read_candidates(
    given: RulesSource | Iterable[RulesSource] | Mapping[str, RulesSource],
    more: tuple[RulesSource, ...],
) -> tuple[list[str], list[GameRules]]:
    if isinstance(given, str | PathLike | GameRules) or not isinstance(given, Iterable):
        given = [given, *more]
    elif more:
        raise InputError("Put all the rules in one list or dict.")
    sources = list(islice(given.values() if isinstance(given, Mapping) else given, MAX_RULES + 1))
    if not 1 <= len(sources) <= MAX_RULES:
        raise InputError(f"fairness takes from 1 to {MAX_RULES} sets of rules.")
    candidates = [game_rules(source, None) for source in sources]
    names = map(str, given) if isinstance(given, Mapping) else rules_titles(candidates)
    return labels_for(list(names)), candidates


Bots = tuple[Bot, ...]


def _group_line_ups(
    group: Sheet, candidates: list[GameRules], seed: int, threads: int | None
) -> tuple[list[tuple[Bots, Bots]], str]:
    """Seat those who played most, with the best of them first, and say who they are."""
    if (seats := max(each.players for each in candidates)) > (people := len(group.players)):
        raise InputError(
            f"The sheet has {people} players, but some rules seat {seats}. Set players={people}."
        )
    bots = dict(zip(group.players, map(renamed, find_bots(group.bots), group.players), strict=True))
    played = group.counts().set_index("player").bids.reindex(group.players)
    tables: dict[int, Bots] = {}
    for rules in candidates:
        if rules.players not in tables:
            regulars = played.nlargest(rules.players).index
            seated = tuple(bots[name] for name in group.players if name in regulars)
            # Other cards pick the best player, or luck in the games measured would flatter them.
            trial = play_all(
                Seating(rules, seated, seed + 1 & MAX_SEED), TRIAL_GAMES, False, threads
            )
            best = int(trial.results["score"].sum(axis=(0, 1)).argmax())
            tables[rules.players] = seated[best:] + seated[:best]
    who = "; ".join(
        f"{best.name} as the better player among {', '.join(bot.name for bot in rest)}"
        for best, *rest in tables.values()
    )
    return [(tables[rules.players],) * 2 for rules in candidates], who


def _seat(rules: GameRules, even: Bots, uneven: Bots, seed: int) -> _Tables:
    usual, habits = Seating(rules, even, seed), studies_of(game_of(rules)).habits(rules, even[0])
    with_habits = {name: replace(usual, bots=(bot, *even[1:])) for name, bot in habits.items()}
    return _Tables(usual, usual if uneven is even else Seating(rules, uneven, seed), with_habits)


def _totals(results: np.ndarray) -> np.ndarray:
    return np.asarray(results["score"].sum(axis=1, dtype=np.int64))


def _play(tables: list[_Tables], habit_games: int, games: range, stop: np.ndarray) -> list[_Played]:
    played, early = [], games[: max(habit_games - games.start, 0)]
    for even, uneven, habits in tables:
        results = even.play(games, stop).results
        totals = _totals(results if uneven is even else uneven.play(games, stop).results)
        wins = np.zeros((len(early), len(habits)))
        for number, seating in enumerate(habits.values() if early or not games else ()):
            wins[:, number] = win_shares(_totals(seating.play(early, stop).results))[:, 0]
        played.append(_Played(results, totals, wins))
    return played


def _measure(tables: _Tables, played: _Played) -> tuple[pd.DataFrame, ...]:
    """Return one row for the rules, and then tables of their seats, rounds and habits."""
    rules, (results, totals, habit_wins) = tables.even.rules, played
    games, rounds, players = results.shape
    wins, sums = win_shares(_totals(results)), round_sums(rules, 0, results["score"])
    starts = results["position"][:, 0]
    by_start = game_mean(np.take_along_axis(wins, starts.argsort(), -1), is_rate=True)
    early_rounds = 3 * rounds // 4
    estimates = {
        page.BETTER.name: game_mean(win_shares(totals)[:, 0], is_rate=True),
        page.TO_SHOW.name: games_to_lead(totals[:, :1] - totals[:, 1:]),
        page.LATE_SWING.name: _late_swing(sums, early_rounds, players),
        **_endings(rules, results["score"].cumsum(axis=1, dtype=np.int64), early_rounds),
        **_pay_by_style(rules, results),
    }
    row = {
        "players": players, "rounds": rounds, "late_rounds": rounds - early_rounds, "n": games,
        "better_player": tables.uneven.bots[0].name, "seat_wins": by_start.value.tolist(),
    }  # fmt: skip
    for name, estimate in estimates.items():
        row |= with_ends(name, Estimate(*map(float, estimate)))
    has_dealer = "dealer" in rules.set_up_options
    seats = {
        "seat": range(1, players + 1),
        "deals_first": has_dealer & (np.arange(players) == rules.dealer_position),
        **with_ends("win_rate", by_start),
    }
    gains = game_mean(habit_wins - wins[: len(habit_wins), :1], span=2)
    habits = {"habit": list(tables.habits), "n": len(habit_wins)} | with_ends(page.GAIN.name, gains)
    return (
        pd.DataFrame([row]),
        pd.DataFrame(seats),
        round_table(rules, sums, players),
        pd.DataFrame(habits),
    )


def _late_swing(sums: np.ndarray, early_rounds: int, players: int) -> Estimate:
    def late_share(sums: np.ndarray) -> np.ndarray:
        return np.asarray(swing_shares(sums)[..., early_rounds:].sum(axis=-1, keepdims=True))

    span = np.nan if early_rounds else 0
    return Estimate(*(np.ravel(end)[0] for end in jackknife(sums, late_share, players, span=span)))


def _endings(rules: GameRules, standings: np.ndarray, early_rounds: int) -> dict[str, Estimate]:
    """Say how often a leader is caught, from totals by game, round and seat."""
    names = page.COMEBACKS.name, page.OVERTURNED.name, page.SETTLED.name
    if not early_rounds:
        return dict.fromkeys(names, Estimate(np.nan, np.nan, np.nan))
    wins = win_shares(standings[:, -1])
    caught = [
        (wins * (win_shares(standings[:, played - 1]) == 0)).sum(axis=-1)
        for played in (early_rounds, standings.shape[1] - 1)
    ]
    second, first = np.sort(standings[:, -2])[:, -2:].T
    last_round = rules.round_alone(standings.shape[1] - 1)
    is_settled = first - second > studies_of(game_of(rules)).greatest_swing(last_round)
    rates = (game_mean(np.asarray(values, float), is_rate=True) for values in (*caught, is_settled))
    return dict(zip(names, rates, strict=True))


def _pay_by_style(rules: GameRules, results: np.ndarray) -> dict[str, Estimate]:
    """Return each style's share of all the points won."""
    won, shares = results["score"].clip(0), {}
    for style, is_of_style in studies_of(game_of(rules)).hands_by_style(rules, results).items():
        sums = np.stack([np.ones(len(won)), (won * is_of_style).sum((1, 2)), won.sum((1, 2))], -1)
        shares[style] = jackknife(sums, lambda sums: sums[..., 1] / sums[..., 2], 1, is_rate=True)
    return shares
