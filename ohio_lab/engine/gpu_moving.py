"""Moving a line-up to the GPU, or saying in one line why it cannot go."""

from concurrent.futures import ThreadPoolExecutor
from typing import Any

import numpy as np
from numba.core.errors import NumbaError

from ohio_lab.ai.bots import compiled_policies
from ohio_lab.ai.user_bots import compiler_complaint
from ohio_lab.base.errors import InputError
from ohio_lab.base.progress import wait_for_compiler
from ohio_lab.engine.seating import Seating
from ohio_lab.model.game import game_of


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
    from ohio_lab.engine.gpu import GpuSeating

    for bot in seating.bots:
        for policy in compiled_policies(bot, game_of(seating.rules)):
            if policy.is_plain_python or policy.rollout_policies:
                cause = "searches" if policy.rollout_policies else "is plain Python"
                raise InputError(f"The bot {bot.name} {cause}, so it cannot run on a GPU.")
    moved = GpuSeating(
        seating.rules, seating.bots, seating.seed, seating.salted_seat, seating.source
    )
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
