"""How well the bots play: `python benchmarks/strength.py COMMAND`. Every seed is 1."""

import tempfile
import time
from itertools import pairwise, product
from pathlib import Path

import numpy as np
import typer

import ohio_lab as ol
from ohio_lab.bots.bot import Bot, policies_of
from ohio_lab.bots.naming import find_bot
from ohio_lab.compiler.jit import records
from ohio_lab.core.deals import PLACEMENT, deal_round
from ohio_lab.core.rules import rounds_of
from ohio_lab.core.steps import is_over
from ohio_lab.engine.seating import SeatedBot, Seating, line_up
from ohio_lab.engine.workers import play_all
from ohio_lab.games.ohio.bots.training import every_preset
from ohio_lab.games.ohio.rules.dtypes import DEAL
from ohio_lab.games.ohio.rules.play import apply_move
from ohio_lab.render.result import with_interval
from ohio_lab.stats.intervals import game_mean, sample_mean
from peer import copy_of

SEED = 1
LADDER = ("random", "novice", "counter", "expert")

FIELDS = ("expert", "counter", "novice", "mixed")
MIXES = [*(("expert", bot) for bot in LADDER[1:3]), *((bot, "expert") for bot in LADDER[1:3])]
EARLIER = Path(__file__).parents[1] / "tests" / "samples" / "weights-ohio-format-1.npz"

app = typer.Typer(add_completion=False)


def gains(gap: ol.Comparison) -> str:
    points = with_interval(gap.difference, *gap.ci, "+.1f")
    return f"{with_interval(gap.win_difference, *gap.win_ci, '+.1%')} of games, {points} points"


@app.command()
def ladder(rules: str = "ohio", games: int = 10_000) -> None:
    """Each bot against itself, and in place of the one before it."""
    for bot in LADDER if rules == "ohio" else ():
        print(ol.sweep("rules", [rules], bot=bot, games=games, seed=SEED), end="\n\n")
    for weak, strong in pairwise(LADDER):
        print(ol.compare(strong, weak, field=weak, rules=rules, games=games, seed=SEED), end="\n\n")


@app.command()
def wins(games: int = 5_000, bot: str = "expert") -> None:
    """A bot's share of default games from one seat, against three of each field."""
    fields = {"format 1 expert": ol.bot("expert")(weights=EARLIER, goal="points")}
    for name, field in (fields | {name: name for name in FIELDS}).items():
        table = ol.sweep("rules", ["ohio"], bot=bot, field=field, games=games, seed=SEED).table
        share = with_interval(*table[["win_rate", "win_low", "win_high"]].iloc[0], ".1%")
        print(f"{name}: {share}", flush=True)


@app.command()
def earlier(commit: str = "2be6c2c", rules: str = "ohio", games: int = 5_000) -> None:
    """expert's share of games among three that have a release's weights, in today's code."""
    with copy_of(commit) as source:
        field = str(next((source / "ohio_lab" / "games" / rules).rglob("weights.npz")))
        print(ol.sweep("rules", [rules], bot="expert", field=field, games=games, seed=SEED))


@app.command()
def mixes(games: int = 400) -> None:
    """Each mix of one bot's bids and another's cards less expert, in games won and in points."""
    for field, (bidder, player) in product(FIELDS, MIXES):
        mix = Bot("mix", policies_of(find_bot(bidder))[0], policies_of(find_bot(player))[1])
        gap = ol.compare(mix, "expert", field=field, games=games, seed=SEED)
        print(f"Among {field}, {bidder}'s bids with {player}'s cards: {gains(gap)}", flush=True)


@app.command()
def big_bids(games: int = 10_000) -> None:
    """How often expert bids 13 at no trump among novices, and how often it takes them all."""
    for name, rules in (("whole games", ol.rules()), ("lone rounds", ol.rules().round_alone(12))):
        seating = Seating(rules, line_up(rules, ["expert", *["novice"] * 3]), SEED)
        results = play_all(seating, games).results[:, np.equal(rules.hand_sizes, 13), 0]
        is_all = results["bid"] == 13
        share = with_interval(*game_mean(is_all.mean(axis=1), is_rate=True), ".3%")
        print(f"In {name}: {share}; made {sum(results['tricks'][is_all] == 13)} of {is_all.sum()}")


@app.command()
def presets(games: int = 200) -> None:
    """expert less counter in points, among counters, under each preset and number of players."""
    for rules in every_preset():
        gap = ol.compare("expert", "counter", field="counter", rules=rules, games=games, seed=SEED)
        print(f"{rules.name}, {rules.players} players: {gains(gap)}", flush=True)


@app.command()
def master(rules: str = "ohio", field: str = "expert", games: int = 100) -> None:
    """master less expert."""
    print(ol.compare("master", "expert", rules=rules, field=field, games=games, seed=SEED))


@app.command()
def challenger(steps: int = 5_000, games: int = 5_000) -> None:
    """Train against three frozen experts, and give the share of games that the result wins."""
    with tempfile.TemporaryDirectory() as folder:
        bot = ol.train(folder, rules="ohio", field="expert", steps=steps, seed=SEED).bot
        print(ol.sweep("rules", ["ohio"], bot=bot, field="expert", games=games, seed=SEED))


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
