"""One name for several functions, chosen by a type while compiling, so the choice costs nothing."""

import inspect
from collections.abc import Callable
from functools import update_wrapper
from typing import Any

from numba import types
from numba.extending import overload

from ohio_lab.compiler.cache import IMPLEMENTED_IN, RELATED_TYPES, source_of
from ohio_lab.compiler.jit import INLINED, Function, Kind, compiled_type, inline


class generic:
    """As `functools.singledispatch`, for compiled code. The decorated function is the default.

    The first argument decides: a record, an array of records or a struct.
    """

    def __init__(self, default: Callable[..., object]) -> None:
        update_wrapper(self, default)
        self._default = default
        self._functions: dict[types.Type, Callable[..., object]] = {}
        overload(self, strict=False, jit_options=INLINED)(_chooser(default, self._function_for))

    def _function_for(self, kind: types.Type) -> Callable[..., object]:
        return self._functions.get(
            kind.dtype if isinstance(kind, types.Array) else kind, self._default
        )

    def register(self, kind: Kind) -> Callable[[Function], Function]:
        """Return a decorator for the function to run on a dtype or a struct's class."""

        def decorator(function: Function) -> Function:
            self._functions[compiled_type(kind)] = function
            source_of(function.__module__)
            IMPLEMENTED_IN[self.__module__, compiled_type(kind)].add(function.__module__)
            return inline(function)

        return decorator

    def __call__(self, first: Any, *rest: Any) -> Any:
        kind: Any = first.dtype if hasattr(first, "dtype") else type(first)
        return self._function_for(compiled_type(kind))(first, *rest)


def belong_together(*kinds: Kind) -> None:
    """Tell the cache that a kernel which is given one of `kinds` may come to hold the others."""
    together = {compiled_type(kind) for kind in kinds}
    for kind in together:
        RELATED_TYPES[kind] |= together


def _chooser(
    like: Callable[..., object], choose: Callable[[types.Type], object]
) -> Callable[..., object]:
    def chooser(*arguments: types.Type, **named: object) -> object:
        return choose(arguments[0] if arguments else None)

    chooser.__signature__ = inspect.signature(like)  # type: ignore[attr-defined]
    return chooser


def for_every_type(body: Any) -> Callable[..., object]:
    """Return the function that numba's `overload` wants, for a `body` that suits every type."""
    return _chooser(body, lambda _: body)
