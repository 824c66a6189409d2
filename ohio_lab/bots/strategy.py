"""A way of choosing moves, in the one form that the engine calls."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np
from numba import types

from ohio_lab.core.calls import address_of, function_caller
from ohio_lab.games.ohio.view import VIEW

# From a view and the address of the strategy's settings, to a move.
MOVE = types.int64(VIEW, types.int64)
call_strategy = function_caller(MOVE)


@dataclass
class Machine:
    """A function of the signature `MOVE`, and the memory that it reads."""

    function: Any
    settings: np.ndarray
    is_plain_python: bool = False
    failures: list[BaseException] = field(default_factory=list)  # what plain Python has raised
    keep_alive: Any = None

    @cached_property
    def addresses(self) -> tuple[int, int]:
        """Where the function and its settings lie. Asking compiles the function."""
        return address_of(self.function, MOVE), self.settings.ctypes.data


@dataclass(frozen=True)
class Strategy:
    """A recipe for a `Machine`, with a value for each of its parameters."""

    origin: str
    build: Callable[..., Machine]
    parameters: tuple[tuple[str, Any], ...] = ()

    @cached_property
    def machine(self) -> Machine:
        return self.build(**dict(self.parameters))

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
