"""Moving a line-up to the GPU, or saying in one line why it cannot go."""

from concurrent.futures import ThreadPoolExecutor
from typing import Any

import numpy as np
from numba.core.errors import NumbaError

from ohio_lab.bots.bot import machines_of
from ohio_lab.bots.written import compiler_complaint
from ohio_lab.core.errors import InputError
from ohio_lab.core.progress import wait_for_compiler
from ohio_lab.engine.seating import Seating
from ohio_lab.games.family import family_of


def check_for_gpu() -> None:
    try:
        import numba_cuda  # noqa: F401  (numba has an older CUDA target of its own)
    except ImportError:
        raise InputError("A GPU needs numba-cuda. Install ohio-lab with its cuda extra.") from None
    from numba import cuda

    if not cuda.is_available():
        raise InputError("There is no NVIDIA GPU with a working driver on this machine.")


def on_gpu(seating: Seating) -> Any:
    """Move a seating to the GPU and compile it, so that any refusal comes before the work."""
    from ohio_lab.engine.gpu.seating import GpuSeating

    for bot in seating.bots:
        for machine in machines_of(bot, family_of(seating.rules)):
            if machine.is_plain_python or machine.searches:
                cause = "searches" if machine.searches else "is plain Python"
                raise InputError(f"The bot {bot.name} {cause}, so it cannot run on a GPU.")
    moved = GpuSeating(seating.rules, seating.bots, seating.seed, seating.salted_seat)
    pool = ThreadPoolExecutor(1)
    try:
        trial = pool.submit(moved.game_sums, range(1), np.zeros(1, np.int64))
        wait_for_compiler(trial, "Compiling this line-up for the GPU.")
    except NumbaError as error:
        names = ", ".join(dict.fromkeys(bot.name for bot in seating.bots))
        raise InputError(
            f"A bot among {names} does not compile for a GPU{compiler_complaint(error)}."
        ) from None
    finally:
        pool.shutdown(wait=False)
    return moved
