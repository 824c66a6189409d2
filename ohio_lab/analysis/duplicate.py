"""Duplicate play: a bot takes each seat of the same deals in turn, against a field of another."""

from collections.abc import Sequence
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from ohio_lab.ai.bots import Bot
from ohio_lab.base.errors import InputError, whole_number
from ohio_lab.base.progress import progress_bar
from ohio_lab.engine.seating import Seating
from ohio_lab.engine.tallies import POINTS
from ohio_lab.engine.workers import Gpu, Workers, fitted, in_chunks, on_gpu
from ohio_lab.model.match import POINT
from ohio_lab.model.rules import GameRules
from ohio_lab.stats.intervals import mean_interval, rate_interval, with_ends

GAMES, MAX_GAMES = 2_000, 1_000_000
MAX_MEASURED = 10_000_000  # games times entries, since each is kept

# What is measured of each game, as the mean over the seats taken. The last two need bids.
MEASURES = ("mean_score", "win_rate", "exact_rate", "nil_rate")
SCORE = MEASURES.index("mean_score")


class Entry(NamedTuple):
    rules: GameRules
    bot: Bot
    field: Bot
    own_luck: bool = False  # whether the bot's random draws differ from those of other entries


def checked_duplicate_games(games: object) -> int:
    return whole_number("games", games, 1, MAX_GAMES)


def _seatings(entry: Entry, seed: int) -> list[Seating]:
    players = entry.rules.players
    if entry.bot == entry.field and not entry.own_luck:
        return [Seating(entry.rules, (entry.bot,) * players, seed)]  # one table has all its seats
    return [
        Seating(
            entry.rules,
            tuple(entry.bot if other == seat else entry.field for other in range(players)),
            seed,
            seat if entry.own_luck else None,
        )
        for seat in range(players)
    ]


def win_shares(totals: np.ndarray) -> np.ndarray:
    """Return each seat's share of the win, from totals whose last axis is the seat."""
    is_top = totals == totals.max(axis=-1, keepdims=True)
    return np.asarray(is_top / is_top.sum(axis=-1, keepdims=True))


def _measure(seating: Seating, games: range, stop: np.ndarray) -> np.ndarray:
    """Return `MEASURES` by game and seat."""
    sums = seating.game_sums(games, stop)
    totals, counts = sums[..., POINTS], sums[..., POINTS + 1 :]
    return np.dstack([totals / POINT, win_shares(totals), counts / len(seating.rules.hand_sizes)])


def _play(tables: list[list[Seating]], games: range, stop: np.ndarray) -> np.ndarray:
    entries: list[Any] = []
    for seatings in tables:
        measured = [_measure(seating, games, stop) for seating in seatings]
        seats = range(seatings[0].rules.players)
        entries.append(sum(measured[seat % len(measured)][:, seat] for seat in seats) / len(seats))
    shared = min(entry.shape[-1] for entry in entries)
    return np.stack([entry[:, :shared] for entry in entries], axis=1)


def play_duplicate(
    entries: Sequence[Entry], games: range, seed: int, workers: Workers | None, progress: bool
) -> np.ndarray:
    """Return `MEASURES` by game and entry."""
    if len(games) * len(entries) > MAX_MEASURED:
        most = MAX_MEASURED // len(entries)
        raise InputError(f"With {len(entries)} line-ups to play, games must be {most:,} at most.")
    tables = [_seatings(entry, seed) for entry in entries]
    workers = fitted(workers, *(seatings[0] for seatings in tables))
    if isinstance(workers, Gpu):
        tables = [list(map(on_gpu, seatings)) for seatings in tables]
    played, done = [], games.start
    with (
        in_chunks(partial(_play, tables), games, workers) as chunks,
        progress_bar(games.stop, "games", progress) as report,
    ):
        for chunk in chunks:
            played.append(chunk)
            report(done := done + len(chunk))
    return np.concatenate(played)


def measure_columns(measured: np.ndarray) -> dict[str, np.ndarray]:
    """Return `n`, and each of `MEASURES` with its interval, by entry."""
    games = len(measured)
    columns = {"n": np.full(measured.shape[1], games)}
    for name, values in zip(MEASURES, np.moveaxis(measured, -1, 0), strict=False):
        interval = rate_interval if name.endswith("_rate") else mean_interval
        mean = values.mean(axis=0)
        columns |= with_ends(name, mean, *interval(mean, values.var(axis=0) / games, games))
    return columns
