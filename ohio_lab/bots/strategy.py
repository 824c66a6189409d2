"""A way of choosing moves, in the one form that the engine calls."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
from numba import types

from ohio_lab.core.calls import address_of, function_caller
from ohio_lab.core.errors import InputError
from ohio_lab.games.family import FAMILIES, Family, by_family

# From a view and the address of the strategy's settings, to a move.
MOVES = {family: types.int64(family.view_type, types.int64) for family in FAMILIES}
_call_ohio, _call_peskac = map(function_caller, MOVES.values())
call_strategy = by_family(
    lambda view, code: _call_ohio(code[0], (view, code[1])),
    lambda view, code: _call_peskac(code[0], (view, code[1])),
)


@dataclass
class Machine:
    """A function with a signature from `MOVES`, and the memory that it reads."""

    function: Any
    settings: np.ndarray
    is_plain_python: bool = False
    failures: list[BaseException] = field(default_factory=list)  # what plain Python has raised
    keep_alive: Any = None
    searches: bool = False

    def addresses(self, family: Family) -> tuple[int, int]:
        """Return where the function and its settings lie. Asking compiles the function."""
        return address_of(self.function, MOVES[family]), self.settings.ctypes.data


@dataclass(frozen=True)
class Strategy:
    """A recipe for each family's `Machine`, with a value for each of its parameters."""

    origin: str
    build: Callable[..., Machine]
    parameters: tuple[tuple[str, Any], ...] = ()

    @cached_property
    def _machines(self) -> dict[Family, Machine]:
        return {}

    def machine(self, family: Family) -> Machine:
        if family not in self._machines:
            # The first to arrive stays, since another thread may already hold its address.
            self._machines.setdefault(family, self.build(family, **dict(self.parameters)))
        return self._machines[family]

    def __reduce__(self) -> tuple[Any, ...]:
        """Travel as a recipe, with any weights file inside, since another machine may lack it."""
        parameters = dict(self.parameters)
        if self.origin in ("expert", "master") and parameters.get("weights"):
            parameters["weights"] = Path(parameters["weights"]).expanduser().read_bytes()
        return Strategy, (self.origin, self.build, tuple(parameters.items()))

    def check(self) -> None:
        """Refuse a strategy that can play no game at all."""
        refusals = []
        for family in FAMILIES:
            try:
                self.machine(family)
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


def packed(*numbers: float) -> np.ndarray:
    """Lay numbers out for `tuple_reader`: floats as float64, and the rest as int64."""
    kinds = ",".join("f8" if isinstance(number, float) else "i8" for number in numbers)
    return np.array([numbers], kinds + ",") if numbers else np.zeros(1)
