"""Users' functions as strategies, compiled unless they ask not to be."""

import inspect
import re
from numbers import Integral
from typing import Any

import numba
from numba import types
from numba.extending import overload, register_jitable

from ohio_lab.bots.plain import PlainRecipe
from ohio_lab.bots.strategy import Machine, Strategy, packed
from ohio_lab.core.dispatch import always
from ohio_lab.core.errors import InputError, finite_number
from ohio_lab.core.jit import Function
from ohio_lab.core.memory import tuple_reader
from ohio_lab.games.family import Family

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
                checked(always(value))
                _register_helpers(value)


def strategy_from(function: Any, compiled: bool) -> Strategy:
    """Wrap a function of a view. Its other arguments, which need defaults, are its parameters."""
    function = getattr(function, "py_func", function)
    name = getattr(function, "__name__", type(function).__name__)
    arguments = list(inspect.signature(function).parameters.values())
    if not arguments or any(extra.default is extra.empty for extra in arguments[1:]):
        raise InputError(f"The bot {name} must take a view, and have a default for all else.")
    defaults = tuple((extra.name, extra.default) for extra in arguments[1:])
    if not compiled:
        return Strategy(f"{name} in plain Python", PlainRecipe(function), defaults)
    return Strategy(name, _CompiledRecipe(function, name), defaults)


class _CompiledRecipe:
    def __init__(self, function: Any, name: str) -> None:
        if not inspect.isfunction(function):
            raise InputError(f"Only a function can be compiled, so give {name} compiled=False.")
        self.function, self.name = function, name
        self.entries: dict[tuple[Any, ...], Any] = {}

    def __reduce__(self) -> tuple[Any, ...]:
        return _CompiledRecipe, (self.function, self.name)

    def _entry(self, arguments: tuple[Any, ...]) -> Any:
        _register_helpers(self.function)
        body = numba.njit(boundscheck=True, forceinline=True)(self.function)
        _check_compiles(body, self.name, arguments)
        parameters_at = tuple_reader(arguments[1:])
        return numba.njit(lambda view, settings: body(view, *parameters_at(settings)))

    def __call__(self, family: Family, /, **parameters: Any) -> Machine:
        values = [
            int(value)
            if isinstance(value, Integral) and abs(int(value)) < 2**63
            else finite_number(f"The parameter {key} of {self.name}", value)
            for key, value in parameters.items()
        ]
        arguments = (family.view_type, *map(numba.typeof, values))
        if arguments not in self.entries:
            self.entries[arguments] = self._entry(arguments)
        return Machine(self.entries[arguments], packed(*values))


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
