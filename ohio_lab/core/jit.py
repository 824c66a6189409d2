"""How code is compiled, and where the compiled code is kept."""

import hashlib
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
import numpy as np
from numba.core.registry import cpu_target
from numba.core.target_extension import current_target
from numba.extending import register_jitable
from platformdirs import user_cache_path

Function = TypeVar("Function", bound=Callable[..., Any])
Record = Any  # one element of a structured array, passed by address

LAYERS = ("core", "games", "bots", "engine")  # a kernel above these calls them and its own layer
# Without the runtime nothing is reference-counted, and a stray allocation fails to compile.
OPTIONS = {"_nrt": False, "error_model": "numpy"}


def jit(function: Function) -> Function:
    """Compile `function` into the kernels that call it. From Python it stays plain Python."""
    return cast(Function, register_jitable(no_cfunc_wrapper=True, **OPTIONS)(function))


def inline(function: Function) -> Function:
    """As `jit`, for the steps of a hot loop, where a call would cost more than the work."""
    return cast(
        Function, register_jitable(no_cfunc_wrapper=True, forceinline=True, **OPTIONS)(function)
    )


def compiling_for_gpu() -> bool:
    return bool(current_target() == "cuda")


def processor_has(feature: str) -> bool:
    _, _, features = cpu_target.target_context.codegen().magic_tuple()
    return not compiling_for_gpu() and f"+{feature}" in features.split(",")


def kernel(function: Callable[..., Any], **options: Any) -> Any:
    """Make an entry point: compiled on first use, cached on disk, run without the GIL."""
    users_folder = numba.config.CACHE_DIR
    numba.config.CACHE_DIR = str(cache_folder(function.__module__.split(".")[1]))
    try:
        return numba.njit(cache=True, **{"nogil": True, **OPTIONS, **options})(function)
    finally:
        numba.config.CACHE_DIR = users_folder


@cache
def cache_folder(layer: str) -> Path:
    """Name a folder after all the source that `layer` can call.

    numba's own check looks at one file, and so misses a change to a callee in another.
    """
    digest = hashlib.sha256(numba.__version__.encode())
    for name in LAYERS[: LAYERS.index(layer) + 1] if layer in LAYERS else (*LAYERS, layer):
        for source in sorted((Path(__file__).parents[1] / name).rglob("*.py")):
            digest.update(source.read_bytes())
    root = Path(numba.config.CACHE_DIR or user_cache_path("ohio-lab"))
    return root / f"{layer}-{digest.hexdigest()[:16]}"


def records(dtype: np.dtype, count: int = 1) -> np.recarray:
    """Return zeroed records that start on a cache line. They live as long as the array."""
    size = count * dtype.itemsize
    memory = np.zeros(size + 64, np.uint8)
    start = -memory.ctypes.data % 64
    return memory[start : start + size].view(dtype).view(np.recarray)


def record_type(dtype: np.dtype) -> Any:
    """Return the numba type of one element of `records(dtype)`."""
    return numba.from_dtype(dtype)
