"""Adding to a count that a GPU's threads share."""

from typing import Any

import numpy as np
from numba.extending import overload

from ohio_lab.core.bits import natural
from ohio_lab.core.jit import OPTIONS, compiling_for_gpu


def add_to(counts: np.ndarray, place: int, amount: int) -> None:
    counts[natural(place)] += amount


@overload(add_to, strict=False, jit_options={**OPTIONS, "forceinline": True})
def _compile_add_to(counts: Any, place: Any, amount: Any) -> Any:
    if not compiling_for_gpu():
        return add_to
    from numba import cuda

    def add_atomically(counts: Any, place: Any, amount: Any) -> None:
        cuda.atomic.add(counts, place, np.int64(amount))

    return add_atomically
