"""Users' functions as strategies, compiled unless they ask not to be."""

import ctypes
import inspect
import re
from dataclasses import fields
from numbers import Integral, Real
from typing import Any, cast

import numba
import numpy as np
from numba import types
from numba.extending import overload, register_jitable

from ohio_lab.base.errors import InputError, brief, finite_number
from ohio_lab.compiler.calls import call_c
from ohio_lab.compiler.generics import for_every_type
from ohio_lab.compiler.jit import Function, compiled_type, kernel
from ohio_lab.compiler.memory import packed, tuple_reader
from ohio_lab.model.game import CardGame
from ohio_lab.model.policy import CompiledPolicy, Policy
from ohio_lab.model.view import SeatView

HELPER_MARK = "_is_ohio_lab_helper"

_registered: set[Any] = set()


def helper(function: Function) -> Function:
    """Let compiled bots call `function`. From plain Python it is unchanged."""
    function.__dict__[HELPER_MARK] = True
    return function


def _register_helpers(function: Any) -> None:
    """Find them by their mark, which still holds when a bot has been sent to another process."""
    names = inspect.getclosurevars(function)
    modules = [value for value in names.globals.values() if inspect.ismodule(value)]
    for scope in (names.nonlocals, function.__globals__, *map(vars, modules)):
        for value in list(scope.values()):
            is_helper = inspect.isfunction(value) and HELPER_MARK in vars(value)
            if is_helper and value not in _registered:
                _registered.add(register_jitable(value))  # a GPU cannot check bounds
                checked = overload(value, {"boundscheck": True}, strict=False, target="cpu")
                checked(for_every_type(value))
                _register_helpers(value)


def policy_from(function: Any, compiled: bool) -> Policy:
    """Wrap a function of a view. Its other arguments, which need defaults, are its parameters."""
    function = getattr(function, "py_func", function)
    name = getattr(function, "__name__", type(function).__name__)
    arguments = list(inspect.signature(function).parameters.values())
    if not arguments or any(extra.default is extra.empty for extra in arguments[1:]):
        raise InputError(f"The bot {name} must take a view, and have a default for all else.")
    defaults = tuple((extra.name, extra.default) for extra in arguments[1:])
    if not compiled:
        return Policy(f"{name} in plain Python", PlainRecipe(function), defaults)
    return Policy(name, _CompiledRecipe(function, name), defaults)


class _CompiledRecipe:
    def __init__(self, function: Any, name: str) -> None:
        if not inspect.isfunction(function):
            raise InputError(f"Only a function can be compiled, so give {name} compiled=False.")
        self.function, self.name = function, name
        self.entries: dict[tuple[Any, ...], Any] = {}

    def __reduce__(self) -> tuple[Any, ...]:
        return _CompiledRecipe, (self.function, self.name)

    def _entry(self, kinds: tuple[Any, ...]) -> Any:
        _register_helpers(self.function)
        body = numba.njit(boundscheck=True, forceinline=True)(self.function)
        _check_compiles(body, self.name, tuple(compiled_type(kinds)))
        parameters_at = tuple_reader(*kinds[1:])
        return numba.njit(lambda view, settings: body(view, *parameters_at(settings)))

    def __call__(self, game: CardGame, /, **parameters: Any) -> CompiledPolicy:
        values = [
            int(value)
            if isinstance(value, Integral) and abs(int(value)) < 2**63
            else finite_number(f"The parameter {key} of {self.name}", value)
            for key, value in parameters.items()
        ]
        arguments = (game.view, *map(type, values))
        if arguments not in self.entries:
            self.entries[arguments] = self._entry(arguments)
        return CompiledPolicy(self.entries[arguments], packed(*values))


def compiler_complaint(error: Exception) -> str:
    """Cut numba's pages down to the line and the cause, to follow "does not compile"."""
    lines = re.sub(r"\x1b\[[0-9;]*m", "", str(error)).splitlines()
    causes = [
        line.strip()
        for before, line in zip(["", *lines], lines, strict=False)
        if "raised a specific error" in before or re.match(r"\s*(\w+: )?Failed in", before)
    ] or [line.strip() for line in lines if line.strip()]
    # An error inside a callee is wrapped in one of these for each caller.
    cause = next((c for c in causes if not re.search("Failed in|No implementation", c)), causes[0])
    place = re.search(r'File ".*", (line \d+)', "\n".join(lines))
    return f"{f' at {place[1]}' if place else ''}: {cause.rstrip('.:')}"


def _check_compiles(body: Any, name: str, arguments: tuple[Any, ...]) -> None:
    try:
        body.compile(arguments)
    except Exception as error:  # numba's errors have no base class of their own
        raise InputError(
            f"The bot {name} does not compile{compiler_complaint(error)}. "
            "Mark functions that it calls with @ol.helper, "
            "or run it as plain Python with @ol.bot(compiled=False)."
        ) from None
    returned = body.overloads[arguments].signature.return_type
    if not isinstance(returned, types.Integer | types.Boolean):
        raise InputError(
            f"The bot {name} must return a whole number on every path, but it returns {returned}. "
            "view.nearest_bid(x) turns a fraction into a bid, and ol.lowest(cards) picks a card."
        )


NOT_A_MOVE = -1

_callback_at = tuple_reader(int)


@kernel
def _ask_python(view: SeatView, settings: int) -> int:
    return int(call_c(_callback_at(settings)[0], view))


class PlainRecipe:
    """Equal for one function, so that it counts as one bot however often it is named."""

    def __init__(self, function: Any) -> None:
        self.function = function

    def __eq__(self, other: object) -> bool:
        return isinstance(other, PlainRecipe) and self.function == other.function

    def __hash__(self) -> int:
        return hash(self.function)

    def __call__(self, game: CardGame, /, **parameters: Any) -> CompiledPolicy:
        failures: list[BaseException] = []
        kinds = [np.ctypeslib.as_ctypes_type(cast(Any, d)) for d in (game.round, game.table)]

        def answer(*arguments: int) -> int:
            # Copies, so that a view can be kept, and leads nowhere near the other hands.
            copies = (
                kind.from_buffer_copy(kind.from_address(address))
                for kind, address in zip(kinds, arguments[-2:], strict=True)
            )
            try:
                return _as_move(self.function(game.view(*arguments[:-2], *copies), **parameters))
            except BaseException as error:  # nothing can be raised through C
                failures.append(error)
                return NOT_A_MOVE

        numbers = [ctypes.c_int64] * (len(fields(game.view)) - len(kinds))
        callback = ctypes.CFUNCTYPE(ctypes.c_int64, *numbers, *[ctypes.c_void_p] * 2)(answer)
        address = ctypes.cast(callback, ctypes.c_void_p).value or 0
        return CompiledPolicy(_ask_python, packed(address), True, failures, callback)


def _as_move(value: object) -> int:
    if not isinstance(value, Integral | np.bool_) or abs(int(value)) >= 2**63:
        hint = " view.nearest_bid(x) turns a fraction into a bid." * isinstance(value, Real)
        raise TypeError(f"a move is a whole number, not {brief(value)}.{hint}")
    return int(value)
