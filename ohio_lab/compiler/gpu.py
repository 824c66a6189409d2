"""Compiling a kernel so that it computes exactly as the CPU does, and starting it."""

import warnings
from collections.abc import Callable
from functools import lru_cache, partial
from typing import Any

import numba_cuda
from numba import cuda, typeof, types
from numba.core.base import BaseContext as Context
from numba.core.caching import NullCache
from numba.core.compiler import CompileResult
from numba.core.typing import Signature
from numba.cuda import dispatcher
from numba.cuda.cudadrv import nvvm

from ohio_lab.compiler.cache import entry_path, reachable_modules, read_entry, write_entry
from ohio_lab.compiler.jit import Kernel

__all__ = ["cuda", "device_address", "launch"]

THREADS_PER_BLOCK = 128

# The functions that a kernel was built round, or None if any is a user's and so cannot be cached.
Parts = tuple[Kernel, ...] | None


class _Cache(NullCache):
    """Keeps a kernel on disk, as `KernelCache` does for the processor."""

    def __init__(
        self, functions: tuple[Kernel, ...], argument_types: tuple[types.Type, ...]
    ) -> None:
        names = [f"{function.__module__}.{function.__name__}" for function in functions]
        roots = (__name__, *(function.__module__ for function in functions))
        modules = set().union(*(reachable_modules(root, argument_types) for root in roots))
        device = tuple(dispatcher.get_current_device().compute_capability), numba_cuda.__version__
        self.path = entry_path(f"{names[0]}-cuda", modules, names, argument_types, device)

    def load_overload(self, signature: Signature, context: Context) -> CompileResult | None:
        entry = read_entry(self.path)
        return entry and dispatcher._Kernel._rebuild(**entry)

    def save_overload(self, signature: Signature, kernel: Kernel) -> None:
        write_entry(self.path, kernel._reduce_states())


@lru_cache(maxsize=64)
def compiled(
    kernel: Callable[..., None], parts: Parts, argument_types: tuple[types.Type, ...]
) -> Kernel:
    entry = cuda.jit(lto=False)(kernel)
    if parts is not None:
        entry._cache = _Cache((kernel, *parts), argument_types)
    # A fused multiply-add rounds once where the CPU rounds twice, which can tip a close choice.
    # numba-cuda has no option that turns fusing off, so the compiler is told directly.
    usual = nvvm.compile_ir
    nvvm.compile_ir = partial(usual, fma=False)
    try:
        entry.compile(argument_types)
    finally:
        nvvm.compile_ir = usual
    entry.disable_compile()
    return entry


def launch(
    kernel: Callable[..., None], threads: int, *arguments: object, parts: Parts = ()
) -> None:
    """Run `kernel` in at least `threads` threads. Its arrays must be on the device."""
    entry = compiled(kernel, parts, tuple(map(typeof, arguments)))
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", ".*Grid size")  # a small run need not fill the device
        configured = entry[-(-threads // THREADS_PER_BLOCK), THREADS_PER_BLOCK]
    configured(*arguments)


def device_address(array: Any) -> int:
    return int(array.__cuda_array_interface__["data"][0])
