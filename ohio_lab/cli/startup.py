"""Shortening the command's start and end."""

import atexit
import gc
import os
from functools import cache
from importlib.util import find_spec
from pathlib import Path

from ohio_lab.base.progress import in_another_process

# The command imports the last few itself at once, so the other process begins with the rest.
LIBRARIES = (
    "pandas",
    "pyarrow.parquet",
    "matplotlib.figure",
    "matplotlib.backends.backend_agg",
    "jinja2",
    "pydantic.main",
    "scipy.special",
    "numba.np.arraymath",
    "rich.progress",
    "typer",
)


def lacks_bytecode(library: str) -> bool:
    """Say whether a library's bytecode is missing, and could be written."""
    spec = find_spec(library.partition(".")[0])
    if not (spec and spec.origin and spec.cached):
        return False
    return not Path(spec.cached).exists() and os.access(Path(spec.origin).parent, os.W_OK)


@cache
def speed_up() -> None:
    """Collect garbage less often, and have another process compile a new environment's bytecode.

    uv installs no bytecode, and compiling all of it would take longer than the first simulation.
    Importing the libraries compiles just the modules that are used, on a core that would be idle.
    """
    gc.set_threshold(50_000)  # numba and pandas make millions of objects, and free few
    atexit.register(gc.freeze)  # or Python searches them all for cycles as it exits
    if any(map(lacks_bytecode, LIBRARIES)):
        libraries = ", ".join(LIBRARIES)
        in_another_process(f"import sys; sys.dont_write_bytecode = False; import {libraries}")
