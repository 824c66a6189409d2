"""The disk cache of kernels, as one fresh process after another finds it."""

import os
import subprocess
import sys
import time

from ohio_lab.compiler import cache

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
import os
import time
from ohio_lab.compiler import cache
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


def test_entries_long_unused_or_over_the_limit_are_removed(tmp_path, monkeypatch):
    old, used, oldest_kept, new = (tmp_path / f"kernel-{digit * 24}" for digit in "0123")
    for path in (old, used, oldest_kept):
        cache.write_entry(path, "x" * 1000)
    (own := tmp_path / "notes.txt").write_text("mine")
    for path, days in ((old, 40), (used, 40), (own, 40), (oldest_kept, 20)):
        os.utime(path, (time.time() - days * 86400,) * 2)
    assert cache.read_entry(used)
    cache.write_entry(new, "x" * 1000)
    assert set(tmp_path.iterdir()) == {used, oldest_kept, new, own}
    monkeypatch.setattr(cache, "MAX_BYTES", 2500)
    cache.write_entry(new, "x" * 1000)
    assert set(tmp_path.iterdir()) == {used, new, own}
