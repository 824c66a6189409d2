"""Start-up, memory and stopping, on Linux: `python benchmarks/overheads.py`."""

import os
import signal
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import typer

from ohio_lab.analysis.display import with_interval
from ohio_lab.analysis.intervals import sample_mean

COMMAND = Path(sys.executable).with_name("ohio-lab")
TINY = "simulate --games 4 --seed 1 --json"


def start(arguments: str, **environment: str) -> subprocess.Popen[bytes]:
    silent = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    return subprocess.Popen([COMMAND, *arguments.split()], env=os.environ | environment, **silent)


def cost(arguments: str, **environment: str) -> tuple[float, float]:
    """Return a command's seconds, and its peak memory in MB."""
    began, process = time.perf_counter(), start(arguments, **environment)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise RuntimeError(f"ohio-lab {arguments} failed")
    return time.perf_counter() - began, usage.ru_maxrss / 1024


def cold_seconds() -> float:
    with tempfile.TemporaryDirectory() as cache:
        return cost(TINY, NUMBA_CACHE_DIR=cache)[0]


def stopping_seconds(bots: str) -> float:
    process = start(f"simulate --bots {bots} --games 10000000 --seed 1")
    time.sleep(3)
    began = time.perf_counter()
    process.send_signal(signal.SIGINT)
    process.wait()
    return time.perf_counter() - began


def main(repeats: int = 5) -> None:
    signal.signal(signal.SIGINT, signal.default_int_handler)  # a background job ignores it
    cost(TINY)
    cost("simulate --bots master --games 1 --cards 2")
    for label, seconds in {
        "--help": lambda: cost("--help")[0],
        "A tiny simulate --json": lambda: cost(TINY)[0],
        "The same from a cold cache": cold_seconds,
        "Ctrl-C among experts": lambda: stopping_seconds("expert"),
        "Ctrl-C among masters": lambda: stopping_seconds("master"),
    }.items():
        times = np.array([seconds() for _ in range(repeats)])
        print(f"{label}: {with_interval(*sample_mean(times), '.2f')} s", flush=True)
    for millions in (1, 10, 100):
        with tempfile.TemporaryDirectory() as folder:
            run = f"simulate --bots counter --games {millions * 62_500} --seed 1 --out {folder}"
            (seconds, memory), (_, reporting) = cost(run), cost(f"report {folder}")
        print(
            f"{millions} million deals: {seconds:.1f} s, {memory:.0f} MB; report {reporting:.0f} MB"
        )


if __name__ == "__main__":
    typer.run(main)
