"""What a run is asked to do, and how far it has got."""

import hashlib
from dataclasses import dataclass, field
from importlib.metadata import version
from typing import Any

from ohio_lab.ai.bots import Bot, compiled_policies, origin_of
from ohio_lab.engine.seating import Seating
from ohio_lab.model.game import game_of
from ohio_lab.model.rules import GameRules


@dataclass(frozen=True)
class BotNote:
    """What is remembered of a bot. The digest covers its parameters and weights."""

    name: str
    origin: str
    digest: str


@dataclass(frozen=True)
class Plan:
    rules: GameRules
    bots: tuple[BotNote, ...]
    seed: int
    games: int
    rows: bool
    record: str | None
    version: str = field(default_factory=lambda: version("ohio-lab"))

    @property
    def names(self) -> list[str]:
        return [bot.name for bot in self.bots]


@dataclass
class Outcome:
    """The tallies of the first `games` games, and how much of them has been written out."""

    tallies: Any
    games: int = 0
    seconds: float = 0.0
    parts: int = 0
    record_bytes: int = 0


def _note(bot: Bot, rules: GameRules) -> BotNote:
    machines = compiled_policies(bot, game_of(rules))
    settings = b"".join(policy.identity for policy in machines)
    return BotNote(bot.name, origin_of(bot), hashlib.sha256(settings).hexdigest()[:16])


def plan_for(seating: Seating, games: int, rows: bool, record: str | None) -> Plan:
    notes = tuple(_note(bot, seating.rules) for bot in seating.bots)
    return Plan(seating.rules, notes, seating.seed, games, rows, record)
