"""The built-in bots, weakest first, and their parameters."""

from pathlib import Path

from ohio_lab.bots import counter, simple
from ohio_lab.bots.learned import expert
from ohio_lab.bots.learned.settings import settings_for
from ohio_lab.bots.peskac import counter as peskac_counter
from ohio_lab.bots.peskac import expert as peskac_expert
from ohio_lab.bots.peskac import master as peskac_master
from ohio_lab.bots.peskac import novice as peskac_novice
from ohio_lab.bots.search import master
from ohio_lab.bots.strategy import Machine, Strategy, packed
from ohio_lab.core.errors import finite_number, whole_number
from ohio_lab.games.family import OHIO, Family
from ohio_lab.games.ohio.state import MAX_CARDS
from ohio_lab.games.options import read_switch

MAX_SAMPLES = 100_000


def _random(family: Family) -> Machine:
    return Machine(simple.random_move, packed())


def _novice(family: Family) -> Machine:
    return Machine(simple.novice_move if family is OHIO else peskac_novice.move, packed())


def _counter(family: Family, optimism: float) -> Machine:
    settings = packed(finite_number("optimism", optimism, MAX_CARDS))
    return Machine(counter.move if family is OHIO else peskac_counter.move, settings)


def _expert(family: Family, weights: str | Path | None, shade: int, likeliest: bool) -> Machine:
    shade = whole_number("shade", shade, -MAX_CARDS, MAX_CARDS)
    likeliest = read_switch("likeliest", likeliest)
    settings = settings_for(weights, family, shade=shade, likeliest=likeliest)
    return Machine(expert.move if family is OHIO else peskac_expert.move, settings)


def _master(family: Family, weights: str | Path | None, samples: int) -> Machine:
    samples = whole_number("samples", samples, 1, MAX_SAMPLES)
    settings = settings_for(weights, family, samples=samples)
    return Machine(master.move if family is OHIO else peskac_master.move, settings, searches=True)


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
