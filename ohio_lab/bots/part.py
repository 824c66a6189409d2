"""What a game hands over so that the built-in bots can play it."""

import inspect
from collections.abc import Mapping
from pathlib import Path
from typing import ClassVar

from ohio_lab.bots.network import Shape
from ohio_lab.compiler.jit import Kernel
from ohio_lab.core.game import CardGame, Part


class GameBots(Part):
    """Without a subclass, only `random` and `master` can play."""

    home = "bots.part"

    kernels: ClassVar[Mapping[str, Kernel]] = {}  # of `novice`, `counter`, `casual` and `expert`
    networks: ClassVar[Mapping[str, Shape]] = {}  # expert's

    @property
    def shipped_weights(self) -> Path:
        return Path(inspect.getfile(type(self))).with_name("weights.npz")


def bots_of(game: CardGame) -> GameBots:
    return GameBots.class_for(game)()
