"""What a topic of study is, how its games are played and counted, and the topic of skill."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import ClassVar

import numpy as np
import pandas as pd

from ohio_lab.analysis.duplicate import AT_EACH_TABLE, Entry, Field, played_games
from ohio_lab.analysis.study import Layout, Study, chart_by
from ohio_lab.base.errors import InputError
from ohio_lab.base.files import PathSource
from ohio_lab.bots.bot import Bot, policies_of
from ohio_lab.core.game import CardGame, Part, game_of
from ohio_lab.core.presets import rules_title
from ohio_lab.core.rules import GameRules
from ohio_lab.engine.seating import Chunk, Seating
from ohio_lab.engine.workers import fitted, play_chunks
from ohio_lab.render.result import Column
from ohio_lab.stats.intervals import (
    WHOLE_WIN,
    Statistic,
    block_sums,
    mean_of,
    variance_of,
    win_shares,
)
from ohio_lab.stats.tables import tabulate


@dataclass(frozen=True)
class Setup:
    """What a user has asked a topic to play. The bot sits in seat 0."""

    rules: GameRules
    bot: Bot
    field: Field
    games: int
    seed: int
    threads: int | None
    progress: bool
    partial: bool = False

    def seating(self, bot: Bot | None = None, rules: GameRules | None = None) -> Seating:
        """Seat the bot and the field, or another bot in its place, or under other rules."""
        entry = Entry(rules or self.rules, bot or self.bot, self.field)
        return Seating(entry.rules, entry.line_up, self.seed)

    @property
    def own_seats(self) -> np.ndarray:
        """Whether each seat holds the bot. A study counts only those that do."""
        return np.array([bot == self.bot for bot in self.seating().bots])

    def sums(self, chunk: Chunk, groups: np.ndarray, size: int, *values: np.ndarray) -> np.ndarray:
        """Return `block_sums` over the bot's hands, from arrays by game, round and seat."""
        return block_sums(chunk.first_game, np.where(self.own_seats, groups, -1), size, values)

    def after(self, games: int) -> "Setup":
        """Return the setup as it turned out, once so many games had been played."""
        return replace(self, games=games, partial=games < self.games)

    def tabulate(
        self, keys: pd.DataFrame, sums: np.ndarray, certain: Mapping[str, object] | None = None,
        **statistics: Statistic,
    ) -> pd.DataFrame:  # fmt: skip
        """Return `stats.tables.tabulate` of sums in which a hand is one case of a group at most."""
        hands = len(self.rules.hand_sizes) * int(self.own_seats.sum())
        return tabulate(keys, sums, hands, statistics, certain)

    def study(self, table: pd.DataFrame, layout: Layout, kind: type[Study] = Study) -> Study:
        """Return the answer, with a note of what was played."""
        field = self.field.name(self.rules.players)
        whom = "in every seat" if self.own_seats.all() else f"against {field}"
        sample = f"{rules_title(self.rules)}: {played_games(self.games, self.partial)}"
        note, general = (
            f"{sample}, {self.bot.name} {where}, seed {self.seed}"
            for where in (whom, AT_EACH_TABLE)
        )
        return kind(
            table, note, self.seed, layout, field=field, partial=self.partial, general_note=general
        )

    def expert_weights(self) -> PathSource | None:
        """Return the bot's weights, for a topic that looks inside `expert`."""
        if policies_of(self.bot)[0].origin != "expert":
            raise InputError(f"This study needs expert or a weights file, not {self.bot.name}.")
        weights: PathSource | None = self.bot.parameters["weights"]
        return weights


Count = Callable[..., np.ndarray]  # from a `Setup` and a logged `Chunk` of each seating, to sums


def watch(
    setup: Setup, seatings: Sequence[Seating], counts: Sequence[Count]
) -> tuple[Setup, list[np.ndarray]]:
    """Play the same games at each seating, and add up what each of `counts` makes of them."""
    totals = [np.zeros(()) for _ in counts]

    def work(games: range, stop: np.ndarray) -> list[np.ndarray]:
        chunks = [seating.play(games, stop, logged=True) for seating in seatings]
        return [] if stop[0] else [count(setup, *chunks) for count in counts]

    def keep(sums: list[np.ndarray]) -> None:
        totals[:] = [total + more for total, more in zip(totals, sums, strict=True)]

    threads = fitted(setup.threads, *seatings)
    return setup.after(play_chunks(work, range(setup.games), threads, keep, setup.progress)), totals


@dataclass(frozen=True)
class Topic:
    """A topic that plays its own games. Without a `field`, the bot fills the other seats too."""

    measure: Callable[[Setup], Study]
    games: int
    field: str | None = None
    bot: str = "expert"


@dataclass(frozen=True)
class CountedTopic:
    """A topic that only counts what happens at a table, so that several can share one run."""

    layout: Layout
    count: Count
    tabulate: Callable[[Setup, np.ndarray], pd.DataFrame]
    games: int = 20_000
    field: str | None = None
    bot: str = "expert"
    kind: type[Study] = Study
    complete: Callable[[Setup, Study], Study] = lambda _, study: study  # adds what no table holds

    def finish(self, setup: Setup, sums: np.ndarray) -> Study:
        return self.complete(setup, setup.study(self.tabulate(setup, sums), self.layout, self.kind))

    def measure(self, setup: Setup) -> Study:
        played, (sums,) = watch(setup, [setup.seating()], [self.count])
        return self.finish(played, sums)


class Studies(Part):
    """The studies that a game offers."""

    home = "analysis.studies"

    topics: ClassVar[Mapping[str, Topic | CountedTopic]] = {}  # each `CountedTopic` is shipped
    has_reference_run = False  # whether a whole run is shipped, with its `_reference_tables`
    rates: tuple[Column, ...] = ()  # how a table shows the game's `Results.rates`
    styles: tuple[Column, ...] = ()  # ways of winning points, each as a share of them all

    def skill_variants(self, rules: GameRules) -> dict[str, GameRules]:
        """Return, by label, the rules that the study of skill sets side by side."""
        return {"these rules": rules}

    def hands_by_style(self, rules: GameRules, results: np.ndarray) -> dict[str, np.ndarray]:
        """Mark the hands whose points come from each of `styles`, by the style's name."""
        return {}

    def habits(self, rules: GameRules, bot: Bot) -> dict[str, Bot]:
        """Return the bot with each simple habit that might beat honest play, by its description."""
        return {}

    def greatest_swing(self, round: GameRules) -> int:
        """Return the most that one player can gain on another in a lone round, in hundredths."""
        unit, lowest, highest = round.score_range()
        return unit * (highest - lowest)


def studies_of(game: CardGame) -> Studies:
    return Studies.class_for(game)()


_SYSTEM = Column("scoring", "Scoring")
_WINS = Column("win_rate", "Games won by the better player", ".1%")
_SKILL = Layout(
    "How well the scoring rewards skill",
    (_SYSTEM, _WINS, Column("edge", "Skill over luck", ".2f")),
    _WINS,
    chart_by(_SYSTEM),
    "Skill over luck is the bot's usual lead over the others in a game, divided by how far that "
    "lead swings (its standard deviation).",
)


def _count_margins(setup: Setup, *chunks: Chunk) -> np.ndarray:
    totals = np.stack([chunk.results["score"].sum(axis=1, dtype=np.int64) for chunk in chunks], 1)
    margins = setup.rules.players * totals[..., 0] - totals.sum(axis=-1)
    wins = np.rint(WHOLE_WIN * win_shares(totals)[..., 0])
    variants = np.arange(len(chunks))
    return block_sums(chunks[0].first_game, variants, len(chunks), [margins, margins**2, wins])


def _measure_skill(setup: Setup) -> Study:
    variants = studies_of(game_of(setup.rules)).skill_variants(setup.rules)
    seatings = [setup.seating(rules=rules) for rules in variants.values()]
    played, (sums,) = watch(setup, seatings, [_count_margins])
    statistics = {
        "win_rate": mean_of(3, WHOLE_WIN),
        "edge": lambda sums: mean_of(1)(sums) / np.sqrt(variance_of(sums)),
    }
    table = tabulate(pd.DataFrame({"scoring": list(variants)}), sums, 1, statistics)
    return played.study(table, _SKILL)


SKILL = Topic(_measure_skill, 10_000, field="counter")
