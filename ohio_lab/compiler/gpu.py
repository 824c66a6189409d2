"""Compiling a kernel so that it computes exactly as the CPU does, and starting it."""

import warnings
from collections.abc import Callable
from functools import lru_cache, partial
from typing import Any

from numba import cuda, typeof
from numba.cuda.cudadrv import nvvm

__all__ = ["cuda", "device_address", "launch"]

THREADS_PER_BLOCK = 128


@lru_cache(maxsize=64)
def compiled(kernel: Callable[..., None], argument_types: tuple[Any, ...]) -> Any:
    # A fused multiply-add rounds once where the CPU rounds twice, which can tip a close choice.
    # numba-cuda has no option that turns fusing off, so the compiler is told directly.
    usual = nvvm.compile_ir
    nvvm.compile_ir = partial(usual, fma=False)
    try:
        return cuda.jit([argument_types], lto=False)(kernel)
    finally:
        nvvm.compile_ir = usual


def launch(kernel: Callable[..., None], threads: int, *arguments: Any) -> None:
    """Run `kernel` in at least `threads` threads. Its arrays must be on the device."""
    entry = compiled(kernel, tuple(map(typeof, arguments)))
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", ".*Grid size")  # a small run need not fill the device
        configured = entry[-(-threads // THREADS_PER_BLOCK), THREADS_PER_BLOCK]
    configured(*arguments)


def device_address(array: Any) -> int:
    return int(array.__cuda_array_interface__["data"][0])
