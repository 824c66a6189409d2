"""The disk cache of kernels, as one fresh process after another finds it."""

import os
import subprocess
import sys

CALLEE = """
from ohio_lab.compiler.calls import compiled_once

def times(number):
    return {} * number

shared_times = compiled_once(times, (int,), int)
"""
CALLER = """
from ohio_lab.callee import shared_times
from ohio_lab.compiler.jit import kernel

@kernel
def entry(number):
    return shared_times((number,)) + 1
"""
PROGRAM = """
import sys, ohio_lab
ohio_lab.__path__.append(sys.argv[1])
from ohio_lab.caller import entry
print(entry(10), "loaded" if entry.stats.cache_hits else "compiled")
"""


def test_a_kernel_is_loaded_and_linked_unless_its_callee_or_its_file_has_changed(tmp_path):
    def run():
        command = [sys.executable, "-c", PROGRAM, tmp_path]
        environment = os.environ | {"NUMBA_CACHE_DIR": str(tmp_path)}
        return subprocess.check_output(command, env=environment, text=True).strip()

    (tmp_path / "caller.py").write_text(CALLER)
    (tmp_path / "callee.py").write_text(CALLEE.format(2))
    assert [run(), run()] == ["21 compiled", "21 loaded"]
    for path in tmp_path.glob("kernels/*"):
        data = bytearray(path.read_bytes())
        data[len(data) // 2] ^= 1
        path.write_bytes(data)
    assert run() == "21 compiled"
    (tmp_path / "callee.py").write_text(CALLEE.format(30))
    assert run() == "301 compiled"
