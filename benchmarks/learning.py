"""Speed for those who learn bots: `python benchmarks/learning.py batched`, `envs` or `types`.

Each pair takes turns on one core, timed in processor seconds. A ratio is the mean over rounds with
its 95% interval.
"""

import time
from collections.abc import Callable

import gymnasium
import numpy as np
import typer
from open_spiel.python import rl_environment
from threadpoolctl import threadpool_limits

import ohio_lab as ol
import ohio_lab.envs
from ohio_lab.bots.bot import bot_of
from ohio_lab.bots.policy import CompiledPolicy
from ohio_lab.cards.sets import TWOS, lowest, rank_of, suit_of
from ohio_lab.compiler.bits import count
from ohio_lab.compiler.jit import kernel
from ohio_lab.compiler.memory import packed
from ohio_lab.stats.intervals import sample_mean

ROUNDS, WIDTH, CARDS = 30, 128, 8
LAYOUT, RANDOM = ol.encoding("ohio"), np.random.default_rng(1)
HIDDEN = RANDOM.normal(size=(LAYOUT.features, WIDTH)).astype(np.float32)
OUTPUT = RANDOM.normal(size=(WIDTH, LAYOUT.actions)).astype(np.float32)
PLACES = np.array([ol.card(card) for card in LAYOUT.moves[:52]])

app = typer.Typer(add_completion=False)

Work = Callable[[int], int]  # from a seed to how much was done


def report(name: str, ours: Work, peer: Work, unit: str, rounds: int) -> None:
    def rate(work: Work, seed: int) -> float:
        start = time.process_time()
        return work(seed) / (time.process_time() - start)

    with threadpool_limits(1):
        rates = np.array([[rate(ours, seed), rate(peer, seed)] for seed in range(rounds + 1)])
    own, other = rates[1:].T  # the first round compiles
    ratio, low, high = sample_mean(own / other)
    print(
        f"{name}: {ratio:.2f} ({low:.2f} to {high:.2f}); "
        f"{own.mean():,.0f} / {other.mean():,.0f} {unit} a second"
    )


def deals(bots: object, games: int) -> Work:
    options = {"cards": CARDS, "games": games, "threads": 1, "progress": False}
    return lambda seed: ol.simulate(bots=bots, seed=seed, **options).deals


def network(observations: np.ndarray, legal: np.ndarray) -> np.ndarray:
    return np.where(legal, np.maximum(observations @ HIDDEN, 0) @ OUTPUT, -np.inf).argmax(axis=-1)


def observing(view: ol.View) -> int | str:
    """The same bot, asked one move at a time."""
    return LAYOUT.moves[network(*LAYOUT.observe(view))]


def by_hand(view: ol.View) -> int | str:
    """The same network on fewer inputs, as quickly as plain Python can gather them."""
    seen, legal = np.zeros(LAYOUT.features, np.float32), np.zeros(LAYOUT.actions, bool)
    sets = np.array([view.hand, view.trick, view.unseen, view.legal])[:, None] >> PLACES & 1
    seen[:156], seen[156:160] = sets[:3].ravel(), (view.position, view.bid, view.tricks, view.cards)
    if view.bidding:
        legal[52:][list(view.legal)] = True
    else:
        legal[:52] = sets[3]
    return LAYOUT.moves[network(seen, legal)]


@app.command()
def batched(rounds: int = ROUNDS) -> None:
    """A two-layer network in one seat among counters, batched and as a plain bot."""
    ours = deals([ol.bot(network, batched=True), *["counter"] * 3], 8_192)
    for plain in (observing, by_hand):
        report(
            f"batched / {plain.__name__}",
            ours,
            deals([plain, *["counter"] * 3], 100),
            "deals",
            rounds,
        )


@app.command()
def envs(rounds: int = ROUNDS, size: int = 4096) -> None:
    """The vector environment among random bots, beside OpenSpiel's, with random legal actions.

    Ours counts the decisions of its one seat, and OpenSpiel's those of all four.
    """
    vector = gymnasium.make_vec("OhioLab/Ohio-v0", size, cards=CARDS, opponents="random", threads=1)
    peer = rl_environment.Environment("oh_hell", players=4, num_tricks_fixed=CARDS)

    def ours(seed: int) -> int:
        vector.reset(seed=seed)
        decisions, ended = 0, 0
        for _ in range(30):
            decisions += size - ended  # a step that only begins a game decides nothing
            ended = vector.step(vector.action_space.sample())[2].sum()
        return decisions

    def theirs(seed: int) -> int:
        decisions, random = 0, np.random.default_rng(seed)
        peer.seed(seed)
        for _ in range(15):
            step = peer.reset()
            while not step.last():
                legal = step.observations["legal_actions"][step.observations["current_player"]]
                step = peer.step([legal[int(random.random() * len(legal))]])
                decisions += 1
        return decisions

    report("vector / rl_environment", ours, theirs, "decisions", rounds)


def with_types(view: ol.View) -> int:
    if view.bidding:
        return view.nearest_bid(len(view.hand & "A") + len(view.hand & view.trumps) / 2)
    if view.tricks_needed > 0:
        for card in view.winners:
            if card.rank > "10" or card.suit == view.trumps:
                return card
    return min(view.legal)


@app.command()
def types(rounds: int = ROUNDS) -> None:
    """A bot written with `Card` and `Cards`, beside the same in bits, as ours are written."""
    report(
        "types / bits", deals(ol.bot(with_types), 100_000), deals(IN_BITS, 100_000), "deals", rounds
    )


@kernel
def _in_bits(view: ol.View, settings: int) -> int:
    if view.bidding:
        return view.nearest_bid(count(view.hand & TWOS << 12) + count(view.hand & view.trumps) / 2)
    rest = view.winners if view.tricks_needed > 0 else 0
    while rest:
        card = lowest(rest)
        if rank_of(card) > 8 or suit_of(card) == view.trumps:
            return card
        rest ^= 1 << card
    return lowest(view.legal)


IN_BITS = bot_of("bits", CompiledPolicy(_in_bits, packed()))

if __name__ == "__main__":
    app()
