"""The field in the other seats, and duplicate play: a bot takes each seat of the same deals."""

from collections.abc import Iterable, Sequence
from functools import partial
from itertools import cycle, islice
from typing import NamedTuple

import numpy as np

from ohio_lab.base.errors import InputError, whole_number
from ohio_lab.base.text import plain
from ohio_lab.bots.bot import Bot
from ohio_lab.bots.naming import BotSource, find_bots, listed_bots
from ohio_lab.core.game import game_of
from ohio_lab.core.match import POINT
from ohio_lab.core.rules import GameRules
from ohio_lab.engine.seating import Seating
from ohio_lab.engine.tallies import POINTS
from ohio_lab.engine.workers import Gpu, Workers, fitted, on_gpu, play_chunks
from ohio_lab.render.result import counted
from ohio_lab.stats.intervals import FEWEST_GAMES, Estimate, game_mean, win_shares, with_ends

GAMES, MAX_GAMES = 2_000, 1_000_000
MAX_MEASURED = 10_000_000  # games times entries, since each is kept

MIXED = ("expert", "counter", "novice")
TABLES = ("expert", "counter", "mixed")  # the fields at which a finding is checked

AT_EACH_TABLE = "at each table"

# What is measured of each game, as the mean over the seats taken. Its game's `rates` follow.
MEASURES = ("mean_score", "win_rate")
SCORE, WIN = 0, 1

FieldSource = BotSource | Iterable[BotSource]


class Field(NamedTuple):
    """The bots in the other seats, clockwise from the left of the bot that is measured."""

    bots: tuple[Bot, ...]
    repeats: bool = True  # whether they take turns to fill any number of seats

    def seated(self, players: int) -> tuple[Bot, ...]:
        """Return a bot for each of the other seats."""
        if not self.repeats and len(self.bots) != players - 1:
            raise InputError(
                f"These rules seat {players} players, but the field has {len(self.bots)} bots. "
                f"Name {players - 1}, or one to fill every other seat."
            )
        return tuple(islice(cycle(self.bots), players - 1))

    def name(self, players: int) -> str:
        """Name the field as it could be typed."""
        names = [bot.name for bot in self.seated(players)]
        return names[0] if len(set(names)) == 1 else ", ".join(names)


def read_table(bots: Sequence[BotSource], field: FieldSource | None) -> tuple[list[Bot], Field]:
    """Read the bots to measure and their field together, so that different ones' names differ.

    A field is one bot, one for each other seat, or `"mixed"`. By default it is the first of `bots`.
    """
    is_mixed = isinstance(field, str) and plain(field) == "mixed"
    others = [] if field is None else listed_bots(MIXED if is_mixed else field)
    found = find_bots([*bots, *others])
    rivals = found[:1] if field is None else found[len(bots) :]
    return found[: len(bots)], Field(tuple(rivals), is_mixed or len(rivals) == 1)


def played_games(games: int, is_partial: bool, unit: str = "game") -> str:
    """Write `2,000 games`, and say if more were planned."""
    return counted(games, unit) + (" (partial)" if is_partial else "")


class Entry(NamedTuple):
    """A bot that is to take each seat in turn."""

    rules: GameRules
    bot: Bot
    field: Field
    own_luck: bool = False  # whether the bot's random draws differ from those of other entries

    @property
    def line_up(self) -> tuple[Bot, ...]:
        return (self.bot, *self.field.seated(self.rules.players))

    @property
    def is_self_play(self) -> bool:
        return all(bot == self.bot for bot in self.line_up)


def checked_duplicate_games(games: object) -> int:
    return whole_number("games", games, 1, MAX_GAMES)


def _seatings(entry: Entry, seed: int) -> list[Seating]:
    """Return the table with the bot in each seat. In self-play one table holds them all."""
    bots = entry.line_up
    seats = range(1 if entry.is_self_play and not entry.own_luck else len(bots))
    return [
        Seating(entry.rules, bots[-seat:] + bots[:-seat], seed, seat if entry.own_luck else None)
        for seat in seats
    ]


def _measure(seating: Seating, games: range, stop: np.ndarray) -> np.ndarray:
    """Return `MEASURES` by game and seat."""
    sums = seating.game_sums(games, stop)
    totals, counts = sums[..., POINTS], sums[..., POINTS + 1 :]
    return np.dstack([totals / POINT, win_shares(totals), counts / len(seating.rules.hand_sizes)])


def _play(tables: list[list[Seating]], games: range, stop: np.ndarray) -> np.ndarray:
    entries = []
    for seatings in tables:
        measured = [_measure(seating, games, stop) for seating in seatings]
        seats = range(seatings[0].rules.players)
        entries.append(np.mean([measured[seat % len(measured)][:, seat] for seat in seats], axis=0))
    shared = min(entry.shape[-1] for entry in entries)
    return np.stack([entry[:, :shared] for entry in entries], axis=1)


def play_duplicate(
    entries: Sequence[Entry], games: range, seed: int, workers: Workers | None, progress: bool
) -> np.ndarray:
    """Return `MEASURES` by game and entry. If play is cut short, there are fewer games."""
    if len(games) * len(entries) > MAX_MEASURED:
        most = MAX_MEASURED // len(entries)
        raise InputError(f"With {len(entries)} line-ups to play, games must be {most:,} at most.")
    tables = [_seatings(entry, seed) for entry in entries]
    workers = fitted(workers, *(seatings[0] for seatings in tables))
    if isinstance(workers, Gpu):
        tables = [list(map(on_gpu, seatings)) for seatings in tables]
    played: list[np.ndarray] = []
    play_chunks(partial(_play, tables), games, workers, played.append, progress)
    return np.concatenate(played) if played else np.empty((0, len(entries), 0))


def _is_settled(entry: Entry, games: int) -> bool:
    """Say whether copies of one bot share out a fixed total, if their games all agree."""
    is_one_table = not entry.own_luck or games >= FEWEST_GAMES  # or luck would have shown
    return entry.is_self_play and entry.rules.has_fixed_total and is_one_table


def measure_columns(measured: np.ndarray, entries: Sequence[Entry]) -> dict[str, np.ndarray]:
    """Return `n`, and each of `MEASURES` with its interval, by entry."""
    # Copies of one bot share the wins evenly, whatever the cards.
    even = [1 / entry.rules.players if entry.is_self_play else np.nan for entry in entries]
    spans = {"win_rate": np.where(np.isclose(measured[..., WIN].mean(axis=0), even), 0, 1)}
    spans["mean_score"] = np.where([_is_settled(e, len(measured)) for e in entries], 0, np.nan)
    names = (*MEASURES, *game_of(entries[0].rules).results.rates)
    columns = {"n": np.full(measured.shape[1], len(measured))}
    for name, values in zip(names, np.moveaxis(measured, -1, 0), strict=False):
        estimate = game_mean(values, is_rate=name.endswith("_rate"), span=spans.get(name))
        columns |= with_ends(name, estimate)
    return columns


def paired(
    ones: np.ndarray, others: np.ndarray, is_same: np.ndarray | bool, measure: int = SCORE
) -> Estimate:
    """Estimate one measure's difference, game by game. `is_same` marks a bot paired with itself."""
    differences = ones[..., measure] - others[..., measure]
    is_certain = is_same & ~differences.any(axis=0)
    return game_mean(differences, span=np.where(is_certain, 0, 2 if measure == WIN else np.nan))
