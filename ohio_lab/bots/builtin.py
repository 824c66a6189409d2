"""The built-in bots, weakest first, and their parameters."""

from pathlib import Path

from ohio_lab.bots import counter, simple
from ohio_lab.bots.learned import expert
from ohio_lab.bots.learned.settings import settings_for
from ohio_lab.bots.search import master
from ohio_lab.bots.strategy import Machine, Strategy, packed
from ohio_lab.core.errors import finite_number, whole_number
from ohio_lab.games.ohio.options import read_switch
from ohio_lab.games.ohio.state import MAX_CARDS

MAX_SAMPLES = 100_000


def _random() -> Machine:
    return Machine(simple.random_move, packed())


def _novice() -> Machine:
    return Machine(simple.novice_move, packed())


def _counter(optimism: float) -> Machine:
    return Machine(counter.move, packed(finite_number("optimism", optimism, MAX_CARDS)))


def _expert(weights: str | Path | None, shade: int, likeliest: bool) -> Machine:
    shade = whole_number("shade", shade, -MAX_CARDS, MAX_CARDS)
    likeliest = read_switch("likeliest", likeliest)
    return Machine(expert.move, settings_for(weights, shade=shade, likeliest=likeliest))


def _master(weights: str | Path | None, samples: int) -> Machine:
    samples = whole_number("samples", samples, 1, MAX_SAMPLES)
    return Machine(master.move, settings_for(weights, samples=samples))


BUILT_IN = {
    strategy.origin: strategy
    for strategy in (
        Strategy("random", _random),
        Strategy("novice", _novice),
        Strategy("counter", _counter, (("optimism", 0.0),)),
        Strategy("expert", _expert, (("weights", None), ("shade", 0), ("likeliest", False))),
        Strategy("master", _master, (("weights", None), ("samples", master.SAMPLES))),
    )
}
