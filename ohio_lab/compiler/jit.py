"""The decorators that compile code, and the records that compiled code works on."""

from collections.abc import Callable, Sequence
from functools import cache
from typing import Any, TypeVar, cast

import numba
import numpy as np
from llvmlite import ir
from numba import types
from numba.core.registry import cpu_target
from numba.core.target_extension import current_target
from numba.core.typing import Signature
from numba.extending import register_jitable

from ohio_lab.base.errors import InputError
from ohio_lab.compiler.cache import KernelCache
from ohio_lab.compiler.helpers import HelperCompiler, KernelCompiler

Function = TypeVar("Function", bound=Callable[..., Any])
Kind = np.dtype | type | tuple["Kind", ...]  # what `compiled_type` takes
Values = Sequence[ir.Value]
Typed = tuple[Signature, Callable[..., ir.Value]]  # what an intrinsic returns
CompileError = numba.core.errors.NumbaError
Kernel = Any  # numba's dispatcher, whose own type leaves out most of what it does
Record = Any  # one element of a structured array, passed by address

# Without the runtime nothing is reference-counted, and a stray allocation fails to compile.
OPTIONS = {"_nrt": False, "error_model": "numpy"}
HELPER = {**OPTIONS, "pipeline_class": HelperCompiler, "no_cfunc_wrapper": True}
INLINED = {**HELPER, "forceinline": True}
CLASS_TYPES = {int: types.int64, float: types.float64, bool: types.boolean}  # and each struct


def jit(function: Function) -> Function:
    """Compile `function` into the kernels that call it. From Python it stays plain Python."""
    return cast(Function, register_jitable(**HELPER)(function))


def inline(function: Function) -> Function:
    """As `jit`, for the steps of a hot loop, where a call would cost more than the work."""
    return cast(Function, register_jitable(**INLINED)(function))


def kernel(function: Callable[..., object]) -> Kernel:
    """Make an entry point: compiled on first use, cached on disk, run without the GIL."""
    dispatcher = numba.njit(nogil=True, **HELPER | {"pipeline_class": KernelCompiler})(function)
    dispatcher._cache = KernelCache(function)
    return dispatcher


def compiling_for_gpu() -> bool:
    return bool(current_target() == "cuda")


def check_for_gpu() -> None:
    """Refuse a machine that lacks a GPU, or the library that drives one."""
    try:
        import numba_cuda  # noqa: F401  (numba has an older CUDA target of its own)
    except ImportError:
        raise InputError("A GPU needs numba-cuda. Install ohio-lab with its cuda extra.") from None
    from numba import cuda

    if not cuda.is_available():
        raise InputError("There is no NVIDIA GPU with a working driver on this machine.")


def processor_has(feature: str) -> bool:
    _, _, features = cpu_target.target_context.codegen().magic_tuple()
    return not compiling_for_gpu() and f"+{feature}" in features.split(",")


def records(dtype: np.dtype, count: int = 1) -> np.recarray:
    """Return zeroed records that start on a cache line. They live as long as the array."""
    size = count * dtype.itemsize
    memory = np.zeros(size + 64, np.uint8)
    start = -memory.ctypes.data % 64
    return memory[start : start + size].view(dtype).view(np.recarray)


@cache
def compiled_type(kind: Kind) -> types.Type:
    """Return numba's type for a dtype, a number's or a struct's class, or a tuple of those."""
    if isinstance(kind, tuple):
        return types.Tuple([compiled_type(item) for item in kind])
    return numba.from_dtype(kind) if isinstance(kind, np.dtype) else CLASS_TYPES[kind]


def entry_point(function: Kernel, *like: object) -> Kernel:
    """Return a kernel for arguments that are just `like` these, which it then does not check.

    That halves the cost of a call from Python.
    """
    return function.compile(tuple(map(numba.typeof, like)))
