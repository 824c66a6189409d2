"""How like people `casual` plays, and how well it is fitted: `python benchmarks/people.py COMMAND`.

Seeds start at 1. Times are CPU seconds.
"""

import time
from itertools import pairwise

import numpy as np
import pandas as pd
import typer

import ohio_lab as ol
from ohio_lab.bots.naming import find_bot
from ohio_lab.core.rules import GameRules
from ohio_lab.engine.seating import Seating
from ohio_lab.render.result import with_interval
from ohio_lab.stats.intervals import sample_mean

SEED = 1
# A real group that played these rules made 68% of its bids, and half of its bids were nil.
SEVEN = ol.rules("oh-hell", name="seven", players=7, max_cards=7, scoring="romanian")
EXPERT = "expert(goal=points)"  # which is casual without its errors
SKILLS = (0, 0.25, 0.5, 0.75, 1)

app = typer.Typer(add_completion=False)


def played(rules: GameRules, bot: str, games: int) -> np.ndarray:
    seating = Seating(rules, (find_bot(bot),) * rules.players, SEED)
    return seating.play(range(games), np.zeros(1, np.int64)).results


def mean(values: np.ndarray, style: str = ".1%") -> str:
    """Write a mean and its interval, from values whose first axis is of independent trials."""
    return with_interval(*sample_mean(np.reshape(values, (len(values), -1)).mean(axis=1)), style)


@app.command()
def likeness(games: int = 2_000) -> None:
    """The bids of a table of one bot, under the real group's rules and under Ohio's."""
    leaning = [f"casual(optimism={optimism})" for optimism in (-1, 1)]
    for rules in (SEVEN, ol.rules()):
        for bot in ("casual", "casual(skill=0)", *leaning, "counter", EXPERT):
            results = played(rules, bot, games)
            bids, tricks = results["bid"], results["tricks"]
            print(
                f"{rules.name}, {bot}: made {mean(bids == tricks)}, nil {mean(bids == 0)}, "
                f"bid less tricks {mean(bids - tricks, '+.2f')}"
            )


@app.command()
def errors(games: int = 500) -> None:
    """How far a first bid is from expert's with the same hand, and what the cards cost."""
    for rules in (SEVEN, ol.rules()):
        best = played(rules, EXPERT, games)
        for bot in ("casual", "casual(skill=0)"):
            gaps = abs(played(rules, bot, games)["bid"] - best["bid"])
            gaps = gaps[best["position"] == 0].reshape(games, -1)
            shares = (mean(np.minimum(gaps, 3) == gap) for gap in range(4))
            print(f"{rules.name}, {bot}: off by 0, 1, 2 and more: {', '.join(shares)}")
    for rules in map(ol.rules, ("ohio", "minuses", "sevens")):
        for bot in ("casual", "casual(skill=0)", "random"):
            player = ol.bot(bid=EXPERT, play=bot)
            gap = ol.compare(player, EXPERT, field=EXPERT, rules=rules, games=games, seed=SEED)
            points = with_interval(gap.difference, *gap.ci, "+.2f")
            print(f"{rules.name}, the cards of {bot} in place of expert's: {points} points")


@app.command()
def strength(games: int = 1_000) -> None:
    """The points that each step in skill gains, among default casuals."""
    for rules in ("ohio", "minuses", "sevens"):
        for weak, strong in pairwise(SKILLS):
            pair = (f"casual(skill={skill})" for skill in (strong, weak))
            gap = ol.compare(*pair, field="casual", rules=rules, games=games, seed=SEED)
            print(f"{rules}, {weak} to {strong}: {with_interval(gap.difference, *gap.ci, '+.2f')}")


@app.command()
def speed(games: int = 1_000, repeats: int = 5) -> None:
    """casual's time as a multiple of expert's."""

    def seconds(rules: GameRules, bot: str) -> float:
        played(rules, bot, 1)
        start = time.process_time()
        played(rules, bot, games)
        return time.process_time() - start

    for rules in map(ol.rules, ("ohio", "peskac")):
        ratios = [seconds(rules, "casual") / seconds(rules, "expert") for _ in range(repeats)]
        print(f"{rules.name}: {mean(np.array(ratios), '.2f')}")


@app.command()
def recovery(tables: int = 10, games: int = 30) -> None:
    """Fit the sheets of tables of known casuals, and compare the fitted tables with them."""
    for rules in (ol.rules(), SEVEN):
        gaps, settings, seconds = [], [], []
        for seed in range(SEED, SEED + tables):
            true = np.random.default_rng(seed).uniform((0, -1), (1, 1), (rules.players, 2))
            bots = [f"casual(skill={skill}, optimism={optimism})" for skill, optimism in true]
            rows = ol.simulate(rules, bots, games=games, seed=seed).rows()
            start = time.process_time()
            fitted = ol.sheet(rows.assign(player=rows.seat), rules=rules).bots
            seconds.append(time.process_time() - start)
            found = pd.DataFrame([ol.bot(bot).parameters for bot in fitted]).to_numpy()
            settings.append(abs(found - true))
            runs = (ol.simulate(rules, table, games=1_000, seed=0) for table in (fitted, bots))
            gaps.append(100 * abs(np.subtract(*(run.bid_success("seat").rate for run in runs))))
        skill, optimism = np.moveaxis(settings, -1, 0)
        print(
            f"{rules.name}: a seat's made rate is off by {mean(np.array(gaps), '.1f')} points, "
            f"and by over 5 in {np.greater(gaps, 5).sum()} of {np.size(gaps)} seats "
            f"(at most {np.max(gaps):.1f}); skill by {mean(skill, '.2f')}, "
            f"optimism by {mean(optimism, '.2f')}; {mean(np.array(seconds), '.1f')} s"
        )


if __name__ == "__main__":
    app()
