"""Speed beside two peers: `python benchmarks/speed.py openspiel`, or `release`.

Everything takes turns in each round, and a ratio is the mean over rounds with its 95% interval.
"""

import tempfile
import time
from collections.abc import Callable
from typing import Annotated

import numpy as np
import pyspiel
import typer

import ohio_lab as ol
from ohio_lab.games.ohio.bots.counter import choose_bid, choose_card
from ohio_lab.render.result import with_interval
from ohio_lab.stats.intervals import sample_mean
from peer import RELEASE, ROOT, copy_of, running

EIGHT_CARDS, PEER_DEALS = ol.rules(schedule=[8]), 4_000
ROUNDS = 30  # the fewest that have an interval

app = typer.Typer(add_completion=False)

Rate = Callable[[int], float]  # from a seed to deals a second


@ol.bot
def own_counter(view: ol.View, optimism: float = 0.0) -> int:
    return choose_bid(view, optimism) if view.bidding else choose_card(view)


def random_bots(name: str, **parameters: int) -> Rate:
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
            run = ol.simulate(games=2_000, seed=seed, out=folder, rows=rows, progress=False)
        return run.deals / run.seconds

    return rate


RATES: dict[str, Rate] = {
    "oh_hell": random_bots("oh_hell", players=4, num_tricks_fixed=8),
    "random": ours("random", 200_000),
    "novice": ours("novice", 200_000),
    "counter": ours("counter", 200_000),
    "a user's counter": ours(own_counter, 200_000),
    "counter, 2 threads": ours("counter", 400_000, threads=2),
    "expert": ours("expert", 10_000),
    "expert, 2 threads": ours("expert", 20_000, threads=2),
    "default line-up": default_line_up(rows=False),
    "default line-up with rows": default_line_up(rows=True),
    "hearts": random_bots("hearts", pass_cards=False),
    "random Minuses": ours("random", 100_000, rules="minuses"),
    "random Sevens": ours("random", 100_000, rules="sevens"),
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


@app.command()
def openspiel(rounds: int = ROUNDS) -> None:
    """Deals a second, beside OpenSpiel's C++ random bots."""
    measured = [{name: rate(seed) for name, rate in RATES.items()} for seed in range(rounds + 1)]
    rates = {name: np.array([row[name] for row in measured[1:]]) for name in RATES}  # 0 warms up
    for one, other in RATIOS:
        ratio = with_interval(*sample_mean(rates[one] / rates[other]), ".2f")
        print(f"{one} / {other}: {ratio}; {rates[one].mean():,.0f} / {rates[other].mean():,.0f}")


def _deals(bots: list[str], deals: int) -> str:
    options = f"games={deals}, seed=SEED, threads=1, progress=False"
    return f"ol.simulate(ol.rules(schedule=[8]), {bots}, {options}).deals"


def _precision(position: str) -> str:
    """The work done is one over the mean squared width of the expected scores' intervals."""
    table = f"ol.advise({position}, samples=1000, seed=SEED, threads=1).table"
    return f"1 / {table}.eval('(score_high - score_low) ** 2').mean()"


def _games(rules: str, games: int, bot: str = "master") -> str:
    """One such bot among experts."""
    options = f"games={games}, seed=SEED, threads=1, progress=False"
    return f"ol.simulate({rules}, [{bot!r}, 'expert', 'expert', 'expert'], {options}).deals"


# Each expression gives the amount of work that it did.
WORK = {
    "random": _deals(["random"], 300_000),
    "counter": _deals(["counter"], 150_000),
    "expert": _deals(["expert"], 8_000),
    "expert's game": _games("'ohio'", 500, "expert"),
    "master": _deals(["master", "expert", "expert", "expert"], 8),
    "master's game": _games("'ohio'", 1),
    "master at Peskac": _games("ol.rules('peskac', schedule='minuses,sevens')", 1),
    "master, odd scoring": _games("ol.rules(schedule=[8], nil_bonus=500, nil_rounds='all')", 4),
    "advice on a bid": _precision("'AS 9S 4S KH 7H 7D QC 2C', '5S', bids=[2, 1]"),
    "advice on a card": _precision(
        "'AS 9S 4S KH 7H QC', '5S', bids=[2, 1, 3, 2], moves='AD 3D 7D JD 8C KC 2C 4C 3H'"
    ),
    "advice at Minuses": _precision(
        "'KS 5S AH KH 8H 4H QD TD 7D 9S 3D 6C', moves='2C KC AC TC 8S 7S', rules='minuses'"
    ),
}


@app.command()
def release(
    only: Annotated[list[str] | None, typer.Argument()] = None,
    peer: str = RELEASE,
    rounds: int = ROUNDS,
) -> None:
    """Work for each processor second, beside an earlier commit."""
    with copy_of(peer) as source, running(ROOT) as ours, running(source) as theirs:
        for name in only or WORK:
            turns = [WORK[name].replace("SEED", str(seed)) for seed in range(rounds + 1)]
            timed = np.array([[ours(turn), theirs(turn)] for turn in turns])[1:]  # 0 compiles
            own, other = (timed[..., 0] / timed[..., 1]).T
            ratio = with_interval(*sample_mean(own / other), ".2f")
            print(f"{name}: {ratio}; {own.mean():,.0f} / {other.mean():,.0f}", flush=True)


if __name__ == "__main__":
    app()
