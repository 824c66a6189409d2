"""What a second process compiles during a machine's first run, on a core that would be idle."""

import os
import time
from collections.abc import Sequence

from ohio_lab.analysis.advice import FEWEST_SAMPLES, advice_at
from ohio_lab.analysis.simulate import simulate
from ohio_lab.bots.part import bots_of
from ohio_lab.compiler.cache import was_ever_compiled
from ohio_lab.core.game import game_of
from ohio_lab.engine.state import State

PATIENCE, PAUSE = 120, 0.2  # in seconds


def compile_ahead(game: str, plain_bots: Sequence[str]) -> None:
    """Compile all that the run needs but the network, and then what a first hint will."""
    for bot in plain_bots:
        simulate(game, bot, games=1, threads=1)
    if hasattr(os, "nice"):
        os.nice(19)  # from here on, the run comes first
    state, deadline = State(game, seed=1), time.monotonic() + PATIENCE
    state.apply(state.ask("random"))
    # Advice calls the network, which the run is compiling. If the run has been stopped, give up.
    while not was_ever_compiled(bots_of(game_of(state.rules)).kernels["expert"]):
        if time.monotonic() > deadline:
            return
        time.sleep(PAUSE)
    advice_at(state.current_round().known, FEWEST_SAMPLES, 1, threads=1)
