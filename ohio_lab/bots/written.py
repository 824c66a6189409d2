"""Users' functions as strategies: compiled, or called as plain Python."""

import ctypes
import inspect
import re
from collections.abc import Callable
from dataclasses import fields
from functools import cache
from numbers import Integral, Real
from typing import Any, cast

import numba
import numpy as np
from numba import types
from numba.core.errors import NumbaError, UnsupportedBytecodeError
from numba.extending import register_jitable

from ohio_lab.bots.strategy import Machine, Strategy, packed
from ohio_lab.core.calls import call_c
from ohio_lab.core.errors import InputError, brief, finite_number
from ohio_lab.core.jit import Function, kernel
from ohio_lab.core.memory import tuple_reader
from ohio_lab.games.family import Family, by_family
from ohio_lab.games.seat import SeatView

NOT_A_MOVE = -1

_callback_at = tuple_reader((types.int64,))


def helper(function: Function) -> Function:
    """Let compiled bots call `function`. From plain Python it is unchanged."""
    return register_jitable(boundscheck=True)(function)


def strategy_from(function: Any, compiled: bool) -> Strategy:
    """Wrap a function of a view. Its other arguments, which need defaults, are its parameters."""
    function = getattr(function, "py_func", function)
    name = getattr(function, "__name__", type(function).__name__)
    arguments = list(inspect.signature(function).parameters.values())
    if not arguments or any(extra.default is extra.empty for extra in arguments[1:]):
        raise InputError(f"The bot {name} must take a view, and have a default for all else.")
    defaults = tuple((extra.name, extra.default) for extra in arguments[1:])
    if not compiled:
        return Strategy(f"{name} in plain Python", _PlainRecipe(function), defaults)
    return Strategy(name, _compiled_recipe(function, name), defaults)


def _compiled_recipe(function: Any, name: str) -> Callable[..., Machine]:
    body = numba.njit(boundscheck=True, forceinline=True)(function)

    @cache
    def entry_for(*arguments: Any) -> Any:
        _check_compiles(body, name, arguments)
        parameters_at = tuple_reader(arguments[1:])
        return numba.njit(lambda view, settings: body(view, *parameters_at(settings)))

    def build(family: Family, /, **parameters: Any) -> Machine:
        values = [
            int(value)
            if isinstance(value, Integral) and abs(int(value)) < 2**63
            else finite_number(f"The parameter {key} of {name}", value)
            for key, value in parameters.items()
        ]
        return Machine(entry_for(family.view_type, *map(numba.typeof, values)), packed(*values))

    return build


def _check_compiles(body: Any, name: str, arguments: tuple[Any, ...]) -> None:
    try:
        body.compile(arguments)
    except (NumbaError, UnsupportedBytecodeError) as error:
        lines = re.sub(r"\x1b\[[0-9;]*m", "", str(error)).splitlines()
        cause = next(line for line in lines if line.strip() and not line.startswith("Failed in"))
        place = re.search(r'File ".*", (line \d+)', "\n".join(lines))
        raise InputError(
            f"The bot {name} does not compile{f' at {place[1]}' if place else ''}: "
            f"{cause.strip().rstrip('.')}. Mark functions that it calls with @ol.helper, "
            "or run it as plain Python with @ol.bot(compiled=False)."
        ) from None
    returned = body.overloads[arguments].signature.return_type
    if not isinstance(returned, types.Integer | types.Boolean):
        raise InputError(
            f"The bot {name} must return a whole number on every path, but it returns {returned}. "
            "view.nearest_bid(x) turns a fraction into a bid, and ol.lowest(cards) picks a card."
        )


_fields_of = by_family(
    lambda view: (view.hand, view.legal, view.round_, view.table_),
    lambda view: (view.hand, view.legal, view.given, view.round_, view.table_),
)


@kernel
def _ask_python(view: SeatView, settings: int) -> int:
    return call_c(_callback_at(settings)[0], _fields_of(view))


class _PlainRecipe:
    """Equal for one function, so that it counts as one bot however often it is named."""

    def __init__(self, function: Any) -> None:
        self.function = function

    def __eq__(self, other: object) -> bool:
        return isinstance(other, _PlainRecipe) and self.function == other.function

    def __hash__(self) -> int:
        return hash(self.function)

    def __call__(self, family: Family, /, **parameters: Any) -> Machine:
        failures: list[BaseException] = []
        kinds = [np.ctypeslib.as_ctypes_type(cast(Any, d)) for d in (family.round, family.table)]

        def answer(*arguments: int) -> int:
            # Copies, so that a view can be kept, and leads nowhere near the other hands.
            copies = (
                kind.from_buffer_copy(kind.from_address(address))
                for kind, address in zip(kinds, arguments[-2:], strict=True)
            )
            try:
                return _as_move(self.function(family.view(*arguments[:-2], *copies), **parameters))
            except BaseException as error:  # nothing can be raised through C
                failures.append(error)
                return NOT_A_MOVE

        numbers = [ctypes.c_int64] * (len(fields(family.view)) - len(kinds))
        callback = ctypes.CFUNCTYPE(ctypes.c_int64, *numbers, *[ctypes.c_void_p] * 2)(answer)
        address = ctypes.cast(callback, ctypes.c_void_p).value or 0
        return Machine(_ask_python, packed(address), True, failures, callback)


def _as_move(value: object) -> int:
    if not isinstance(value, Integral | np.bool_) or abs(int(value)) >= 2**63:
        hint = " view.nearest_bid(x) turns a fraction into a bid." * isinstance(value, Real)
        raise TypeError(f"a move is a whole number, not {brief(value)}.{hint}")
    return int(value)
