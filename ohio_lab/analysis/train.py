"""A training run: its checkpoints, its learning curve and the bot that comes of it."""

from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from ohio_lab.analysis.duplicate import Entry, Field, measure_columns, play_duplicate
from ohio_lab.base.errors import MAX_SEED, InputError, seed_or_fresh, whole_number
from ohio_lab.base.files import PathSource, user_path, write_file, writing
from ohio_lab.base.progress import progress_bar
from ohio_lab.base.text import choose
from ohio_lab.bots.bot import Bot
from ohio_lab.bots.naming import BotSource, find_bot
from ohio_lab.bots.training.gradients import fresh_weights
from ohio_lab.bots.training.learner import DEALS_A_STEP, learn
from ohio_lab.bots.training.part import trainer_of
from ohio_lab.bots.weights import Weights, load_weights, save_weights
from ohio_lab.core import presets
from ohio_lab.core.game import CardGame, game_of
from ohio_lab.core.rules import GameRules
from ohio_lab.engine.interrupts import stop_with_result
from ohio_lab.engine.workers import checked_threads
from ohio_lab.render.chart import Chart, Lines
from ohio_lab.render.result import MADE, POINTS, WINS, Column, Result, table_of
from ohio_lab.render.showing import Charted, as_csv
from ohio_lab.stats.intervals import FEWEST_GAMES

STEPS, MAX_STEPS = 1_000, 10_000_000
CHECKPOINTS = 10
TEST_DEALS, TEST_DEALS_A_STEP = 16_000, 50  # a short run gets a short test
DEALS = Column("deals", "Deals learned from")


@dataclass(frozen=True, repr=False, eq=False)
class Training(Charted):
    """`weights` is the trained file, and `curve` the test results at each checkpoint."""

    weights: Path
    seed: int
    curve: pd.DataFrame
    partial: bool = False  # if it was interrupted, and `weights` are the last checkpoint's

    @property
    def bot(self) -> Bot:
        """`expert` with the trained weights."""
        return find_bot(self.weights)

    @property
    def _note(self) -> str:
        return f"Against {self.curve.field[0]}, on the same {self.curve.n[0]:,} games."

    def _frame(self) -> pd.DataFrame:
        return self.curve

    def _chart(self) -> Chart:
        return Lines("Learning curve", self.curve, DEALS, POINTS, note=self._note)

    def _result(self) -> Result:
        return Result(
            f"{'Partly trained' if self.partial else 'Trained'} {self.weights}, seed {self.seed}",
            "Name that file wherever a bot is wanted.",
            table=table_of(self.curve, (DEALS, POINTS, WINS, MADE)),
            notes=[self._note],
        )


def _starting_weights(start: PathSource, seed: int, game: CardGame) -> tuple[Weights, bool]:
    """Return the networks to begin from, and whether they are untrained."""
    is_file = Path(start).suffix
    if not is_file and choose("start", start, ("expert", "nothing")) == "nothing":
        return fresh_weights(seed, game), True
    return load_weights(user_path(start) if is_file else None, game), False


def _test(
    path: Path, field: Bot, rules: GameRules, games: int, seed: int, threads: int
) -> dict[str, object]:
    # Another seed, since the test must not be on deals that were learned from.
    entries = [Entry(rules, find_bot(path), Field((field,)))]
    played = play_duplicate(entries, range(games), MAX_SEED - seed, threads, False)
    columns = measure_columns(played, entries)
    return {name: values[0] for name, values in columns.items()} | {"field": field.name}


def train(
    out: PathSource,
    *,
    rules: presets.RulesSource | None = None,
    start: PathSource = "expert",
    field: BotSource | None = None,
    steps: int = STEPS,
    seed: int | None = None,
    threads: int | None = None,
    progress: bool = True,
) -> Training:
    """Train `expert`'s networks by playing, about 1,300 deals a step, into the new folder `out`.

    `start` is `"expert"`, `"nothing"` or a weights file. Without `rules`, it learns a mix of all
    Ohio's house rules. Its rivals are a mixed population, or only the bot `field`. A seed gives
    the same weights for any `threads`.
    """
    steps, seed = whole_number("steps", steps, 1, MAX_STEPS), seed_or_fresh(seed)
    threads, house_rules = checked_threads(threads), presets.rules(rules or "ohio")
    game, rival = game_of(house_rules), None if field is None else find_bot(field)
    weights, is_fresh = _starting_weights(start, seed, game)
    folder = user_path(out)
    with writing(folder):
        if folder.is_dir() and any(folder.iterdir()):
            raise InputError(f"{folder} is not empty. Choose a new folder.")
        (folder / "checkpoints").mkdir(parents=True)

    games = max(
        min(TEST_DEALS, TEST_DEALS_A_STEP * steps) // len(house_rules.hand_sizes), FEWEST_GAMES
    )
    curve: list[dict[str, object]] = []

    def checkpoint(step: int) -> None:
        path = folder / "checkpoints" / f"step-{step:08}.npz"
        with writing(folder):
            save_weights(weights, path)
            save_weights(weights, folder / "weights.npz")
            tested = _test(path, rival or find_bot("counter"), house_rules, games, seed, threads)
            curve.append({"step": step, "deals": step * DEALS_A_STEP} | tested)
            write_file(folder / "curve.csv", as_csv(pd.DataFrame(curve)))

    checkpoint(0)
    curriculum = trainer_of(game).curriculum(house_rules if rules else None, seed)
    try:
        with progress_bar(steps, "steps", progress) as report:
            for step in learn(game, weights, curriculum, rival, steps, seed, threads, is_fresh):
                if step * CHECKPOINTS % steps < CHECKPOINTS:
                    checkpoint(step)
                report(step)
    except KeyboardInterrupt:
        if not stop_with_result():
            raise
    training = Training(
        folder / "weights.npz", seed, pd.DataFrame(curve), curve[-1]["step"] != steps
    )
    training.save(folder / "curve.png")
    return training
