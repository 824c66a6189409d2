"""A GPU beside all the cores of its machine: `uv run --extra cuda python benchmarks/gpu.py`."""

import numpy as np
import typer
from numba import cuda

import ohio_lab as ol
from ohio_lab.engine.workers import check_for_gpu, checked_threads
from ohio_lab.stats.display import with_interval
from ohio_lab.stats.intervals import sample_mean

MIXED = ["expert", "counter", "novice", "random"]


def rate(rules: object, bot: str, device: str, seconds: float, seed: int) -> float:
    """Return the deals a second of a run that is long enough to last `seconds`."""
    games = 10_000
    while True:
        run = ol.simulate(rules, bot, games=games, seed=seed, device=device, progress=False)
        if run.seconds >= seconds:
            return run.deals / run.seconds
        games = int(games * min(30, 1.3 * seconds / run.seconds))


def main(rounds: int = 5, seconds: float = 1.0, checked_games: int = 1_000_000) -> None:
    check_for_gpu()
    print(f"{cuda.get_current_device().name} beside {checked_threads(None)} cores")
    for name in ("ohio", "peskac"):
        on_cpu, on_gpu = (
            ol.simulate(name, MIXED, games=checked_games, seed=1, device=device)._outcome.tallies
            for device in ("cpu", "cuda")
        )
        if not all(map(np.array_equal, on_cpu, on_gpu)):
            raise SystemExit(f"{name}: the tallies differ")
        print(f"{name}: identical tallies over {checked_games:,} games")
    for rules in (ol.rules(schedule=[8], name="eight cards"), ol.rules(), ol.rules("peskac")):
        for bot in ("random", "counter", "expert"):
            gpu, cpu = (
                np.array([rate(rules, bot, device, seconds, seed) for seed in range(1, rounds + 1)])
                for device in ("cuda", "cpu")
            )
            ratio = with_interval(*sample_mean(gpu / cpu))
            print(f"{rules.name}, {bot}: {ratio}; {gpu.mean():,.0f} / {cpu.mean():,.0f}")


if __name__ == "__main__":
    typer.run(main)
