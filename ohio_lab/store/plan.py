"""What a run is asked to do, and how far it has got."""

import hashlib
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

from ohio_lab import __version__
from ohio_lab.bots.bot import Bot, compiled_policies, origin_of
from ohio_lab.core.game import game_of
from ohio_lab.core.rules import GameRules

RUN_FORMAT = 2
PLAN, TALLIES, REPORT, DEALS, CHARTS = "run.json", "tallies.npz", "report.html", "deals", "charts"


@dataclass(frozen=True)
class BotNote:
    """What a run remembers of a bot. The digest covers parameters, weights and a user's code."""

    name: str
    origin: str
    digest: str


@dataclass(frozen=True)
class Plan:
    """A run's settings, which decide every game that it plays."""

    rules: GameRules
    bots: tuple[BotNote, ...]
    seed: int
    games: int
    rows: bool
    record: str | None
    version: str = field(default_factory=lambda: __version__)
    format: int = RUN_FORMAT

    @property
    def names(self) -> list[str]:
        return [bot.name for bot in self.bots]


class RowsFile(NamedTuple):
    """The row count and CRC-32 of one Parquet file of a run's rows."""

    rows: int
    checksum: int


@dataclass
class Outcome:
    """The tallies of a run's first `games` games, and what has been written of their deals."""

    tallies: Any
    games: int = 0
    seconds: float = 0.0
    parts: list[RowsFile | None] = field(default_factory=list)  # format 1 has None for each
    record_bytes: int = 0
    record_checksum: int | None = 0  # format 1 has None


def has_run(folder: Path) -> bool:
    return (folder / PLAN).exists()


def part_path(folder: Path, number: int) -> Path:
    return folder / DEALS / f"part-{number:08}.parquet"


def note_of(bot: Bot, rules: GameRules) -> BotNote:
    identity = b"".join(policy.identity for policy in compiled_policies(bot, game_of(rules)))
    return BotNote(bot.name, origin_of(bot), hashlib.sha256(identity).hexdigest()[:16])
