"""How well the bots play: `python benchmarks/strength.py COMMAND`. Every seed is 1."""

import time
from itertools import pairwise

import numpy as np
import pandas as pd
import typer

import ohio_lab as ol
from ohio_lab.ai.naming import find_bot
from ohio_lab.analysis.duplicate import Field
from ohio_lab.analysis.topic import Setup
from ohio_lab.compiler.jit import records
from ohio_lab.engine.seating import SeatedBot
from ohio_lab.engine.workers import play_all
from ohio_lab.games.ohio.play import apply_move
from ohio_lab.games.ohio.rules import PRESETS
from ohio_lab.games.ohio.state import DEAL
from ohio_lab.games.ohio.studies.bids import predicted_chances
from ohio_lab.games.ohio.studies.hands import Hands
from ohio_lab.model.deals import PLACEMENT, deal_round
from ohio_lab.model.rules import rounds_of
from ohio_lab.model.steps import is_over
from ohio_lab.stats.display import with_interval
from ohio_lab.stats.intervals import sample_mean

SEED = 1
LADDER = ("random", "novice", "counter", "expert")

app = typer.Typer(add_completion=False)


@app.command()
def ladder(rules: str = "ohio", games: int = 10_000) -> None:
    """Each bot against itself, and in place of the one before it."""
    for bot in LADDER if rules == "ohio" else ():
        print(ol.sweep("rules", [rules], bot=bot, games=games, seed=SEED), end="\n\n")
    for weak, strong in pairwise(LADDER):
        print(ol.compare(strong, weak, field=weak, rules=rules, games=games, seed=SEED), end="\n\n")


@app.command()
def presets(games: int = 500) -> None:
    """expert less counter, among counters, under each preset and number of players."""
    for name in PRESETS:
        for players in range(3, 8):
            rules = ol.rules(name, players=players)
            gap = ol.compare(
                "expert", "counter", field="counter", rules=rules, games=games, seed=SEED
            )
            print(f"{name}, {players} players: {with_interval(gap.difference, *gap.ci, '+.1f')}")


@app.command()
def master(rules: str = "ohio", games: int = 100) -> None:
    """master less expert, among experts."""
    print(ol.compare("master", "expert", rules=rules, games=games, seed=SEED))


@app.command()
def thinking(deals: int = 20) -> None:
    """The seconds that master takes over a move, with the largest hands."""
    seated_bot, rounds, played = SeatedBot(find_bot("master")), rounds_of(ol.rules()), records(DEAL)
    for index in (11, 12):
        seconds = []
        for deal in range(deals + 1):
            deal_round(rounds[index:], played, SEED + deal, np.zeros(0, PLACEMENT))
            seconds.append([])
            while not is_over(played[0].table):
                start = time.perf_counter()
                move, _ = seated_bot.move(rounds[index : index + 1], played)
                seconds[-1].append(time.perf_counter() - start)
                apply_move(rounds[index], played[0], move)
        timed = np.array(seconds[1:])  # the first deal compiles
        mean = with_interval(*sample_mean(timed.mean(axis=1)), ".3f")
        print(
            f"{rounds[index].cards} cards: mean {mean} s, slowest of {timed.size} {timed.max():.3f}"
        )


@app.command()
def calibration(games: int = 20_000) -> None:
    """expert's bids in ten equal groups by predicted chance: points by which reality differs."""
    expert = find_bot("expert")
    setup = Setup(ol.rules(), expert, Field((expert,)), games, SEED, None, True)
    chunk = play_all(setup.seating(), games, logged=True)
    chances, made = predicted_chances(setup, chunk).ravel(), Hands(setup, chunk).made.ravel()
    bids = pd.DataFrame({"chance": chances, "off": made - chances})
    bids["block"] = np.arange(len(bids)) * 100 // len(bids)
    for _, decile in bids.groupby(pd.qcut(bids.chance, 10), observed=True):
        off = sample_mean(100 * decile.groupby("block").off.mean().to_numpy())
        print(f"predicted {decile.chance.mean():.1%}: {with_interval(*off, '+.2f')}")


@app.command()
def duplicate(games: int = 2_000, repeats: int = 8) -> None:
    """How many times as many deals an interval needs on independent cards as on duplicate ones."""
    for first, second in (
        ("expert", "counter"),
        ("counter(optimism=0.2)", "counter"),
        ("expert(shade=-1)", "expert"),
    ):
        savings = []
        for seed in range(SEED, SEED + repeats):
            paired = ol.compare(first, second, field="counter", games=games, seed=seed)
            # As many deals again: a duplicate game is played once in each of four seats.
            alone = [
                ol.simulate("ohio", [bot, *["counter"] * 3], games=4 * games, seed=seed + 1000 * n)
                for n, bot in enumerate((first, second), 1)
            ]
            seats = [run.scoreboard().iloc[0] for run in alone]
            independent = sum((seat.score_high - seat.score_low) ** 2 for seat in seats)
            savings.append(independent / (paired.ci[1] - paired.ci[0]) ** 2)
        print(f"{first} and {second}: {with_interval(*sample_mean(np.array(savings)))} times")


if __name__ == "__main__":
    app()
