"""Deals a second beside OpenSpiel's C++ random bots: `python benchmarks/speed.py`.

Everything takes turns in each round, and a ratio is the mean over rounds with its 95% interval.
"""

import tempfile
import time
from collections.abc import Callable

import numpy as np
import pyspiel
import typer

import ohio_lab as ol
from ohio_lab.games.ohio.counter import choose_bid, choose_card
from ohio_lab.stats.display import with_interval
from ohio_lab.stats.intervals import sample_mean

EIGHT_CARDS, PEER_DEALS = ol.rules(schedule=[8]), 15_000

Rate = Callable[[int], float]  # from a seed to deals a second


@ol.bot
def own_counter(view: ol.View, optimism: float = 0.0) -> int:
    return choose_bid(view, optimism) if view.bidding else choose_card(view)


def openspiel(name: str, **parameters: int) -> Rate:
    def rate(seed: int) -> float:
        game = pyspiel.load_game(name, parameters)
        bots = [pyspiel.make_uniform_random_bot(seat, seed + seat) for seat in range(4)]
        start = time.perf_counter()
        for deal in range(PEER_DEALS):
            pyspiel.evaluate_bots(game.new_initial_state(), bots, deal)
        return PEER_DEALS / (time.perf_counter() - start)

    return rate


def ours(bot: str | ol.Bot, deals: int, threads: int = 1, rules: object = EIGHT_CARDS) -> Rate:
    options = {"games": deals, "threads": threads, "progress": False}
    return lambda seed: deals / ol.simulate(rules, bot, seed=seed, **options).seconds


def default_line_up(rows: bool) -> Rate:
    def rate(seed: int) -> float:
        with tempfile.TemporaryDirectory() as folder:
            run = ol.simulate(games=10_000, seed=seed, out=folder, rows=rows, progress=False)
        return run.deals / run.seconds

    return rate


RATES: dict[str, Rate] = {
    "oh_hell": openspiel("oh_hell", players=4, num_tricks_fixed=8),
    "random": ours("random", 1_000_000),
    "novice": ours("novice", 1_000_000),
    "counter": ours("counter", 1_000_000),
    "a user's counter": ours(own_counter, 1_000_000),
    "counter, 2 threads": ours("counter", 2_000_000, threads=2),
    "expert": ours("expert", 50_000),
    "expert, 2 threads": ours("expert", 100_000, threads=2),
    "default line-up": default_line_up(rows=False),
    "default line-up with rows": default_line_up(rows=True),
    "hearts": openspiel("hearts", pass_cards=False),
    "random Minuses": ours("random", 500_000, rules="minuses"),
    "random Sevens": ours("random", 500_000, rules="sevens"),
}
RATIOS = [
    *((bot, "oh_hell") for bot in ("random", "novice", "counter", "expert")),
    ("random Minuses", "hearts"),
    ("random Sevens", "hearts"),
    ("a user's counter", "counter"),
    ("counter, 2 threads", "counter"),
    ("expert, 2 threads", "expert"),
    ("default line-up with rows", "default line-up"),
]


def main(rounds: int = 7) -> None:
    measured = [{name: rate(seed) for name, rate in RATES.items()} for seed in range(rounds + 1)]
    rates = {name: np.array([row[name] for row in measured[1:]]) for name in RATES}  # 0 warms up
    for one, other in RATIOS:
        ratio = with_interval(*sample_mean(rates[one] / rates[other]), ".2f")
        print(f"{one} / {other}: {ratio}; {rates[one].mean():,.0f} / {rates[other].mean():,.0f}")


if __name__ == "__main__":
    typer.run(main)
