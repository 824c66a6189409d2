"""A GPU beside all the cores of its machine: `python benchmarks/gpu.py`, with the cuda extra.

It runs from a plain copy of the source, and starts nothing new once `minutes` are nearly up.
"""

import sys
import time
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import typer

sys.path.insert(0, str(Path(__file__).parents[1]))

import ohio_lab as ol
from ohio_lab.compiler.jit import check_for_gpu
from ohio_lab.engine.workers import checked_threads
from ohio_lab.render.result import with_interval
from ohio_lab.stats.intervals import sample_mean

MIXED = ["expert", "counter", "novice", "random"]
HOUSE_RULES = ol.rules("romanian-whist", one_card="forehead")
LONGEST_STEP = 60  # seconds, with compiling


def agreement(rules: ol.Rules, games: int) -> str:
    on_cpu, on_gpu = (
        ol.simulate(rules, MIXED, games=games, seed=1, device=device, progress=False)
        for device in ("cpu", "cuda")
    )
    if not all(map(np.array_equal, on_cpu._outcome.tallies, on_gpu._outcome.tallies)):
        raise SystemExit(f"{rules.name}: the tallies differ")
    return f"{rules.name}: identical tallies over {games:,} games"


def rates(bot: str, device: str, rounds: int, seconds: float) -> np.ndarray:
    """Return the deals a second of default games, in runs that last about `seconds` each."""
    games, found = 10_000, []
    while len(found) < rounds:
        run = ol.simulate("ohio", bot, games=games, seed=len(found), device=device, progress=False)
        if run.seconds >= seconds:
            found.append(run.deals / run.seconds)
        else:
            games = int(games * min(30, 1.3 * seconds / run.seconds))
    return np.array(found)


def results(rounds: int, seconds: float, checked_games: int) -> Iterator[str]:
    yield agreement(ol.rules(), checked_games)
    yield agreement(HOUSE_RULES, checked_games)
    for bot in ("counter", "expert"):
        gpu, cpu = (rates(bot, device, rounds, seconds) for device in ("cuda", "cpu"))
        ratio = with_interval(*sample_mean(gpu / cpu))
        yield f"{bot}: {ratio} times the cores; deals a second {gpu.mean():.3g} / {cpu.mean():.3g}"
    yield agreement(ol.rules("peskac"), checked_games)


def main(
    rounds: int = 5, seconds: float = 1.0, checked_games: int = 100_000, minutes: float = 5.0
) -> None:
    last_start = time.monotonic() + 60 * minutes - LONGEST_STEP
    check_for_gpu()
    print(f"A GPU beside {checked_threads(None)} cores", flush=True)
    for result in results(rounds, seconds, checked_games):
        print(result, flush=True)
        if time.monotonic() > last_start:
            raise SystemExit("Out of time. Run it again, now that the kernels are cached.")


if __name__ == "__main__":
    typer.run(main)
