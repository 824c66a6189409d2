"""A policy is a way of choosing moves. It is compiled for each game that it plays."""

import hashlib
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from os import PathLike
from typing import NamedTuple

import numpy as np

from ohio_lab.base.errors import InputError, brief
from ohio_lab.base.files import user_path
from ohio_lab.base.text import printable
from ohio_lab.compiler.calls import address_of
from ohio_lab.compiler.jit import Kernel, kernel
from ohio_lab.core.game import CardGame, games
from ohio_lab.core.view import BY_LOT, SeatView, any_move

NOT_IN_VIEW = "The view has no"  # how a refusal says that a bot reads a name which a game lacks


ChooseMany = Callable[[np.ndarray, np.ndarray], np.ndarray]  # from observations and masks to moves


@kernel
def move_by_lot(view: SeatView, settings: int) -> int:
    return any_move(view)


class Fault(NamedTuple):
    """What a bot does where it has failed: its move and the line that gave it, or an error."""

    move: int | None = None
    place: str = ""
    error: BaseException | None = None


@dataclass
class CompiledPolicy:
    """A compiled function that chooses a move, given a view and the address of `settings`."""

    function: Kernel
    settings: np.ndarray
    is_plain_python: bool = False
    failures: list[BaseException] = field(default_factory=list)  # what plain Python has raised
    keep_alive: object = None
    is_network: bool = False  # if so, its settings can say how likely it finds any move
    # For a policy that searches: the policies that its rollouts call, and what links them in.
    rollout_policies: tuple["CompiledPolicy", ...] = ()
    link: Callable[[], None] = lambda: None
    source_digest: Callable[[], bytes] = bytes  # for a user's policy: of its code
    explain: Callable[[SeatView], Fault] = lambda _: Fault()
    choose_many: ChooseMany | None = None  # for a batched policy
    is_program: bool = False

    def __post_init__(self) -> None:
        # Taken before any address is written into the settings, so that it is the same every time.
        self._fixed_settings = b"" if self.is_plain_python else self.settings.tobytes()

    @cached_property
    def _settings_digest(self) -> bytes:
        # Weights are hashed once. Other settings stay whole, as run folders of format 1 took them.
        fixed = self._fixed_settings
        return hashlib.sha256(fixed).digest() if self.is_network else fixed

    @property
    def identity(self) -> bytes:
        """Bytes that are the same in every process, and change with the settings or the code."""
        rollouts = b"".join(other.identity for other in self.rollout_policies)
        return self._settings_digest + self.source_digest() + rollouts

    def addresses(self, game: CardGame) -> tuple[int, int]:
        """Compile the function, and return its address and that of its settings."""
        self.link()
        if self.function is move_by_lot:
            return BY_LOT, 0
        return address_of(self.function, (game.view, int)), self.settings.ctypes.data


@dataclass(frozen=True)
class Policy:
    """A function that builds a game's `CompiledPolicy`, and the parameters to give it."""

    origin: str
    build: Callable[..., CompiledPolicy]
    parameters: tuple[tuple[str, object], ...] = ()

    @cached_property
    def _compiled(self) -> dict[CardGame, CompiledPolicy]:
        return {}

    def compiled(self, game: CardGame) -> CompiledPolicy:
        if game not in self._compiled:
            # The first to arrive stays, since another thread may already hold its address.
            self._compiled.setdefault(game, self.build(game, **dict(self.parameters)))
        return self._compiled[game]

    def __reduce__(self) -> tuple[object, ...]:
        """Pickle nothing compiled, and include any weights file, which a worker may lack."""
        parameters = dict(self.parameters)
        path = parameters.get("weights")
        if self.origin in ("expert", "master") and isinstance(path, str | PathLike):
            parameters["weights"] = user_path(path).read_bytes()
        return Policy, (self.origin, self.build, tuple(parameters.items()))

    def check(self) -> None:
        """Refuse a policy that can play no game at all."""
        refusals = []
        for game in games().values():
            try:
                self.compiled(game)
                return
            except InputError as refusal:
                refusals.append(refusal)
        # A name that one game's view lacks suggests that the bot was written for the other.
        raise min(refusals, key=lambda refusal: NOT_IN_VIEW in str(refusal))

    def __str__(self) -> str:
        return with_arguments(self.origin, dict(self.parameters))


def with_arguments(name: str, arguments: Mapping[str, object]) -> str:
    """Write a name as `name(key=value)`, which is also how it can be typed."""
    listed = ", ".join(
        f"{key}={brief(value) if type(value) is int else value}" for key, value in arguments.items()
    )
    return printable(f"{name}({listed})" if listed else name)
