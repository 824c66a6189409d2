"""What a topic of study is, and how its games are played and counted."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from ohio_lab.ai.bots import Bot, policies_of
from ohio_lab.analysis.study import Layout, Study
from ohio_lab.base.errors import InputError
from ohio_lab.base.progress import progress_bar
from ohio_lab.engine.seating import Chunk, Seating
from ohio_lab.engine.workers import fitted, in_chunks
from ohio_lab.games.ohio.rules import Rules
from ohio_lab.model.rules import rounds_of
from ohio_lab.stats.display import counted


@dataclass(frozen=True)
class Setup:
    rules: Any  # Ohio's, except for a topic that says otherwise
    bot: Bot
    field: Bot
    games: int
    seed: int
    threads: int | None
    progress: bool

    def seating(self, bot: Bot | None = None, rules: Any = None) -> Seating:
        """Seat the bot first, and the field in the other seats."""
        bots = (bot or self.bot, *[self.field] * (self.rules.players - 1))
        return Seating(rules or self.rules, bots, self.seed)

    def note(self, unit: str = "game") -> str:
        bots = "in every seat" if self.bot == self.field else f"against {self.field.name}"
        played = counted(self.games, unit)
        return f"{self.rules.name}: {played}, {self.bot.name} {bots}, seed {self.seed}"

    def expert_weights(self) -> Any:
        """Return the bot's weights, for a topic that looks inside `expert`."""
        if policies_of(self.bot)[0].origin != "expert":
            raise InputError(f"This study needs expert or a weights file, not {self.bot.name}.")
        return self.bot.parameters["weights"]


Count = Callable[..., np.ndarray]  # from a `Setup` and a logged `Chunk` of each seating, to sums


@dataclass(frozen=True)
class Topic:
    layout: Layout
    games: int  # unless the user says
    measure: Callable[[Setup], Study]
    field: str | None = None  # if another bot may fill the other seats: which, or "" for the same
    has_peskac: bool = False


def watch(setup: Setup, seatings: Sequence[Seating], counts: Sequence[Count]) -> list[np.ndarray]:
    """Play the same games at each seating, and add up what each of `counts` makes of them."""

    def work(games: range, stop: np.ndarray) -> tuple[int, list[np.ndarray]]:
        chunks = [seating.play(games, stop, logged=True) for seating in seatings]
        return len(games), [] if stop[0] else [count(setup, *chunks) for count in counts]

    totals: list[Any] = [0] * len(counts)
    done, threads = 0, fitted(setup.threads, *seatings)
    with (
        in_chunks(work, range(setup.games), threads) as outcomes,
        progress_bar(setup.games, "games", setup.progress) as report,
    ):
        for games, sums in outcomes:
            totals = [total + more for total, more in zip(totals, sums, strict=True)]
            report(done := done + games)
    return totals


@dataclass(frozen=True)
class SelfPlay:
    """Measures a topic by watching one bot play itself. Several of these can share one run."""

    layout: Layout
    count: Count
    tabulate: Callable[[Rules, np.ndarray], pd.DataFrame]

    def finish(self, setup: Setup, sums: np.ndarray) -> Study:
        return Study(self.tabulate(setup.rules, sums), setup.note(), setup.seed, self.layout)

    def __call__(self, setup: Setup) -> Study:
        return self.finish(setup, *watch(setup, [setup.seating()], [self.count]))

    def topic(self, games: int = 20_000) -> Topic:
        return Topic(self.layout, games, self)


class Hands:
    """A logged chunk as arrays by game, round and position."""

    def __init__(self, rules: Rules, chunk: Chunk) -> None:
        table, players = chunk.logs["table"], rules.players
        self.cards = np.array(rules.hand_sizes)[:, None]
        self.held = chunk.logs["dealt"][..., :players]
        self.trumps = table["trumps"][..., None]
        self.bids, self.tricks = table["bids"][..., :players], table["tricks"][..., :players]
        rounds = np.arange(len(self.cards))[:, None]
        self.scores = rounds_of(rules)["points"][rounds, self.bids, self.tricks]
        self.made = self.bids == self.tricks
