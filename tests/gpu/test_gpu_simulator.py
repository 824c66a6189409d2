"""numba's CUDA simulator, which has to be chosen before numba is imported."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

pytest.importorskip("numba_cuda", reason="needs the cuda extra")

PROGRAM = """
import sys, gpu_stand_ins, pytest, ohio_lab as ol

gpu_stand_ins.simulator(pytest.MonkeyPatch())
# One thread, or another process would compile the bots without the stand-ins.
for device in ({"threads": 1}, {"device": "cuda"}):
    bots = ["expert", "counter", "novice", "random"]
    run = ol.simulate(sys.argv[1], bots, games=3, seed=1, **device)
    print([tally.tobytes().hex() for tally in run._outcome.tallies])
"""


@pytest.mark.parametrize("rules", ["ohio", "peskac"])
def test_tallies_are_the_cpus(rules, tmp_path_factory):
    cache = tmp_path_factory.getbasetemp() / "cache"  # bots in the usual one take no Python view
    done = subprocess.run(
        [sys.executable, "-c", PROGRAM, rules],
        cwd=Path(__file__).parent,
        env=os.environ | {"NUMBA_ENABLE_CUDASIM": "1", "NUMBA_CACHE_DIR": str(cache)},
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stderr
    on_cpu, simulated = map(hash, done.stdout.splitlines())
    assert on_cpu == simulated
