"""Start-up, memory and stopping, on Linux: `python benchmarks/overheads.py --help`."""

import os
import re
import signal
import subprocess
import tempfile
import time
from pathlib import Path

import numpy as np
import typer

from ohio_lab.render.result import with_interval
from ohio_lab.stats.intervals import sample_mean
from peer import COMMAND, ROOT, copy_of

TINY = "simulate --games 4 --seed 1 --json"
FIRST_COMMAND = "uv run ohio-lab simulate --out runs/first --seed 1"
# Each would let the first command find something that a fresh machine lacks.
SHORTCUTS = {
    "MPLCONFIGDIR",
    "NUMBA_CACHE_DIR",
    "PYTHONPATH",
    "PYTHONPYCACHEPREFIX",
    "UV_CACHE_DIR",
    "UV_PROJECT_ENVIRONMENT",
    "VIRTUAL_ENV",
}

app = typer.Typer(add_completion=False)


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


def first_run_seconds(commit: str, folder: Path) -> dict[str, float]:
    """Time the README's first command in a new copy of `commit`, with every cache empty.

    Installing ends at Python's first import, and the report begins when the tallies are last saved.
    Imports are counted apart wherever they fall. Compiling is the time that is left.
    """
    archive = subprocess.check_output(["git", "archive", commit], cwd=Path(__file__).parents[1])
    subprocess.run(["tar", "x"], input=archive, cwd=folder, check=True)
    environment = {name: value for name, value in os.environ.items() if name not in SHORTCUTS}
    environment |= {"XDG_CACHE_HOME": str(folder / "cache"), "PYTHONPROFILEIMPORTTIME": "1"}
    piped = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "encoding": "utf-8"}
    began = time.time()
    with subprocess.Popen(FIRST_COMMAND.split(), cwd=folder, env=environment, **piped) as process:
        lines = [(time.time(), line) for line in process.stdout]
    ended, output = time.time(), "".join(line for _, line in lines)
    if process.returncode:
        raise RuntimeError(f"{FIRST_COMMAND} failed at {commit}:\n{output[-2000:]}")
    imports = [
        (moment, int(found[1]) / 1e6)
        for moment, line in lines
        if (found := re.match(r"import time: +(\d+)", line))
    ]
    saved = (folder / "runs" / "first" / "tallies.npz").stat().st_mtime
    parts = {
        "install": imports[0][0] - began,
        "import": sum(seconds for _, seconds in imports),
        "play": float(re.search(r"Played in ([\d.]+) s", output)[1]),
        "report": ended - saved - sum(seconds for moment, seconds in imports if moment > saved),
    }
    return parts | {"compile": ended - began - sum(parts.values()), "total": ended - began}


@app.command()
def first_run(peer: str = "2be6c2c", commit: str = "HEAD", repeats: int = 3) -> None:
    """The README's first command on a fresh machine, taking turns with an earlier commit."""
    runs: dict[str, list[dict[str, float]]] = {commit: [], peer: []}
    for _ in range(repeats):
        for name, timings in runs.items():
            with tempfile.TemporaryDirectory() as folder:
                timings.append(first_run_seconds(name, Path(folder)))
    for name, timings in runs.items():
        for part in timings[0]:
            times = np.array([timing[part] for timing in timings])
            print(f"{name} {part}: {with_interval(*sample_mean(times), '.1f')} s")
    ours, theirs = (np.array([run["total"] for run in runs[name]]) for name in (commit, peer))
    print(f"{commit} / {peer}: {with_interval(*sample_mean(ours / theirs), '.2f')}")


@app.command()
def first_advice(peer: str = "2be6c2c", pause: float = 10) -> None:
    """The processor seconds of a first advice, `pause` seconds after a first run ends."""
    with copy_of(peer) as earlier:
        for name, source in (("This tree", ROOT), (peer, earlier)):
            with tempfile.TemporaryDirectory() as folder:
                paths = {"PYTHONPATH": str(source), "NUMBA_CACHE_DIR": folder}
                cost(f"simulate --out {folder}/first --seed 1", **paths)
                time.sleep(pause)
                usage = os.wait4(start("advise AS,4S,KH --trump 9S --seed 1", **paths).pid, 0)[2]
            print(f"{name}: {usage.ru_utime + usage.ru_stime:.1f} s", flush=True)


@app.command()
def commands(repeats: int = 5) -> None:
    """The installed command's start-up, its answer to Ctrl-C, and its memory."""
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
    app()
