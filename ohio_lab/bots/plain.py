"""Calling a user's plain Python function from the compiled loop."""

import ctypes
from dataclasses import fields
from numbers import Integral, Real
from typing import Any, cast

import numpy as np
from numba import types

from ohio_lab.bots.strategy import Machine, packed
from ohio_lab.core.calls import call_c
from ohio_lab.core.errors import brief
from ohio_lab.core.jit import kernel
from ohio_lab.core.memory import tuple_reader
from ohio_lab.games.family import Family, by_family
from ohio_lab.games.seat import SeatView

NOT_A_MOVE = -1

_callback_at = tuple_reader((types.int64,))
_call_back = by_family(
    lambda view, code: call_c(code, (view.hand, view.legal, view.round_, view.table_)),
    lambda view, code: call_c(code, (view.hand, view.legal, view.given, view.round_, view.table_)),
)


@kernel
def _ask_python(view: SeatView, settings: int) -> int:
    return int(_call_back(view, _callback_at(settings)[0]))


class PlainRecipe:
    """Equal for one function, so that it counts as one bot however often it is named."""

    def __init__(self, function: Any) -> None:
        self.function = function

    def __eq__(self, other: object) -> bool:
        return isinstance(other, PlainRecipe) and self.function == other.function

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
