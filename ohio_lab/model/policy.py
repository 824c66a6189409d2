"""A policy: a way of choosing moves, as a recipe and in the one compiled form that is called."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from ohio_lab.base.errors import InputError
from ohio_lab.compiler.calls import address_of
from ohio_lab.model.game import CardGame, games


@dataclass
class CompiledPolicy:
    """A kernel from a view and the address of its settings to a move, and those settings."""

    function: Any
    settings: np.ndarray
    is_plain_python: bool = False
    failures: list[BaseException] = field(default_factory=list)  # what plain Python has raised
    keep_alive: Any = None
    # For a policy that searches: the policies that its rollouts call, and what links them in.
    rollout_policies: tuple["CompiledPolicy", ...] = ()
    link: Callable[[], None] | None = None

    def __post_init__(self) -> None:
        # Taken before any address is written into the settings, so that it is the same every time.
        own = b"" if self.is_plain_python else self.settings.tobytes()
        self.identity: bytes = own + b"".join(other.identity for other in self.rollout_policies)

    def addresses(self, game: CardGame) -> tuple[int, int]:
        """Return where the kernel and its settings lie. Asking compiles the kernel."""
        if self.link:
            self.link()
        return address_of(self.function, (game.view, int)), self.settings.ctypes.data


@dataclass(frozen=True)
class Policy:
    """A recipe for each game's `CompiledPolicy`, with a value for each of its parameters."""

    origin: str
    build: Callable[..., CompiledPolicy]
    parameters: tuple[tuple[str, Any], ...] = ()

    @cached_property
    def _compiled(self) -> dict[CardGame, CompiledPolicy]:
        return {}

    def compiled(self, game: CardGame) -> CompiledPolicy:
        if game not in self._compiled:
            # The first to arrive stays, since another thread may already hold its address.
            self._compiled.setdefault(game, self.build(game, **dict(self.parameters)))
        return self._compiled[game]

    def __reduce__(self) -> tuple[Any, ...]:
        """Travel as a recipe, with any weights file inside, since another machine may lack it."""
        parameters = dict(self.parameters)
        if self.origin in ("expert", "master") and parameters.get("weights"):
            parameters["weights"] = Path(parameters["weights"]).expanduser().read_bytes()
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
        raise min(refusals, key=lambda refusal: "Unknown attribute" in str(refusal))

    def __str__(self) -> str:
        return with_arguments(self.origin, dict(self.parameters))


def with_arguments(name: str, arguments: dict[str, Any]) -> str:
    """Write a name as `name(key=value)`, which is also how it can be typed."""
    listed = ", ".join(f"{key}={value}" for key, value in arguments.items())
    return f"{name}({listed})" if listed else name
